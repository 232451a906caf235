"""API Gateway's resources, one for each path of the routes: Chalice dispatches on them."""

import hashlib
import json
import re
from typing import Any

from chalicelib.api.middleware import ANY_OTHER_PATH, METHODS
from chalicelib.domain import limits

# The function is named, not referred to. It needs the distribution's address, which needs this API.
FUNCTION = (
    "arn:${AWS::Partition}:apigateway:${AWS::Region}:lambda:path/2015-03-31/functions/"
    "arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-api"
    "/invocations"
)
# What the gateway answers by itself, in the same flat form as Handin's errors.
REFUSALS = {
    "DEFAULT_4XX": (400, "bad_request", "The request could not be read."),
    "MISSING_AUTHENTICATION_TOKEN": (404, "not_found", "There is no such route."),
    "REQUEST_TOO_LARGE": (
        413,
        "too_large",
        f"A request may have at most {limits.REQUEST_BYTES // 10**6} MB.",
    ),
    "THROTTLED": (429, "rate_limited", "Too many requests. Try again in a second."),
    "DEFAULT_5XX": (503, "unavailable", "Handin did not answer. Try again."),
}


def add_routes(resources: dict[str, Any]) -> None:
    properties = resources["RestApi"]["Properties"]
    properties["Body"] = _definition()
    # A deployment is a snapshot, and only one with a new name is taken again.
    digest = hashlib.sha256(json.dumps(properties, sort_keys=True).encode()).hexdigest()
    name = f"ApiDeployment{digest[:10]}"
    resources[name] = resources.pop("ApiDeployment")
    resources["ApiStage"]["Properties"]["DeploymentId"] = {"Ref": name}


def _definition() -> dict[str, Any]:
    return {
        "swagger": "2.0",
        "info": {"title": {"Ref": "AWS::StackName"}, "version": "1"},
        "paths": {path: _resource(path) for path in [*sorted(METHODS), ANY_OTHER_PATH]},
        # Bodies arrive byte for byte. As text, the gateway would mangle what is not UTF-8.
        "x-amazon-apigateway-binary-media-types": ["*/*"],
        "x-amazon-apigateway-minimum-compression-size": 2048,
        "x-amazon-apigateway-gateway-responses": {
            kind: _refusal(*refusal) for kind, refusal in REFUSALS.items()
        },
    }


def _resource(path: str) -> dict[str, Any]:
    names = re.findall(r"\{(\w+)\+?\}", path)
    method = {
        "parameters": [
            {"name": n, "in": "path", "required": True, "type": "string"} for n in names
        ],
        "responses": {},
        "x-amazon-apigateway-integration": {
            "type": "aws_proxy",
            "httpMethod": "POST",
            "uri": {"Fn::Sub": FUNCTION},
        },
    }
    return {"x-amazon-apigateway-any-method": method}


def _refusal(status: int, code: str, message: str) -> dict[str, Any]:
    headers = {"Cache-Control": "no-store"} | ({"Retry-After": "1"} if status in (429, 503) else {})
    return {
        "statusCode": str(status),
        "responseParameters": {
            f"gatewayresponse.header.{name}": f"'{value}'" for name, value in headers.items()
        },
        "responseTemplates": {"application/json": json.dumps({"error": code, "message": message})},
    }
