"""Mail through SES."""

from collections.abc import Mapping

from botocore.exceptions import ClientError, ConnectTimeoutError, EndpointConnectionError

from chalicelib.adapters.aws.clients import client, code_of, reaching
from chalicelib.adapters.ports import MailDeferred, MailRefused


class SesMail:
    def __init__(self, sender: str, configuration_set: str) -> None:
        self._sender = sender
        self._configuration_set = configuration_set

    def send(self, recipient: str, message: bytes, tags: Mapping[str, str]) -> None:
        with reaching("SES"):
            try:
                self._submit(recipient, message, tags)
            except (ConnectTimeoutError, EndpointConnectionError) as error:
                raise MailDeferred("SES could not be reached.") from error
            except ClientError as error:
                if error.response["ResponseMetadata"]["HTTPStatusCode"] >= 500:
                    raise  # it may have left all the same
                raise _refusal(error) from error

    def _submit(self, recipient: str, message: bytes, tags: Mapping[str, str]) -> None:
        # No FromEmailAddress: it would stand in for the From header and its display name.
        client("sesv2").send_email(
            Destination={"ToAddresses": [recipient]},
            Content={"Raw": {"Data": message}},
            FeedbackForwardingEmailAddress=self._sender,
            ConfigurationSetName=self._configuration_set,
            EmailTags=[{"Name": name, "Value": value} for name, value in tags.items()],
        )


def _refusal(error: ClientError) -> Exception:
    """Only a malformed address is final. Quotas, pauses and the SES sandbox can be mended."""
    code, text = code_of(error), error.response["Error"].get("Message", "").lower()
    if code == "BadRequestException" and ("address" in text or "domain" in text):
        return MailRefused("SES does not accept this address.")
    if "not verified" in text:
        return MailDeferred("The sender is not verified, or the account is in the SES sandbox.")
    return MailDeferred(f"SES did not take the message ({code}).")
