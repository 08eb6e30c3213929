"""Room ids, tokens, transfer codes and passwords. Secrets are stored only as hashes."""

import hashlib
import hmac
import re
import secrets
from typing import Literal

# Without 0/O and 1/I/L, which look alike, and without vowels, which could spell something.
_ALPHABET = "23456789BCDFGHJKMNPQRSTVWXZ"
_ROOM_ID_LENGTH = 6
_TRANSFER_SECRET_LENGTH = 8
_TIED_TOKEN = re.compile(r"hw_seat_[\w-]+\.[0-9a-f]{40}")


def new_room_id() -> str:
    return _readable(_ROOM_ID_LENGTH)


def is_room_id(text: str) -> bool:
    return len(text) == _ROOM_ID_LENGTH and all(letter in _ALPHABET for letter in text)


def new_transfer_code(room_id: str) -> str:
    return f"{room_id}-{_readable(_TRANSFER_SECRET_LENGTH)}"


def new_seed() -> str:
    return secrets.token_hex(16)


def new_token(kind: Literal["seat", "host", "key", "admin", "runner"]) -> str:
    return f"hw_{kind}_{secrets.token_urlsafe(24)}"


def tied(secret: str, key_digest: str | None) -> str:
    """A seat's token, or a transfer code's digest, that works only as long as an account's key."""
    return secret if key_digest is None else f"{secret}.{key_digest}"


def key_behind(secret: str) -> str | None:
    """The digest of the key to which a token, or its digest, is `tied`."""
    return secret.partition(".")[2] or None


def is_key(token: str) -> bool:
    return token.startswith("hw_key_")


def digest(secret: str) -> str:
    """A fast hash, which is enough for a secret that we chose at random.

    The hash covers a token's tie, so that it cannot be taken off. The digest has it too.
    """
    hashed = hashlib.blake2b(secret.encode(errors="replace"), digest_size=20).hexdigest()
    return tied(hashed, key_behind(secret)) if _TIED_TOKEN.fullmatch(secret) else hashed


def address_digest(address: str, salt: bytes) -> str:
    """Stands for an address in what is stored. It means nothing in another database."""
    return hashlib.blake2b(address.encode(), key=salt, digest_size=8).hexdigest()


def hash_password(password: str, salt: bytes | None = None) -> str:
    """Slow on purpose: call it off the event loop."""
    salt = salt or secrets.token_bytes(16)
    key = hashlib.scrypt(password.encode(), salt=salt, n=2**13, r=8, p=1, dklen=32)
    return f"scrypt${salt.hex()}${key.hex()}"


def password_matches(password: str, stored: str) -> bool:
    salt = bytes.fromhex(stored.split("$")[1])
    return hmac.compare_digest(hash_password(password, salt), stored)


def _readable(length: int) -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))
