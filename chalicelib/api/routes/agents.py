"""Templates, the OpenAPI description and MCP."""

from chalicelib.api.route import Route

ROUTES = [
    Route("GET", "/v1/templates", "services.intakes.templates:list_templates"),
    Route("PUT", "/v1/templates/{slug}", "services.intakes.templates:save_template"),
    Route("DELETE", "/v1/templates/{slug}", "services.intakes.templates:delete_template", 204),
    Route("GET", "/v1/openapi.json", "api.openapi.document:get_openapi", credential="none"),
    Route("POST", "/mcp", "mcp.endpoint:post"),
]
