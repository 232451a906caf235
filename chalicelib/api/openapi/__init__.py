"""OpenAPI 3.1, generated from the route table and the signatures of the services."""
