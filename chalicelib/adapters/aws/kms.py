"""Master keys wrapped by KMS. IAM grants each purpose apart, by its encryption context."""

from chalicelib.adapters.aws.clients import client, reaching
from chalicelib.adapters.ports import Purpose


class KmsKeys:
    def __init__(self, key_id: str) -> None:
        self._key_id = key_id

    def wrap(self, purpose: Purpose, plain: bytes) -> bytes:
        with reaching("KMS"):
            reply = client("kms").encrypt(
                KeyId=self._key_id, Plaintext=plain, EncryptionContext={"purpose": purpose}
            )
        return bytes(reply["CiphertextBlob"])

    def unwrap(self, purpose: Purpose, wrapped: bytes) -> bytes:
        with reaching("KMS"):
            reply = client("kms").decrypt(
                KeyId=self._key_id, CiphertextBlob=wrapped, EncryptionContext={"purpose": purpose}
            )
        return bytes(reply["Plaintext"])
