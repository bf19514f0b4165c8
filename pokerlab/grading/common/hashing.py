"""Identifying things by their content."""

import hashlib


def digest(value: object) -> str:
    """Return the SHA-256 of some bytes, or of any other value's `ascii` form."""
    return hashlib.sha256(value if isinstance(value, bytes) else ascii(value).encode()).hexdigest()
