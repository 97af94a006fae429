"""The names of events, tables and settings, told by the calls and the statements that they stand in."""

import re
from collections.abc import Iterator
from functools import lru_cache

from homein.graph.strings.keys import catalog_rank, file_keys
from homein.graph.strings.sites import Role, Site, Text, handler_in, is_compound
from homein.index.terms import parts_of
from homein.workspace import Kind
from homein.workspace.tables import words

# Words of the name of a call.
_SENDING = words("emit dispatch publish send trigger broadcast fire enqueue invoke notify produce")
_LISTENING = words("on once listen listener subscribe handle consume consumer process processor worker pattern")
_CARRYING = words("queue channel topic")
LISTENING_CALLS = [*_LISTENING, *words("addlistener addeventlistener onevent on_event eventpattern messagepattern")]
_EVENT_TYPES = words("CustomEvent Event")
_EVENT = re.compile(r"[A-Za-z][\w.:/-]{2,80}")
_FILE_NAME = re.compile(r"\.(?:[jt]sx?|py|json|html|css|ya?ml|txt|md)$")

_TABLE = r"""[\\"'`[]*(?:\w+["`\]]?\.["`[]?)?([A-Za-z_]\w+)"""
_IN_SQL = re.compile(rf"(TABLE|FROM|JOIN|INTO|UPDATE|REFERENCES)\s+(?:IF (?:NOT )?EXISTS\s+|ONLY\s+)?{_TABLE}")
_IN_SMALL_SQL = re.compile(_IN_SQL.pattern.lower())
_SMALL_SQL = re.compile(r"""["'`]\s*(?:select .* |insert |delete |create |alter )$""")
_TABLE_FIELD = re.compile(r"""(?:able_?[nN]ame_*|db_table|\$table)\s*[=:]\s*["'](\w+)["']""")
_TABLE_SYMBOL = re.compile(r"(?:_table|add_column|remove_column|add_index) +[:\"'](\w+)")
_SCHEMA_CALL = re.compile(r"Schema\.(?:create|table)|\w*\.(?:create|alter|add|drop)_?(?:[tT]able|[cC]olumn)")
_MODEL_CALL = re.compile(r"\w*\.(?:Entity|Table|(?:pg|sqlite|mysql)Table)")
_QUERY_CALL = re.compile(r"(?:DB|[a-z]\w*)?\.(?:from|table|into|knex|selectFrom|insertInto|updateTable|deleteFrom)")
SCHEMA_WORDS = ("table", "entity", "column")  # a file that gives a table has one

_SETTINGS = words("config setting settings pref prefs preferences property env getenv environ flag storage viper")
_SETTING = re.compile(r"[A-Za-z][\w.:-]{3,80}")
_VARIABLE = r"([A-Z][A-Z0-9]*+(?:_[A-Z0-9]++)++)\b"
_READ_VARIABLE = re.compile(rf"""(?:env\.|(?:env|environ|ENV)\[["']){_VARIABLE}""")
_SET_VARIABLE = re.compile(rf"""(?:^[ \t]*+(?:- |export |ENV |ARG |- name: )?["']?|\$\{{){_VARIABLE}""", re.MULTILINE)
# It asks for a setting only if another line shows that it is one.
_SPELLED = re.compile(r"""["']([A-Z][A-Z0-9]*+(?:_[A-Z0-9]++)++|[a-z]\w*+(?:\.[a-z]\w*+)++)["']""")
_PLACEHOLDER = re.compile(r'@\w+\((?:\w+ ?= ?)?"\\?\$\{([a-z][\w-]*(?:\.[\w-]+)+)[:}]')
_SETTING_FILE = re.compile(
    r"(?i)(?:config|setting|application|default)[^/]*(?:/[^/]+)?\.(?:json|ya?ml|toml|properties)$"
)
_PHP_SETTINGS = re.compile(r"(?:^|/)config/\w+\.php$")
ENVIRONMENT_FILE = re.compile(r"(?i)(?:^|[/.])env(?:\.\w+)*$|dockerfile[^/]*$|\.(?:ya?ml|sh)$")
_STOCK_VARIABLES = words("NODE_ENV GITHUB_TOKEN XDG_CONFIG_HOME")


