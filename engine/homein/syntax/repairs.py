"""Rewrites what a grammar cannot read into what it can. Every line keeps its number."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from homein.syntax.sql import plain_sql

_DIRECTIVE = re.compile(r"[ \t]*#[ \t]*(if|el|endif)")
_DEFINE = re.compile(r"#[ \t]*define\b")
_NOT_CODE = re.compile(r"""//.*|/\*.*?(?:\*/|$)|^\s*\*\s.*|"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])'""")

_MACRO = r"_*+[A-Z][A-Z0-9]*+_[A-Z0-9_]*+\b"
_ARGUMENTS = r"\((?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)){0,600}+\)"
_EXPORT = r"\w{0,40}?[A-Z]{3}[A-Z0-9_]*+\b"  # as in `class UIAPI Window {`
_CLASS_HEAD = r"(?!final\b)\w++(?:::\w++)*+(?:<[^;{}]{0,200}>)?\s*+(?:[{:]|final\b)"
_STRING_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\\n]){0,400}+"|/\*.{0,400}?\*/""")
_MACRO_USE = re.compile(
    rf"""
    (?: (?=[/"'\#_A-Z]) | (?<=ss\ ) | (?<=ct\ ) ) (?:  # where any of these can start: this halves the time
      (?P<keep> //.* | /\*(?s:.*?)(?:\*/|\Z) | "(?:\\.|[^"\\\n])*+"? | '(?:\\.|[^'\\\n])' | \#(?:\\\n|.)*+ )
    | (?P<parameter> \b{_MACRO}{_ARGUMENTS} (?=>\s) )                   # template <class T, ENABLE_IF(x)>
    | ^{_MACRO}(?:{_ARGUMENTS})? (?=[ \t]*+(?://.*|/\*.*)?\n(?!\s*+[{{:]))  # BEGIN_NAMESPACE
    | (?:(?<=class\ )|(?<=struct\ )) (?:{_EXPORT}(?:{_ARGUMENTS})?\s++(?=\w)){{1,3}} (?={_CLASS_HEAD})
    | \b{_MACRO}(?:{_ARGUMENTS})? (?=\s++[A-Za-z_]\w*+(?:\s++[A-Za-z_]|\s*+[*&<]|::)|\s++[~\#])  # INLINE int name
    | \b{_MACRO} (?=[ \t]++\w++{_ARGUMENTS}\s*+(?::|noexcept))  # CONSTEXPR name() : x(0)
    | (?:(?<=\)\ )|(?<=\)\ const\ )){_MACRO}(?:{_ARGUMENTS})? (?=\s*+(?:\{{|->))  # name() NOEXCEPT {{
    )""",
    re.MULTILINE | re.VERBOSE,
)

_CYTHON_CLASS = re.compile(r"^([ \t]*+)(?:cdef|ctypedef) (?:\w+ )?(?:class|struct|cppclass|enum|fused) ", re.MULTILINE)
_CYTHON_FUNCTION = re.compile(
    r"^([ \t]*+)c?p?def [^(\n=]{0,200}?(\w++)[ ]?\(((?:[^()]|\([^()]*+\)){0,4000}+)\)[^:\n]*+:", re.MULTILINE
)
_CYTHON_VARIABLE = re.compile(r"^([ \t]*+)c(?:type)?def(?: [^=\n:]{0,200}?(\w++)(?= *+(?:=|$))|(?=:))", re.MULTILINE)

_OBJC_ENUM = re.compile(r"\btypedef (?:NS|CF)_\w*(?:ENUM|OPTIONS) ?\([\w ]+, *(\w+) *\)")
_TYPE_PARAMETERS = re.compile(r"^[ \t]*+<(?:$|[A-Z]|const )", re.MULTILINE)
_ENDS_TYPE = re.compile(r"(?:[\w\])}]|(?<!=)>)(?<!\breturn)\Z")


@dataclass
class _Conditional:
    branch_starts: list[int] = field(default_factory=list)
    is_balanced: bool = True


def _remove_conditionals(text: str) -> str:
    """Blanks `#if` lines. All branches stay, unless they open or close brackets: then only the first does."""
    lines = text.split("\n")
    unclosed: list[_Conditional] = []
    continued = False
    for number, line in enumerate(lines):
        directive = _DIRECTIVE.match(line) if "#" in line else None
        if directive or continued:
            lines[number], continued = "", line.endswith("\\")
        if not directive:
            continue
        if directive[1] == "if":
            unclosed.append(_Conditional([number]))
        elif unclosed:
            current = unclosed[-1]
            if directive[1] == "el":
                current.is_balanced &= _is_balanced(lines[current.branch_starts[-1] : number])
                current.branch_starts.append(number)
            elif not unclosed.pop().is_balanced:
                second = current.branch_starts[1]
                lines[second:number] = [""] * (number - second)
    return "\n".join(lines)


def _is_balanced(lines: list[str]) -> bool:
    # A branch that is half a statement is short.
    if len(lines) > 60:
        return True
    code = "".join(_NOT_CODE.sub("", line[:400]) for line in lines)
    return code.count("{") == code.count("}") and code.count("(") == code.count(")")


def _without_macro(match: re.Match[str]) -> str:
    text = match[0]
    if "/*" in text and _DEFINE.match(text):  # the grammar takes that for the end of the macro, in a string too
        return _STRING_OR_COMMENT.sub(lambda part: "0" if part[0].startswith('"') else " ", text).rstrip(" \t")
    return text if match["keep"] else ("int" if match["parameter"] else "") + "\n" * text.count("\n")


def _remove_preprocessor(text: str) -> str:
    """Also removes macros that stand where the grammar expects a keyword or nothing."""
    return _MACRO_USE.sub(_without_macro, _remove_conditionals(text))


def _cython_as_python(text: str) -> str:
    text = _CYTHON_CLASS.sub(r"\1class ", text)
    text = _CYTHON_FUNCTION.sub(lambda match: f"{match[1]}def {match[2]}(" + "\n" * match[3].count("\n") + "):", text)
    text = _CYTHON_VARIABLE.sub(lambda match: match[1] + (match[2] or "if 1"), text)
    return re.sub(r"\bcimport\b", "import", text)


def _separate_call_signatures(text: str) -> str:
    """Without a semicolon, the grammar reads the `<T>` that opens a signature as arguments of the type above it."""
    if not _TYPE_PARAMETERS.search(text):
        return text
    lines, before = text.split("\n"), ""
    for number, line in enumerate(lines):
        if _TYPE_PARAMETERS.match(line) and _ENDS_TYPE.search(before[-8:]):
            lines[number] = ";" + line
        if (code := line.strip()) and not code.startswith(("//", "/*", "*")):
            before = code
    return "\n".join(lines)


def _objc_as_plain(text: str) -> str:
    return _remove_preprocessor(_OBJC_ENUM.sub(r"enum \1", text))


REPAIRS: dict[str, Callable[[str], str]] = {
    "preprocessor": _remove_preprocessor,
    "conditionals": _remove_conditionals,
    "cython": _cython_as_python,
    "objc": _objc_as_plain,
    "sql": plain_sql,
    "signatures": _separate_call_signatures,
}
