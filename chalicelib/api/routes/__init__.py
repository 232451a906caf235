"""Every route. API Gateway wants sibling variables to share a name."""

from chalicelib.api.routes import agents, chasing, dashboard, intakes, people, portal, webhooks

ROUTES = [
    *intakes.ROUTES,
    *chasing.ROUTES,
    *webhooks.ROUTES,
    *agents.ROUTES,
    *portal.ROUTES,
    *people.ROUTES,
    *dashboard.ROUTES,
]
