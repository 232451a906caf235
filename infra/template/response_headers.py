"""The pages' security headers, as a CloudFront policy."""

from typing import Any

from infra.headers import page_headers


def policy() -> dict[str, Any]:
    headers = page_headers("https://${FilesBucket.RegionalDomainName}")
    # CloudFront refuses these five as custom headers.
    known = {
        "ContentSecurityPolicy": {
            "ContentSecurityPolicy": {"Fn::Sub": headers.pop("Content-Security-Policy")}
        },
        "ContentTypeOptions": {},
        "FrameOptions": {"FrameOption": headers.pop("X-Frame-Options")},
        "ReferrerPolicy": {"ReferrerPolicy": headers.pop("Referrer-Policy")},
        "StrictTransportSecurity": {
            "AccessControlMaxAgeSec": int(headers.pop("Strict-Transport-Security").split("=")[1])
        },
    }
    del headers["X-Content-Type-Options"]
    custom = [{"Header": name, "Value": value} for name, value in headers.items()]
    config = {
        "Name": {"Fn::Sub": "${AWS::StackName}-${AWS::Region}"},
        "SecurityHeadersConfig": {name: _yielding(header) for name, header in known.items()},
        "CustomHeadersConfig": {"Items": [_yielding(header) for header in custom]},
    }
    return {
        "Type": "AWS::CloudFront::ResponseHeadersPolicy",
        "Properties": {"ResponseHeadersPolicyConfig": config},
    }


def _yielding(header: Any) -> dict[str, Any]:
    """A reply that sets a header itself knows better."""
    return {**header, "Override": False}
