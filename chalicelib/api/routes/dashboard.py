from chalicelib.api.route import Route

ROUTES: list[Route] = []
