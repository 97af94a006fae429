"""Evaluate: what the task may still need, as facts from the code, each with where to look."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from os.path import lexists

from homein.index.terms import terms_of
from homein.loop.links import Links, Site, is_distinctive
from homein.loop.parcel import Parcel
from homein.loop.reading import nearest_path
from homein.loop.result import Term
from homein.loop.selection import Focus
from homein.ranking.task import Zone
from homein.sessions.session import Gap, GapKind
from homein.syntax import language_of
from homein.workspace import Kind

CRITICAL: dict[str, tuple[GapKind, ...]] = {
    "lookup": ("definition",),
    "bugfix": ("definition", "sibling", "generated"),
    "feature": ("terminology", "config", "sibling"),
    "explain": ("definition", "caller"),
}
MAX_GAPS = 5
MAX_PLACES = 8  # named in one gap
# A gap's weight says how surely the task needs it. From here up it is critical, if the task's type says so.
NEEDED = 1.0
MIN_WEIGHT = 0.25
SURE_FOCUS = 0.15
_CONFIG_SOURCE = re.compile(r"(?:^|[/_])(?:settings|config|configuration|conf|defaults|env|options)\b")
# A flag, a route, an event or an environment variable links code whatever the task calls it.
_ADDRESS = re.compile(r"--?[a-z].+|/.+|[a-z_]{3,}(?:[.:][a-z_]{4,})+|[A-Z\d]+(?:_[A-Z\d]+)+")
Weighed = tuple[float, Gap]


def gap_at(kind: GapKind, detail: str, site: Site, keyword: str = "") -> Gap:
    definition = site.definition
    whole = definition and definition.line == site.line and definition.kind != "section"
    target = f"{site.path}#{definition.qualified}" if definition and whole else str(site)
    if definition and whole and definition.end - definition.start > 80:
        target = str(site)  # its head, not all of it
    return Gap(kind, detail, path=site.path, line=site.line, keyword=keyword, target=target)


def _places(sites: Sequence[Site]) -> str:
    lines: dict[str, list[str]] = {}
    for site in sites[:MAX_PLACES]:
        lines.setdefault(site.path, []).append(str(site.line))
    extra = f" and {len(sites) - MAX_PLACES} more" if len(sites) > MAX_PLACES else ""
    return ", ".join(f"{path}:{','.join(numbers)}" for path, numbers in lines.items()) + extra


class GapFinder:
    """Looks around the focus of a reply. A gap is about something that the host does not have."""

    def __init__(self, links: Links, parcel: Parcel, task_type: str) -> None:
        self._links = links
        self._search = links.search
        self._snapshot = links.snapshot
        self._parcel = parcel
        self._task_type = task_type
        self._short = self._search.main.is_short

    def around(self, focus: Sequence[Focus], terms: Sequence[Term]) -> list[Gap]:
        """The few gaps that matter most, critical ones first."""
        found = [*self._named(), *self._terminology(terms), *self._missing_paths()]
        for at, item in enumerate(focus):
            nearness = min(1.0, 1.5 * item.value / max(focus[0].value, 1e-9))
            if self._short:  # around a guess, what the code uses says little
                nearness *= min(1.0, 0.5 + focus[0].value / SURE_FOCUS / 2)
            found += [(weight * nearness, gap) for weight, gap in self.of(item, first=at == 0)]
        return self.best(found, MAX_GAPS)

    def of(self, focus: Focus, *, first: bool) -> Iterator[Weighed]:
        yield from self._definitions(focus)
        yield from self._generated(focus)
        yield from self._broken_imports(focus)
        if self._links.kind(focus.path) == Kind.SOURCE:
            yield from self._siblings(focus)
            yield from self._strings(focus)
            if first:
                yield from self._caller(focus)
                yield from self._test(focus)

    def best(self, found: Sequence[Weighed], count: int) -> list[Gap]:
        gaps: dict[object, Gap] = {}
        marked = [
            (weight, replace(gap, critical=weight >= NEEDED and gap.kind in CRITICAL[self._task_type]))
            for weight, gap in found
        ]
        for weight, gap in sorted(marked, key=lambda item: (not item[1].critical, -item[0])):
            of_kind = sum(other.kind == gap.kind for other in gaps.values())
            if weight >= MIN_WEIGHT and (of_kind < 2 or (gap.critical and of_kind < 3)):
                gaps.setdefault((gap.path, gap.line) if gap.line else gap.detail, gap)
        return list(gaps.values())[:count]

    def _unread(self, site: Site) -> bool:
        return not self._parcel.has(site.path, site.line)

    def _likelihood(self, site: Site) -> float:
        """The ranker's own opinion of a place, on the scale of weights."""
        start, end = (site.definition.start, site.definition.end) if site.definition else (site.line, site.line)
        return min(0.6, 30 * self._search.value_at(site.path, start, min(end, start + 80)))

    def _named(self) -> Iterator[Weighed]:
        """Definitions that the title names, in likely files, and that were not sent."""
        evidence = self._search.main.evidence
        by_name: dict[str, list[Site]] = {}
        for named in evidence.named_definitions if evidence.paths else ():
            path, definition = named.path, named.definition
            meant = named.mention.zone == Zone.TITLE and named.mention.marked and named.mention.name == definition.name
            if meant and definition.kind == "function" and self._links.kind(path) == Kind.SOURCE:
                by_name.setdefault(definition.name, []).append(Site(path, definition.line, definition))
        for name, sites in by_name.items():
            site = max(sites, key=lambda site: self._search.probability.get(site.path, 0.0))
            if all(map(self._unread, sites)) and is_distinctive(name):
                yield (
                    1.2 if self._short else 0.6 + self._likelihood(site),
                    gap_at("definition", f"definition of {name} not read ({site})", site, name),
                )

    def _definitions(self, focus: Focus) -> Iterator[Weighed]:
        for reference, site in self._links.used_by(focus):
            definition = site.definition
            if definition and definition.kind != "variable" and self._unread(site):
                is_type = definition.kind in ("class", "type")
                weight = (
                    0.2 + self._likelihood(site) + self._links.overlap(reference.name) * (0.85 if self._short else 0.3)
                )
                weight += 0.15 * (
                    self._short and site.path != focus.path and (is_type or is_distinctive(reference.name))
                )
                if self._task_type == "explain" and not is_type and site.path != focus.path:
                    weight += 0.7  # the next hop
                elif self._task_type == "lookup":
                    weight = min(weight, 0.9)  # what was looked up is here; this is only what it uses
                definers = self._links.possible_definers(site, focus)
                where = f"{site}, one of {definers} files that define it" if definers > 1 else site
                detail = f"{'type' if is_type else 'definition of'} {reference.name} not read ({where})"
                yield weight, gap_at("type" if is_type else "definition", detail, site, reference.name)

    def _caller(self, focus: Focus) -> Iterator[Weighed]:
        sites = (
            self._links.callers(focus, (Kind.SOURCE,))
            if focus.definition and focus.definition.kind == "function"
            else []
        )
        if focus.definition and sites and all(map(self._unread, sites)):
            site = sites[0]
            where = f"{site.definition.name}, {site}" if site.definition else site
            weight = {"explain": 1.0, "bugfix": 0.7}.get(self._task_type, 0.3)
            yield (
                weight,
                gap_at(
                    "caller",
                    f"no caller of {focus.definition.name} read ({where})",
                    site,
                    site.definition.name if site.definition else "",
                ),
            )

    def _test(self, focus: Focus) -> Iterator[Weighed]:
        site = self._links.test_of(focus) if self._task_type in ("bugfix", "feature") else None
        if site and self._unread(site):
            name = f"{site.definition.name[:60]}, " if site.definition else ""
            yield 0.65, gap_at("test", f"test to imitate not read ({name}{site})", site)

    def _siblings(self, focus: Focus) -> Iterator[Weighed]:
        label = focus.definition.name if focus.definition else f"{focus.path}:{focus.start}"
        alike = [(site, same) for site, same in self._links.lookalikes(focus) if self._unread(site)]
        if alike:
            sites = [site for site, _ in sorted(alike, key=lambda item: -self._likelihood(item[0]))]
            what = "the same code" if all(same for _, same in alike) else "the same shape"
            weight = (1.1 if self._short else 0.75) + self._likelihood(sites[0])
            keyword = sites[0].definition.name if sites[0].definition else ""
            yield weight, gap_at("sibling", f"{what} as {label} at {_places(sites)}", sites[0], keyword)
        seen = {site for site, _ in alike}
        if others := [site for site in self._links.namesakes(focus) if self._unread(site) and site not in seen]:
            weight = 0.15 + 0.4 * (others[0].path in self._search.values) + self._likelihood(others[0])
            yield weight, gap_at("sibling", f"{label} is also defined at {_places(others)}", others[0], label)

    def _strings(self, focus: Focus) -> Iterator[Weighed]:
        for string in self._links.strings_of(focus)[: 4 if self._short else 2]:
            overlap = self._links.overlap(string)
            if not overlap and not (self._short and _ADDRESS.fullmatch(string)):
                continue
            found = self._links.occurrences(string, focus.path, (Kind.SOURCE, Kind.CONFIG))
            sites = list(filter(self._unread, found))
            settings = [
                site for site in sites if self._links.kind(site.path) == Kind.CONFIG or _CONFIG_SOURCE.search(site.path)
            ]
            weight = 0.45 + overlap * (0.6 if self._short else 0.2)
            if settings:
                yield weight + 0.25, gap_at("config", f"{string} is set at {_places(settings)}", settings[0], string)
            if sites := [site for site in sites if site not in settings]:
                is_hop = self._task_type == "explain" and bool(_ADDRESS.fullmatch(string))  # an event's listener
                gap = gap_at(
                    "caller" if is_hop else "sibling", f'"{string}" also stands at {_places(sites)}', sites[0], string
                )
                yield weight + self._likelihood(sites[0]), gap

    def _generated(self, focus: Focus) -> Iterator[Weighed]:
        if self._links.kind(focus.path) == Kind.GENERATED:
            sources = self._snapshot.sources_of(focus.path)
            if not sources:
                origin = focus.document.facts.origin
                yield (
                    0.9,
                    Gap(
                        "generated",
                        f"{focus.path} is generated{f' from {origin}' if origin else ''}: change its source",
                    ),
                )
            elif not {sources[0]} & {*self._parcel.paths, *(sent.path for sent in self._parcel.shelf.sent)}:
                detail = f"{focus.path} is generated: change {sources[0]}"
                yield 2.0, Gap("generated", detail, path=sources[0], line=1, target=sources[0])

    def _broken_imports(self, focus: Focus) -> Iterator[Weighed]:
        facts = focus.document.facts
        used = {reference.name for reference in facts.references_in(focus.start, focus.end)}
        for item, resolution in () if self._snapshot.pending else self._snapshot.imports_of(focus.path):
            where = f"{focus.path}:{item.line}"
            # A file that is ignored or skipped is not among those that imports resolve to.
            if resolution.missing and not any(lexists(self._snapshot.root / path) for path in resolution.missing):
                weight = 0.9 if self._short or used.intersection(item.names) else 0.3
                yield weight, Gap("broken_link", f"{where} imports {item.module}, which does not exist")
            elif (
                len(resolution.paths) == 1
                and not used.isdisjoint(item.names)
                and (other := self._snapshot.facts(resolution.paths[0]))
            ):
                for name in used.intersection(item.names):
                    terms = terms_of(name)
                    if terms and terms[0] not in other.vocabulary and not self._snapshot.count("defines", name):
                        yield (
                            0.9,
                            Gap("broken_link", f"{where} imports {name}, which {resolution.paths[0]} does not have"),
                        )

    def _missing_paths(self) -> Iterator[Weighed]:
        """Source paths that the title gives and the project lacks."""
        ranking = self._search.main
        known = {
            named.place
            for named in ranking.candidates.named_files
            if named.certainty >= 1 or "/" not in named.place.path
        }
        for place in () if self._snapshot.pending else ranking.task.places:
            if (
                place not in known
                and place.path in ranking.task.title
                and "/" in place.path
                and language_of(place.path)
                and not self._parcel.shelf.why_skipped(place.path)
            ):
                nearest = nearest_path(place.path, self._snapshot.files)
                detail = f"{place.path} does not exist" + (f"; the nearest path is {nearest}" if nearest else "")
                yield 0.9, Gap("broken_link", detail)

    def _terminology(self, terms: Sequence[Term]) -> Iterator[Weighed]:
        """The project has another word for one of the task's, and nothing that goes by it was sent."""
        for term in terms:
            sites = [
                Site(path, item.line, item)
                for name in term.examples
                for path, item in self._snapshot.definitions(name, 2)
            ]
            sites = [site for site in sites if self._search.allows(site.path)]
            if sites and all(map(self._unread, sites)):
                detail = f'"{term.word}" may be {term.examples[0]} here ({sites[0]})'
                yield 1.0 if self._short else 0.5, gap_at("terminology", detail, sites[0], term.examples[0])
