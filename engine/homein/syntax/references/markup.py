"""What the markup of a Vue or Svelte component uses: other components by their tags, and names in its expressions."""

import re
from collections.abc import Iterator, Sequence

from homein.syntax.lines import Lines
from homein.syntax.outline import Reference
from homein.syntax.references.steps import UNKNOWN

_STYLE = re.compile(r"<style\b.*?(?:</style>|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)
_TAG = re.compile(r"<([A-Z]\w*|[a-z]\w*(?:-\w+)+)")
# `{{ a }}` and `{a}`, or the value of an attribute such as `@click`, `:title` or `v-if`.
_EXPRESSION = re.compile(r"""\{([^{}]{1,2000})\}|\s(?:[@:#]|v-)[\w:.-]*+="([^"]{1,2000})\"""")
_NAME = re.compile(r"""'[^']*'|"[^"]*"|(?<![\w$#/:@])((?:[\w$]+\??\.)*|\.)([A-Za-z_$][\w$]*+)(\()?""")


def markup_references(lines: Lines, scripts: Sequence[tuple[int, int]]) -> Iterator[Reference]:
    kept = (
        "" if any(start <= number <= end for start, end in scripts) else lines.text[number]
        for number in range(1, lines.count + 1)
    )
    markup = _STYLE.sub(lambda match: "\n" * match[0].count("\n"), "\n".join(kept))
    for line, tag in _with_lines(_TAG, markup):
        yield Reference("".join(part[:1].upper() + part[1:] for part in tag[1].split("-")), line, "call")
    for line, expression in _with_lines(_EXPRESSION, markup):
        first = line + markup.count("\n", expression.start(), expression.start(expression.lastindex or 0))
        for offset, name in _with_lines(_NAME, expression[1] or expression[2]):
            if name[2]:
                receiver = UNKNOWN if name[1] == "." else "\t".join(re.findall(r"[\w$]+", name[1]))
                yield Reference(name[2], first + offset - 1, "call" if name[3] else "read", receiver)


def _with_lines(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, re.Match[str]]]:
    line, offset = 1, 0
    for match in pattern.finditer(text):
        line, offset = line + text.count("\n", offset, match.start()), match.start()
        yield line, match
