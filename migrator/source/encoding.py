"""Bytes of a source file to text and back, exactly."""

import codecs
import re
import tokenize

from msgspec import Struct

_FIRST_TWO_LINES = re.compile(rb"[^\r\n]*(?:\r\n?|\n)?[^\r\n]*")
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


class EncodingError(ValueError):
    """The bytes are not text that can be written back as it was."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


class Decoded(Struct, frozen=True):
    """Text without its byte order mark and with its line ends as they were."""

    text: str
    encoding: str  # "utf-8-sig" where the file has a byte order mark.


def decode(data: bytes) -> Decoded:
    """Decodes Python source as the interpreter would."""
    return _decode_as(data, _declared_encoding(data), "or declare its encoding in a coding comment")


def decode_utf8(data: bytes) -> Decoded:
    """Decodes a format that is always UTF-8, such as JSON and TOML."""
    encoding = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    return _decode_as(data, encoding, "as its format requires")


def encode(text: str, encoding: str) -> bytes:
    try:
        return text.encode(encoding)
    except UnicodeEncodeError as error:
        raise EncodingError(
            text.count("\n", 0, error.start) + 1,
            f"{encoding} cannot hold {text[error.start]!r}; save the file as UTF-8",
        ) from error


def _declared_encoding(data: bytes) -> str:
    head = _FIRST_TWO_LINES.match(data)
    assert head is not None
    # Only the declaration matters here: a bad byte gets a better message from `_decode_as`.
    lines = head[0].decode("utf-8", "ignore").encode().splitlines(keepends=True)
    try:
        return tokenize.detect_encoding(iter(lines).__next__)[0]
    except SyntaxError as error:
        raise EncodingError(1, f"{error.msg}; correct the coding comment") from error


def _decode_as(data: bytes, encoding: str, advice: str) -> Decoded:
    if data.startswith(_WIDE_MARKS):
        raise EncodingError(1, "the file is UTF-16 or UTF-32; save it as UTF-8")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise EncodingError(
            len(error.object[: error.start + 1].splitlines()),
            f"byte 0x{error.object[error.start]:02x} is not {encoding.removesuffix('-sig')}; "
            f"save the file as UTF-8, {advice}",
        ) from error
    except (LookupError, UnicodeError) as error:
        raise EncodingError(
            1, f"{encoding} is not a text encoding; correct the coding comment"
        ) from error
    if encode(text, encoding) != data:
        raise EncodingError(
            1, f"writing the file as {encoding} would alter other bytes; save it as UTF-8"
        )
    return Decoded(text, encoding)
