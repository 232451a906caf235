"""The AWS side of the five ports."""

from chalicelib.adapters.aws.dynamodb import DynamoRows
from chalicelib.adapters.aws.kms import KmsKeys
from chalicelib.adapters.aws.s3 import S3Files
from chalicelib.adapters.aws.ses import SesMail
from chalicelib.adapters.aws.sqs import SqsNudge

__all__ = ["DynamoRows", "KmsKeys", "S3Files", "SesMail", "SqsNudge"]
