"""The other side of a shared string. The index names the few files that can hold it, and only those are read."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from homein.graph.strings.files import FORMS, Form, Sites
from homein.graph.strings.keys import ANY_KEY, catalog_rank
from homein.graph.strings.names import SCHEMA_WORDS
from homein.graph.strings.routing import parts_of_path, routing_in, telling
from homein.graph.strings.sites import Site, StringKind
from homein.graph.strings.urls import ANY
from homein.index.snapshot import Snapshot
from homein.index.terms import term_of, terms_of
from homein.workspace import Kind

MAX_FILES = 400  # that are read for one string
GLANCE_FILES = 12  # likewise, in `joined`
GLANCE_WORK = 60  # and for all its strings together
GLANCE_STRINGS = 24
_ORDER: dict[StringKind, int] = {"route": 0, "event": 1, "table": 2, "key": 3, "setting": 4}


class Join(NamedTuple):
    """A line that shares a string with some others."""

    path: str
    line: int
    string: str
    kind: StringKind
    files: int  # that hold the string in this way, the asking one too; an estimate if not all were read
    gives: bool  # the line is the catalog's, the handler's, the listener's or the schema's


class Shared(NamedTuple):
    sites: list[Site]
    read: Sequence[str] = ()
    unread: int = 0  # files that have the string's words


class Joins:
    """For one call and one thread."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.sites = Sites(snapshot)
        self._known: dict[tuple[Site, int], Shared] = {}
        self._own_clients: dict[str, bool] = {}

    def joined(self, path: str, start: int, end: int) -> list[Join]:
        strings = {(site.name, site.method, site.role): site for site in self.within(path, start, end, FORMS)}
        found: list[Join] = []
        read: set[str] = set()
        for site in sorted(strings.values(), key=lambda site: _ORDER[site.kind])[:GLANCE_STRINGS]:
            shared = self.across(site, GLANCE_FILES)
            others = [other for other in shared.sites if other.path != path]
            holding = len({other.path for other in others})
            files = 1 + holding + shared.unread * holding // max(1, len(shared.read))
            found += (
                Join(other.path, other.line, site.label, site.kind, files, other.role == "gives") for other in others
            )
            read.update(shared.read)
            if len(read) >= GLANCE_WORK:
                break
        return list(dict.fromkeys(found))

    def within(self, path: str, start: int, end: int, forms: Iterable[Form]) -> list[Site]:
        """A route has its whole path."""
        found = []
        for form in forms:
            sites = self.sites.of(path, form).within(start, end)
            if form == "route" and sites:
                sites = [site for site in routing_in(self.sites).by_path.get(path, ()) if start <= site.line <= end]
            found += sites
        return found

    def across(self, site: Site, limit: int = MAX_FILES) -> Shared:
        """The sites on the other side of one."""
        key = (site._replace(line=0, end=0), limit)
        if key not in self._known:
            if site.kind == "route":
                shared = Shared(self._routes(site)) if site.role == "asks" else self._clients(site, limit)
            elif site.kind == "key":
                shared = self._entries(site, limit) if site.role == "asks" else self._askers(site, limit)
            else:
                shared = self._namesakes(site, limit)
            self._known[key] = shared
        return self._known[key]

    def _holding(
        self, form: Form, string: str, limit: int, *, hints: Iterable[str] = (), among: Sequence[str] = ()
    ) -> tuple[list[str], int]:
        """The files with all the words of a string and one of the hints, source first, and how many more have them."""
        groups, hinted = [[term] for term in set(terms_of(string))], [term_of(word) for word in hints]
        paths = self.snapshot.holding_each([*groups, hinted], among=among) if groups else []
        paths = [path for path in paths if self.sites.may_have(path, form)]
        paths.sort(key=lambda path: self.snapshot.files[path].kind in (Kind.TEST, Kind.EXAMPLE))
        return paths[:limit], max(0, len(paths) - limit)

    def _routes(self, url: Site) -> list[Site]:
        routes = routing_in(self.sites).meant_by(url)
        is_relative = url.name[0] != ANY and url.path.endswith(("js", "jsx", "ts", "tsx", "vue", "svelte", "html"))
        return routes if routes and (is_relative or not url.path or self._is_own_client(url.path)) else []

    def _is_own_client(self, path: str) -> bool:
        """A file most of whose URLs have no route here talks to another service, and the rest fit by chance."""
        if path not in self._own_clients:
            urls = {url.name: url for url in self.sites.of(path, "url").all}.values()
            routing = routing_in(self.sites)
            self._own_clients[path] = 2 * sum(bool(routing.meant_by(url)) for url in urls) > len(urls)
        return self._own_clients[path]

    def _clients(self, route: Site, limit: int) -> Shared:
        parts = telling(parts_of_path(route.name))[-2:]
        paths, unread = self._holding("url", " ".join(parts), limit)
        urls = (url for path in paths for url in self.sites.of(path, "url").all if parts[-1] in url.name)
        return Shared([url for url in urls if route in self.across(url).sites], paths, unread)

    @cached_property
    def _catalogs(self) -> list[str]:
        """Those of the main language, or the first few if that has none."""
        ranks = {path: rank for path in self.snapshot.files if (rank := catalog_rank(path)) is not None}
        main: dict[str, int] = {}
        for path, rank in ranks.items():
            suffix = path.rpartition(".")[2]
            main[suffix] = min(rank, main.get(suffix, rank))
        return [path for path, rank in ranks.items() if rank == main[path.rpartition(".")[2]]]

    def _entries(self, asker: Site, limit: int) -> Shared:
        """A key may begin with the name of its catalog. Without that, it must be in catalogs of only one name."""
        if not self._catalogs:
            return Shared([])
        head, _, rest = asker.name.partition(".")
        named = [path for path in self._catalogs if path.rpartition("/")[2].startswith(f"{head}.")]
        if found := [site for path in named[:limit] for site in self._keyed(path, rest)]:
            return Shared(found, named[:limit])
        paths, unread = self._holding("key", asker.name, limit, among=self._catalogs)
        found = [site for path in paths for site in self._keyed(path, asker.name)]
        return Shared(found if len({site.scope for site in found}) == 1 or not asker.path else [], paths, unread)

    def _keyed(self, path: str, key: str) -> list[Site]:
        sites = self.sites.of(path, "key")
        if key.endswith(ANY_KEY):
            return [site for site in sites.all if site.name.rpartition(".")[0] + ANY_KEY == key]
        return sites.named.get(key, [])

    def _askers(self, entry: Site, limit: int) -> Shared:
        """An entry of any language is asked for where its key is."""
        whole, section = f"{entry.scope}.{entry.name}", entry.name.rpartition(".")[0]
        names = [whole, entry.name, *([f"{entry.scope}.{section}{ANY_KEY}", section + ANY_KEY] if section else [])]
        code: dict[str, None] = {}
        for name in names if limit == MAX_FILES else names[:2]:
            code |= dict.fromkeys(path for path in self._holding("key", name, 10_000)[0] if catalog_rank(path) is None)
        paths = list(code)[:limit]
        found = [
            asker
            for path in paths
            for name in names
            for asker in self.sites.of(path, "key").named.get(name, ())
            if name.startswith(f"{entry.scope}.") or self.across(asker).sites
        ]
        return Shared(found, paths, len(code) - len(paths))

    def _namesakes(self, site: Site, limit: int) -> Shared:
        hints = SCHEMA_WORDS if site.kind == "table" and site.role == "asks" else ()
        paths, unread = self._holding(site.kind, site.name, limit, hints=hints)
        found = [other for other in self._named(site, paths) if other.answers(site)]
        if site.kind == "setting" and site.role != "gives" and "." in site.name:  # in the file of its first part
            head, _, rest = site.name.partition(".")
            files = self.snapshot.layout.by_stem.get(head, [])[:limit]
            found += (other for other in self._named(site._replace(name=rest), files) if other.scope == head)
        return Shared(found, paths, unread)

    def _named(self, site: Site, paths: Iterable[str]) -> Iterator[Site]:
        for path in paths:
            named = self.sites.of(path, site.kind).named
            yield from named.get(site.name, ())
            yield from named.get(f"{site.scope}.{site.name}", ()) if site.scope else ()