@lru_cache(5_000)
def event_role(callee: str) -> Role | None:
    parts = parts_of(callee)
    if "remove" in parts or not parts:
        return None
    if parts[-1] in _LISTENING or parts == ["on", "event"]:
        return "gives"
    if parts[0] in _SENDING or callee in _EVENT_TYPES:
        return "asks"
    return "both" if parts[-1] in _CARRYING else None


def event_sites(text: Text) -> Iterator[Site]:
    """The name of a queue or a channel may be one word."""
    for call in text.calls:
        if (role := event_role(call.name)) and _EVENT.fullmatch(call.string) and not _FILE_NAME.search(call.string):
            is_carrier = role == "both" or call.name in ("Worker", "Processor")
            if is_compound(call.string) or (is_carrier and call.string.islower()):
                close = text.closing(call.end)
                site = Site(text.path, text.line_at(call.bracket), "event", call.string, role, text.line_at(close))
                yield site._replace(handler=handler_in(text.text[call.end : close])) if role == "gives" else site


def table_sites(text: Text) -> Iterator[Site]:
    return (Site(text.path, text.line_at(at), "table", name, role) for at, name, role in _tables(text))


def _tables(text: Text) -> Iterator[tuple[int, str, Role]]:
    """A model is asked for by queries, and asks for its migrations."""
    for found in _IN_SQL.finditer(text.text):
        yield found.start(2), found[2], "gives" if found[1] == "TABLE" else "asks"
    is_sql = text.path.endswith(".sql")
    for found in _IN_SMALL_SQL.finditer(text.text):
        is_update = found[1] == "update" and text.text.startswith(" set ", found.end())
        if is_sql or is_update or _SMALL_SQL.search(text.lead(found.start())):
            yield found.start(2), found[2], "gives" if found[1] == "table" else "asks"
    if text.facts.language not in ("json", "yaml"):  # a dump of a schema
        yield from ((found.start(1), found[1], "both") for found in _TABLE_FIELD.finditer(text.text))
    if text.path.endswith((".rb", ".exs")):
        yield from ((found.start(1), found[1], "gives") for found in _TABLE_SYMBOL.finditer(text.text))
    roles: dict[Role, re.Pattern[str]] = {"gives": _SCHEMA_CALL, "both": _MODEL_CALL, "asks": _QUERY_CALL}
    for call in text.calls:
        if call.string.isidentifier():
            callee = f"{call.receiver}.{call.name}"
            if role := next((role for role, form in roles.items() if form.fullmatch(callee)), None):
                yield call.start, call.string, role


def setting_sites(text: Text) -> Iterator[Site]:
    path, stem = text.path, text.path.rpartition("/")[2].partition(".")[0]
    if catalog_rank(path) is not None:
        return
    if (text.kind == Kind.CONFIG and _SETTING_FILE.search(path)) or _PHP_SETTINGS.search(path):
        yield from (Site(path, line, "setting", key, "gives", scope=stem) for line, key in file_keys(text))
    role: Role = "gives" if ENVIRONMENT_FILE.search(path) else "both"
    forms = (_SET_VARIABLE,) if role == "gives" else (_READ_VARIABLE, _PLACEHOLDER)
    named = [(found.start(1), found[1]) for form in forms for found in form.finditer(text.text)]
    named += [
        (call.start, call.string)
        for call in text.calls
        if _SETTING.fullmatch(call.string) and not _SETTINGS.isdisjoint(parts_of(f"{call.receiver} {call.name}"))
        if call.name != "new" and is_compound(call.string) and not _FILE_NAME.search(call.string)
    ]
    roles: dict[tuple[int, str], Role] = {
        (text.line_at(found.start()), found[1]): "asks" for found in _SPELLED.finditer(text.text)
    }
    roles.update({(text.line_at(at), name): role for at, name in named})
    for (line, name), role in roles.items():
        if name not in _STOCK_VARIABLES:
            yield Site(path, line, "setting", name, role)
