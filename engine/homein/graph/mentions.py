"""Lines that may use a name where no grammar sees a reference: in a string, a template, a setting or a macro."""

import re
from collections.abc import Iterator

from homein.graph.resolver.files import Files
from homein.graph.symbols import FileSymbols
from homein.index.facts import Facts
from homein.index.terms import parts_of, spell, terms_of
from homein.workspace import Kind, Unreadable, decode, decode_source, read_bytes

_PROSE = (Kind.DOCS, Kind.CHANGELOG, Kind.DATA)


def may_mention(files: Files, name: str) -> list[str]:
    """The files to look in. A name of one word would be found in any sentence."""
    if len(parts_of(name)) < 2 or not (terms := terms_of(name)):
        return []
    return [path for path in files.holders("body", spell(terms[0])) if files.snapshot.files[path].kind not in _PROSE]


def mentions_in(files: Files, path: str, name: str, kin: str) -> Iterator[int]:
    """In parsed code, the name has to end a string or stand in a macro. Code of another kin has no mention."""
    facts = files.snapshot.facts(path)
    if not facts:
        return
    parsed = {reference.line for reference in facts.references_to(name)}
    lines = [line for line in facts.lines_with(terms_of(name)[0]) if line not in parsed]
    lines = [line for line in lines if line <= facts.line_count and not facts.comment_lines[line - 1]]
    if not lines:
        return
    file = files[path]
    is_code = bool(file.definitions or file.imports or facts.references_in(1, facts.line_count))
    lines = [line for line in lines if all(item.line != line for item in file.named.get(name, ()))]
    text = _text(files, path, facts) if lines and (file.dialect.kin == kin or not is_code) else []
    word = rf"(?<![\w$]){re.escape(name)}(?![\w$])"
    quoted = rf"""["'`](?:[\w.:/@#\\-]*[.:/@#\\])?{word}(?:\(\))?["'`]|(?<![\w:]):{word}"""
    for line in lines if text else ():
        if re.search(quoted if is_code and not _in_macro(file, line) else word, text[line - 1]):
            yield line


def _in_macro(file: FileSymbols, line: int) -> bool:
    return any(definition.kind == "macro" for definition in file.around(line))


def _text(files: Files, path: str, facts: Facts) -> list[str]:
    """Masking is slow, so a file that was indexed without a mask skips it. No line of this is shown."""
    try:
        data = read_bytes(files.snapshot.root, path)
        is_verbatim = files.snapshot.files[path].verbatim
        lines = ((decode(data) or "") if is_verbatim else decode_source(path, data).text).split("\n")
    except Unreadable:
        return []
    return lines if len(lines) == facts.line_count else []  # else it was edited during this call
