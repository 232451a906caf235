"""What the dashboard reads beyond the other routes."""

from chalicelib.api.route import Route

ROUTES = [
    Route("GET", "/v1/needs", "services.reading.needs:list_needs"),
    Route("POST", "/v1/intakes/preview/portal", "services.portal.previewing:preview_portal"),
]
