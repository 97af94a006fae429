"""From a file's text to its outline."""

import re
from collections.abc import Iterable, Sequence

from homein.syntax.chunking import chunk_code, chunk_text
from homein.syntax.extraction import Structure, extract
from homein.syntax.grammar import find_matches, load_grammar
from homein.syntax.languages import LANGUAGES, Language
from homein.syntax.lines import Lines
from homein.syntax.outline import Chunk, Outline
from homein.syntax.repairs import REPAIRS
from homein.syntax.sections import markdown_headings, outline_document, rst_headings

_HEADINGS = {"markdown": markdown_headings, "rst": rst_headings}
_COMPONENTS = frozenset(("vue", "svelte"))
_SCRIPT = re.compile(
    r"""^[ \t]*+<script\b((?:"[^"]*+"|[^>"]){0,500}+)>(.*?)(?:</script|\Z)""", re.DOTALL | re.MULTILINE
)
_SCRIPT_LANGUAGE = re.compile(r"""\blang=["']?(tsx|ts|typescript)\b""")
_CONFLICT_MARKER = re.compile(r"^(?:[<>|]{7}(?: .*)?|={7})$", re.MULTILINE)


def parse(text: str, language: str, regions: Sequence[tuple[int, int]] | None = None) -> Outline:
    """The outline of a text whose lines end in "\\n". What cannot be parsed is cut into line windows.

    With `regions`, only those line ranges are chunked, as windows.
    """
    lines = Lines(text)
    outline = None
    if regions is not None:
        outline = _outline_text(lines, regions)
    elif language in _HEADINGS:
        outline = outline_document(lines, list(_HEADINGS[language](lines)))
    elif language in _COMPONENTS:
        outline = _outline_component(text, lines)
    elif (known := LANGUAGES.get(language)) and known.grammar and (structure := _structure(text, lines, known)):
        outline = _outline_code(structure, chunk_code(lines, structure, 1, lines.count))
    return outline or _outline_text(lines, [(1, lines.count)])


def _structure(text: str, lines: Lines, language: Language) -> Structure | None:
    if "<<<<<<< " in text:
        text = _CONFLICT_MARKER.sub("", text)
    if language.repair:
        text = REPAIRS[language.repair](text)
    grammar, source = load_grammar(language), text.encode(errors="replace")
    matches = find_matches(grammar, source)
    return None if matches is None else extract(matches, grammar.query, source, lines)


def _outline_text(lines: Lines, regions: Iterable[tuple[int, int]]) -> Outline:
    chunks: list[Chunk] = []
    for start, end in sorted(regions):
        chunks += chunk_text(lines, max(start, chunks[-1].end + 1 if chunks else 1), min(end, lines.count))
    return Outline(tuple(chunks), (), (), (), ())


def _outline_code(structure: Structure, chunks: list[Chunk]) -> Outline:
    comments: list[tuple[int, int]] = []
    for number in sorted(structure.comment_lines | structure.docstring_lines):
        start = comments.pop()[0] if comments and comments[-1][1] == number - 1 else number
        comments.append((start, number))
    return Outline(
        tuple(chunks),
        tuple(structure.definitions),
        tuple(structure.references),
        tuple(structure.imports),
        tuple(comments),
    )


def _outline_component(text: str, lines: Lines) -> Outline | None:
    """Parses the script blocks of a Vue or Svelte file as one program; the markup becomes windows."""
    pieces, ranges, language = [], [], "javascript"
    offset, line = 0, 1
    for script in _SCRIPT.finditer(text):
        skipped = text.count("\n", offset, script.start(2))
        pieces += ["\n" * skipped, script[2]]
        start = line + text.count("\n", offset, script.start())
        offset, line = script.end(2), line + skipped + script[2].count("\n")
        ranges.append((start, line))
        if named := _SCRIPT_LANGUAGE.search(script[1]):
            language = "tsx" if named[1] == "tsx" else "typescript"
    structure = _structure("".join(pieces), lines, LANGUAGES[language]) if ranges else None
    if structure is None:
        return None
    chunks: list[Chunk] = []
    following = 1
    for start, end in ranges:
        chunks += chunk_text(lines, following, start - 1) + chunk_code(lines, structure, start, end)
        following = end + 1
    return _outline_code(structure, chunks + chunk_text(lines, following, lines.count))
