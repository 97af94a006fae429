"""Finds literal values given to names such as `password` or `api_key`, in code, configuration and prose."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from homein.workspace.secrets.placeholders import is_placeholder, is_random, split_words
from homein.workspace.tables import words


class _Dialect(Enum):
    """What an unquoted value is likely to be."""

    CODE = auto()  # A variable.
    CONFIG = auto()  # The secret.
    PROSE = auto()  # Either.


_CONFIG_SUFFIXES = words("""
    yml yaml ini cfg conf cnf config properties env example sample template dist sh bash zsh dockerfile service
""")
_CODE_SUFFIXES = words("""
    py pyi js mjs cjs jsx ts tsx vue svelte go rs java kt kts scala c h cc cpp hpp cs rb php swift lua ex exs dart tf
""")

# The end of a name, and the start of whatever could give it a value.
_NAME_END = (
    rb"(?:[_.-]?(?:[0-9]{1,2}|base|value|prod|production|live|dev|staging))?+"
    rb"(?=\\?[\"'`]?\]?[ \t]{0,40}+[:=>(,?]|[ \t]|\\?[\"'][ \t]|\n[ \t]{1,60}+value:)"
)
_KEYWORDS = tuple(
    re.compile(keyword + _NAME_END)
    for keyword in (rb"pass(?:word|wd|phrase)?+", rb"pwd", rb"secret", rb"token", rb"key(?<![ \t(\[\n]key)")
)
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789_.-"
_NAME_CHARS = 60
_PASSWORD_WORDS = ("password", "passwd", "passphrase", "pwd", "secret", "secretkey")
_CREDENTIAL_NAME = re.compile(
    r"(?:api|access|secret|private|auth|signing|encryption|master|license|client|account|app|subscription)key"
    r"|(?:api|access|auth|refresh|bearer|bot|secret|private|github|gitlab|slack|npm|vault|deploy|admin)token"
)

_QUOTED = (
    r"""(?:[bruBRU@]{1,2})?(?:\\"(?P<escaped>[^"\n]{1,2000}?)\\"|"{3}(?P<triple>[^"\n]{1,2000}+)"{3}"""
    r"""|"(?P<double>(?:[^"\\\n]|\\.){1,2000}+)"|'(?P<single>(?:[^'\\\n]|\\.){1,2000}+)'"""
    r"""|`(?P<tick>[^`\s]{1,2000}+)`)"""
)
_CLOSE = r"""\\?["']?\]?[ \t]{0,40}+"""
_ASSIGNED = re.compile(
    _CLOSE + r"(?:(?::[ \t]*+[&\w\[\]<>|?.' ]{1,30}?|string|\[\d*\])[ \t]*+=|:=|=>|[=!]==?|\?=|[:=])"
    r"[ \t]{0,40}+(?:\(?\n[ \t]{0,40}+(?![^\n]{0,200}?[\"'] ?:))?(?:\[\]byte\()?" + _QUOTED
)
# `{"name": "DB_PASSWORD", "value": …}` in JSON, YAML or XML attributes.
_PAIRED = re.compile(
    r"""["']?,?\s{1,60}+["']?(?:value|default)["']?[ \t]*+[:=][ \t]*+(?:"""
    + _QUOTED
    + r"|(?P<word>[^\s\"']{1,2000}+)$)",
    re.MULTILINE,
)
_ELEMENT = re.compile(r">(?P<content>[^<>\s]{1,2000}+)</")
# `setPassword("…")`, `define("DB_PASSWORD", "…")`, `#define PASSWORD "…"`, `WITH PASSWORD '…'`.
_ARGUMENT = re.compile(r"""(?:\(|\\?["'][ \t]*+,[ \t]*+|[ \t]{1,40}+)""" + _QUOTED)
_BARE = re.compile(
    r"""(?P<operator>[ \t]{0,40}+(?:[:?]?=|:-?)[ \t]{0,40}+|[ \t])(?P<value>[^\s"'`\\=:][^\s"'`\\]{0,600}+)"""
)
_REST_OF_LINE = re.compile(r"[ \t]*+(?:[#;\\]|$)", re.MULTILINE)
_BLOCK_LINE = re.compile(r"\n([ \t]++)(\S[^\n]*+)")
_NEXT_PAIR = re.compile(r"[&;][\w ]{1,30}=")
_EXPRESSION = re.compile(
    r"^[!&*@$]?[A-Za-z_][\w.:]*(?:[(\[<]|->)|^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+$|^[(\[{<]|^[!&*][a-z_!-]+$"
)
_VERSION = re.compile(r"[~^v]?\d+\.\d+\.\d+")  # Of a package such as `hash-password`.
_ENVIRONMENT_NAME = re.compile(r"[A-Z]+(?:_[A-Z]+)+")

_MIN_PASSWORD_CHARS = 4
_MIN_KEY_CHARS = 8
_MIN_TOKEN_CHARS = 16
# Names inside a value this long are passed over, or hostile text could have it examined once for each.
_LONG_VALUE_CHARS = 200


