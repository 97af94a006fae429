"""A token count that needs no vocabulary and errs high."""


def estimate_tokens(text: str) -> int:
    ascii_bytes = len(text.encode("ascii", "ignore"))
    return (ascii_bytes + 2) // 3 + len(text.encode("utf-8", "replace")) - ascii_bytes
