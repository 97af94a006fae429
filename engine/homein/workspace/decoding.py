"""Bytes to text, in whichever encoding a file was saved."""

import codecs
import re

_SAMPLE_BYTES = 8192
# Source may hold a literal NUL or escape; binary formats hold many.
_MAX_NUL_SHARE = 0.001
_MAX_CONTROL_SHARE = 0.05

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_DECLARED = re.compile(
    rb"(?:coding|charset)[:=][ \t]*[\"']?((?:cp|windows-?|iso-?8859-|latin-?|koi8|euc|gb|big5|shift|sjis)[\w-]{0,12})",
    re.IGNORECASE,
)
# A kana, or two common kanji in a row. Accented Latin-1 letters also decode as Shift-JIS, but to rare kanji only.
_JAPANESE = re.compile(rb"[\x82\x83][\x40-\xfc]|(?:[\x81-\x9f][\x40-\xfc]){2}")
# Windows-1252 is what "Latin-1" files hold in practice; its five unassigned bytes keep their Latin-1 meaning.
_WESTERN = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))


def decode(data: bytes) -> str | None:
    """The text with `\\n` line ends and no byte order mark, or None for binary data."""
    text = _decode(data)
    if text is None or text.count("\0", 0, _SAMPLE_BYTES) > _MAX_NUL_SHARE * min(len(text), _SAMPLE_BYTES):
        return None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def may_contain(data: bytes, literal: str) -> bool:
    """False only if the decoded text cannot hold `literal`."""
    needle = max(literal.split("\n"), key=len)
    if data.isascii() and b"\0" not in data:
        return needle.isascii() and needle.encode() in data
    return needle in (_decode(data) or "")


def _decode(data: bytes) -> str | None:
    for mark, encoding in _BOMS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    if wide := _unmarked_utf16(data[:_SAMPLE_BYTES]):
        return _unless_binary(data.decode(wide, "replace"))
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return _unless_binary(_decode_legacy(data))


def _unmarked_utf16(sample: bytes) -> str | None:
    """ASCII in UTF-16 puts a NUL in every other byte."""
    if b"\0" not in sample:
        return None
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) < len(sample) / 8 or min(even, odd) > max(even, odd) / 8:
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _decode_legacy(data: bytes) -> str:
    lenient = data.decode("utf-8", "replace")
    damaged = lenient.count("\ufffd")
    intact = len(lenient) - len(lenient.encode("ascii", "ignore")) - damaged
    if intact > 2 * damaged:
        return lenient
    candidates = [declared[1].decode()] if (declared := _DECLARED.search(data, 0, 512)) else []
    if _JAPANESE.search(data):
        candidates.append("cp932")
    for encoding in candidates:
        try:
            text = data.decode(encoding)
        except (UnicodeDecodeError, LookupError):
            continue
        if text.count("\n") == data.count(b"\n"):
            return text
    return data.decode("latin-1").translate(_WESTERN)


def _unless_binary(text: str) -> str | None:
    sample = text[:_SAMPLE_BYTES]
    return None if len(_CONTROLS.findall(sample)) > _MAX_CONTROL_SHARE * len(sample) else text