def assigned_secrets(text: str, lowered: bytes, path: str) -> Iterator[tuple[int, int]]:
    """The spans of such values. `lowered` is the text in lower case, one byte a character."""
    dialect = _dialect_of(path)
    for pattern in _KEYWORDS:
        examined = 0
        for keyword in pattern.finditer(lowered):
            end = keyword.end()
            if end < examined:
                continue
            quoted = _ASSIGNED.match(text, end) or _PAIRED.match(text, end) or _ELEMENT.match(text, end)
            found = quoted or _ARGUMENT.match(text, end) or _BARE.match(text, end)
            if found is None:
                continue
            stem = lowered[max(keyword.start() - _NAME_CHARS, 0) : keyword.start()].decode("ascii")
            start = keyword.start() - (len(stem) - len(stem.rstrip(_NAME_CHARACTERS)))
            name = text[start:end]
            if found.re is _BARE:
                yield from _bare_secrets(found, name, start, dialect)
                if len(found["value"]) > _LONG_VALUE_CHARS and not _NEXT_PAIR.search(found["value"]):
                    examined = found.end()
                continue
            group = found.lastgroup or 0
            if _is_secret(name, found[group]) and (quoted or _is_secret_argument(name, found[0], found[group])):
                yield found.span(group)


def _dialect_of(path: str) -> _Dialect:
    name = path.rpartition("/")[2].lower()
    suffix = name.rpartition(".")[2]
    if suffix in _CODE_SUFFIXES:
        return _Dialect.CODE
    return _Dialect.CONFIG if suffix in _CONFIG_SUFFIXES or name.startswith(".env") else _Dialect.PROSE


def _is_secret(name: str, value: str) -> bool:
    """The plainer a name is about holding a secret, the less the value has to look like one."""
    if len(value) < _MIN_PASSWORD_CHARS or is_placeholder(value) or _VERSION.fullmatch(value):
        return False
    name_words = split_words(name)
    joined = "".join(name_words)
    if any(word in joined for word in _PASSWORD_WORDS) or (len(name_words) > 1 and name_words[-1] == "pass"):
        return not _is_label(name_words, value) and (name_words[-1] != "pass" or name.isupper() or _is_mixed(value))
    if joined == "pass":
        return _is_mixed(value) and not _is_label(name_words, value)
    if " " in value:
        return False
    if _CREDENTIAL_NAME.search(joined):
        return len(value) >= _MIN_KEY_CHARS and (_is_mixed(value) or is_random(value) or _is_one_long_word(value))
    # A plain `token` is as often a lexer's, and a plain `key` a dictionary's.
    is_named = "token" in joined or (name.isupper() and len(name_words) > 1 and "PUB" not in name)
    return is_named and len(value) >= _MIN_TOKEN_CHARS and is_random(value)


def _is_mixed(value: str) -> bool:
    return any(character.isdigit() for character in value) and any(character.isalpha() for character in value)


def _is_one_long_word(value: str) -> bool:
    return (
        len(value) >= _MIN_TOKEN_CHARS and value.isalnum() and (value.islower() or value.isupper() or value.isdigit())
    )


def _is_label(name_words: list[str], value: str) -> bool:
    """A message for people, the name of a variable, or the constant's own name again."""
    if _is_mixed(value) and " " not in value:
        return False
    value_words = split_words(value)
    if " " in value:
        is_passphrase = value.replace(" ", "").isalnum() and value.isascii() and value.islower()
        return not is_passphrase or any(word in value for word in _PASSWORD_WORDS)
    if not value.isascii() or _ENVIRONMENT_NAME.fullmatch(value):
        return True
    return len(name_words) > 1 and set(name_words[-2:]) <= set(value_words)


def _is_secret_argument(name: str, call: str, value: str) -> bool:
    """Without an operator the string may be the next item of a list, or a quotation in a sentence."""
    if call.startswith("("):
        return name.rpartition(".")[2].lower().startswith(("set", "with")) and _is_mixed(value)
    return (name.isupper() or name.startswith("--")) and _is_mixed(value) and not _ENVIRONMENT_NAME.match(value)


def _bare_secrets(found: re.Match[str], name: str, start: int, dialect: _Dialect) -> Iterator[tuple[int, int]]:
    text, operator, value = found.string, found["operator"], found["value"]
    before = text[max(start - 80, 0) : start].rpartition("\n")[2]
    if dialect is _Dialect.CONFIG and value in ("|", "|-", ">", ">-"):
        yield from _block_secrets(text, found.end(), name, len(before))
        return
    if operator.isspace() and not (name.startswith("--") or before == "ENV " or name == "requirepass"):
        return
    if before.endswith("${"):
        if operator != ":-":
            return
        value = value.partition("}")[0]
    is_setting = (
        dialect is _Dialect.CONFIG and not before.strip(" \t-#") and _REST_OF_LINE.match(text, found.end()) is not None
    )
    if not is_setting:
        value = _NEXT_PAIR.split(value, maxsplit=1)[0].rstrip(",;.)")
    if not _is_secret(name, value) or (_EXPRESSION.search(value) and not (is_setting and _is_mixed(value))):
        return
    if dialect is _Dialect.CODE:
        # Only inside a string or a comment: a connection string, a command line, a pasted configuration.
        is_quoted = before.count('"') % 2 or before.count("'") % 2 or "#" in before or "//" in before
        is_literal = (is_random(value) and "_" not in value) or (is_quoted and operator == "=" and _is_mixed(value))
    else:
        is_variable = operator == "=" and name.isupper()
        is_literal = is_setting or is_variable or _is_mixed(value) or is_random(value)
    if is_literal:
        yield found.start("value"), found.start("value") + len(value)


def _block_secrets(text: str, position: int, name: str, indent: int) -> Iterator[tuple[int, int]]:
    """The lines of a YAML block scalar."""
    while (line := _BLOCK_LINE.match(text, position)) and len(line[1]) > indent and " " not in line[2]:
        if _is_secret(name, line[2]):
            yield line.span(2)
        position = line.end()
