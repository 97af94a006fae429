"""Translation keys: the catalogs that give them, and the code that asks for them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from homein.graph.strings.sites import Site, Text
from homein.syntax import KEYED_LANGUAGES, keys_of
from homein.workspace.tables import words

ANY_KEY = ".*"  # ends a key whose last part is computed
_FOLDERS = words("locale locales _locales i18n l10n intl translation translations lang langs languages messages")
_OWN_SUFFIXES = words("po pot arb strings resx ftl")
_SUFFIXES = words("json json5 jsonc yml yaml toml properties")
_CODE_SUFFIXES = words("php js ts mjs")
_LOCALE = re.compile(r"(?:^|[/._]|values-)([a-z]{2}|[a-z]{3}(?=[-_][A-Z]))([-_][A-Za-z]{2,4})?(?=[/.])")
_NO_LOCALES = words("js ts ui db my io")
_FLAT = {
    suffix: re.compile(pattern, re.MULTILINE)
    for suffixes, pattern in {
        "po pot": r'^msgid "(.+)"',
        "xml resx": r'<(?:string|plurals|string-array|data)\s[^>]*?name="([\w.]+)"',
        "strings": r'^"(.+?)"\s*=',
        "properties ftl": r"^([\w.-]+)\s*=",
    }.items()
    for suffix in suffixes.split()
}
_PLURAL = re.compile(r"(?<=\w)_(?:zero|one|two|few|many|other|plural)$")
_TRANSLATORS = words("""
    t $t $tc _ __ tr trans trans_choice translate instant gettext gettext_lazy ngettext _l i18n getMessage
    formatMessage NSLocalizedString
""")
_SCOPED = re.compile(
    r"""([\w$]+)\s*(?:,[^={}\n]*)?\}?\s*=\s*(?:await\s+)?\w*(?:Translat\w+|I18n|FixedT)\("""
    r"""(?:\{[^{}]*?namespace:\s*|\[)?\s*(?:["']([\w./-]+)["'])?(?:[^()]*keyPrefix:\s*["']([\w.]+))?"""
)
_SCOPING = re.compile(r"Translat\w+\(|I18n\(|FixedT\(")
_DOTTED = re.compile(r"""["'`]([A-Za-z][\w-]*+(?:[.:][\w-]++)++)["'`]""")
_COMPUTED = re.compile(r"\.(?:\$\{[^{}]*\}|#?\{[^{}]*\}|\$\w+)?$")
_MEMBER = re.compile(
    r"(?:\bR(?:es)?\.(?:string|plurals)\.|@string/"
    r"|\b(?:l10n|\w*[lL]ocali[sz](?:ed|ations?)|(?:\w*Localizations|S|L10n)\.(?:of\(\w+\)|current))[!?]?\s*\.)(\w+)"
)
_MEMBER_SUFFIXES = (".dart", ".kt", ".java", ".xml")


@lru_cache(20_000)
def catalog_rank(path: str) -> int | None:
    """None for a file that is no catalog; 0 for one in English or in no named language, and more for translations."""
    *folders, name = path.split("/")
    suffix, tail = name.rpartition(".")[2], "/".join(["", *folders[-2:], name])
    locale = next((found for found in reversed(list(_LOCALE.finditer(tail))) if found[1] not in _NO_LOCALES), None)
    if suffix == "xml":
        is_catalog = name.startswith(("strings", "plurals")) and "/values" in tail
    elif _FOLDERS.isdisjoint(folders):
        is_catalog = suffix in _OWN_SUFFIXES or (suffix == "properties" and name.startswith("messages"))
    else:
        is_catalog = suffix in _OWN_SUFFIXES or suffix in _SUFFIXES or (suffix in _CODE_SUFFIXES and bool(locale))
    if not is_catalog:
        return None
    return 0 if not locale else 2 if locale[1] != "en" else 1 if locale[2] else 0


def nested_keys(text: Text) -> Iterator[tuple[int, str]]:
    """The innermost keys of a data file, or of the literals in a file of code, each with its line."""
    lines, language = text.lines, text.facts.language
    if text.path.endswith(".php"):
        lines = [line.replace("=>", ":").replace("[", "{").replace("]", "}") for line in lines]
    keys = keys_of(lines, language if language in KEYED_LANGUAGES else "json")
    return ((key.line, key.qualified) for key in keys if key.kind == "variable")


def file_keys(text: Text) -> Iterator[tuple[int, str]]:
    if flat := _FLAT.get(text.path.rpartition(".")[2]):
        return ((text.line_at(found.start(1)), found[1]) for found in flat.finditer(text.text))
    return nested_keys(text)


def key_sites(text: Text) -> Iterator[Site]:
    if catalog_rank(text.path) is None:
        yield from (Site(text.path, text.line_at(at), "key", name, "asks") for at, name in _asked(text))
        return
    stem = text.path.rpartition("/")[2].partition(".")[0]
    for line, key in file_keys(text):
        if not key.startswith("@"):  # what ARB says about a key
            name = key.removeprefix(f"{stem}.") if text.path.endswith((".yml", ".yaml")) else key  # under its language
            name = name.removesuffix(".message") if "_locales/" in text.path else name
            yield Site(text.path, line, "key", _PLURAL.sub("", name), "gives", scope=stem)


def _asked(text: Text) -> Iterator[tuple[int, str]]:
    """A translator may be bound to a namespace, by the nearest assignment above it."""
    scopes: dict[str, list[tuple[int, str]]] = {}
    for hook in _SCOPING.finditer(text.text):
        if found := _SCOPED.search(text.text, hook.start() - len(text.lead(hook.start())), hook.end() + 200):
            scope = "".join(f"{part}." for part in found.groups()[1:] if part and part != "translation")
            scopes.setdefault(found[1], []).append((hook.start(), scope))
    translated = set()
    for call in text.calls:
        bound = scopes.get(call.name) or scopes.get(call.receiver)
        if (bound or call.name in _TRANSLATORS) and call.string:
            translated.add(call.start)
            above = [scope for at, scope in bound or () if at < call.start] or [bound[0][1] if bound else ""]
            if " " in call.string:
                yield call.start, call.string.replace("\\'", "'")
            else:
                scope = "" if ":" in call.string else above[-1]
                yield call.start, _COMPUTED.sub(ANY_KEY, scope + call.string.replace(":", "."))
    only = {scope for bound in scopes.values() for _, scope in bound}
    for found in _DOTTED.finditer(text.text):
        if found.start() not in translated:
            for scope in sorted({"", *only}) if len(only) == 1 else ("",):
                yield found.start(), scope + found[1].replace(":", ".")
    if text.path.endswith(_MEMBER_SUFFIXES):
        yield from ((found.start(1), found[1]) for found in _MEMBER.finditer(text.text))
