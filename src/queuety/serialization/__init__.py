"""Jobs, payloads and results as JSON text, and back."""

from queuety.serialization.arguments import Arguments
from queuety.serialization.encryption import Keyring, MissingKey, is_encrypted
from queuety.serialization.jobs import (
    check_input,
    decode_job,
    dump_job,
    encode_job,
    has_secret_fields,
)
from queuety.serialization.json_values import (
    CORRECTIONS_KEY,
    MAX_DEPTH,
    NumberLiteral,
    canonical,
    decode_json,
    decode_payload,
    decode_shown,
    encode_json,
    mask_text,
)
from queuety.serialization.results import TypedResult, encode_result

__all__ = [
    "CORRECTIONS_KEY",
    "MAX_DEPTH",
    "Arguments",
    "Keyring",
    "MissingKey",
    "NumberLiteral",
    "TypedResult",
    "canonical",
    "check_input",
    "decode_job",
    "decode_json",
    "decode_payload",
    "decode_shown",
    "dump_job",
    "encode_job",
    "encode_json",
    "encode_result",
    "has_secret_fields",
    "is_encrypted",
    "mask_text",
]
