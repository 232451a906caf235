"""Events with every field that AWS's guides show."""

import json
from base64 import b64encode
from uuid import uuid4

ACCOUNT, REGION, AT = "123456789012", "eu-central-1", "2027-01-04T10:00:00Z"


def from_gateway(method, resource, headers, body=None, **parameters):
    path = resource.format(**parameters)
    headers = {"Host": "abc.execute-api.test", "X-Forwarded-For": "192.0.2.1, 192.0.2.2", **headers}
    return {
        "resource": resource,
        "path": path,
        "httpMethod": method,
        "headers": headers,
        "multiValueHeaders": {name: [value] for name, value in headers.items()},
        "queryStringParameters": None,
        "multiValueQueryStringParameters": None,
        "pathParameters": parameters or None,
        "stageVariables": None,
        "requestContext": {
            "accountId": ACCOUNT,
            "apiId": "abc",
            "httpMethod": method,
            "identity": {"sourceIp": "192.0.2.2", "userAgent": "Amazon CloudFront", "user": None},
            "path": f"/live{path}",
            "protocol": "HTTP/1.1",
            "requestId": str(uuid4()),
            "resourceId": "def",
            "resourcePath": resource,
            "stage": "live",
        },
        "body": None if body is None else b64encode(json.dumps(body).encode()).decode(),
        "isBase64Encoded": body is not None,
    }


def from_schedule():
    return {
        "version": "0",
        "id": str(uuid4()),
        "detail-type": "Scheduled Event",
        "source": "aws.events",
        "account": ACCOUNT,
        "time": AT,
        "region": REGION,
        "resources": [f"arn:aws:events:{REGION}:{ACCOUNT}:rule/sweep"],
        "detail": {},
    }


def from_queue(message):
    record = {
        "messageId": message["MessageId"],
        "receiptHandle": message["ReceiptHandle"],
        "body": message["Body"],
        "attributes": {"ApproximateReceiveCount": "1", "SentTimestamp": "1799056800000"},
        "messageAttributes": {},
        "md5OfBody": message["MD5OfBody"],
        "eventSource": "aws:sqs",
        "eventSourceARN": f"arn:aws:sqs:{REGION}:{ACCOUNT}:jobs",
        "awsRegion": REGION,
    }
    return {"Records": [record]}


def bounce(recipient, tags):
    report = {
        "eventType": "Bounce",
        "bounce": {
            "bounceType": "Permanent",
            "bounceSubType": "General",
            "bouncedRecipients": [
                {"emailAddress": recipient, "action": "failed", "status": "5.1.1"}
            ],
            "timestamp": AT,
            "feedbackId": str(uuid4()),
        },
        "mail": {
            "timestamp": AT,
            "messageId": str(uuid4()),
            "destination": [recipient],
            "tags": {"ses:configuration-set": ["handin"]} | {k: [v] for k, v in tags.items()},
        },
    }
    topic = f"arn:aws:sns:{REGION}:{ACCOUNT}:mail"
    notification = {
        "Type": "Notification",
        "MessageId": str(uuid4()),
        "TopicArn": topic,
        "Subject": "Amazon SES Email Event Notification",
        "Message": json.dumps(report),
        "Timestamp": AT,
        "MessageAttributes": {},
    }
    source = {"EventSource": "aws:sns", "EventVersion": "1.0", "EventSubscriptionArn": f"{topic}:1"}
    return {"Records": [{**source, "Sns": notification}]}
