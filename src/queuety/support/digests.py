"""Digests for keys and names."""


def sha256_hex(message: bytes) -> str:
    import hashlib  # it loads OpenSSL, which a plain job's executor has no use for

    return hashlib.sha256(message).hexdigest()
