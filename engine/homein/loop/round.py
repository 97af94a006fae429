"""What a search puts into a reply: its code first, and then what follows from the code that was chosen."""

from dataclasses import replace

from homein.loop import context, verdict
from homein.loop.gaps import GapFinder
from homein.loop.links import Links
from homein.loop.parcel import Parcel
from homein.loop.result import Companion, Result
from homein.loop.search import Search
from homein.loop.selection import Selector
from homein.sessions.session import Gap, Question, ScoredFile, Session, Status

FOCUS = 3
LIST_LENGTH = 30
TRACED_CANDIDATES = 20
MAX_SESSION_FILES = 60


class Round:
    """Evaluates a search. With `is_new` it spends a round; without, it is the next page of the last one."""

    def __init__(self, search: Search, session: Session, parcel: Parcel, *, is_new: bool) -> None:
        self._search = search
        self._notes = list(search.notes)
        self._files: list[ScoredFile] = []
        self._companions: list[Companion] = []
        self._terms = context.project_terms(search) if is_new and not search.wording.suggested else []
        self._is_new = is_new
        self.status: Status | None = None
        self.has_more, self._mass = False, session.mass
        gaps = [gap for gap in session.gaps if gap.kind != "question"]
        if verdict.is_credible(search):
            gaps = self._evaluate(session, parcel)
        else:
            self._give_up()
        self.session = self._advanced(session, gaps)

    def _evaluate(self, session: Session, parcel: Parcel) -> list[Gap]:
        search = self._search
        selector = Selector(search, parcel)
        selector.fill(first_round=not session.round, paging=not self._is_new)
        self.has_more, self._mass = selector.has_more, round(selector.mass, 3)
        focus = selector.focus(FOCUS)
        links = Links(search, parcel.shelf)
        gaps = GapFinder(links, parcel, session.task_type).around(focus, self._terms)
        if session.task_type == "bugfix" and search.main.is_short and not session.round and not search.main.task.symbol:
            for gap in gaps:  # the rest of a bug's checklist
                if gap.kind in ("caller", "test"):
                    selector.take_if_small(gap.path, gap.line)
        self._files = context.kept_files(search, session, selector.paths, focus, gaps)
        if search.wording.suggested or not self._is_new:  # the host has the others from an earlier reply
            listed = {file.path for file in session.files}
            self._files = [file for file in self._files if file.path in parcel.paths or file.path not in listed]
        if not session.round:
            self._companions = context.companions(links, focus, session.task_type)
            if session.task_type == "feature":
                self._notes += context.existing_feature(links, focus)
        if rivals := verdict.rival_definitions(search):
            self.status = "ambiguous"
            self._notes.append(f"Which {search.pins[0].keyword} is meant: {' or '.join(rivals)}?")
        self._notes += [note for note in search.notes if note not in self._notes]
        return gaps

    def _give_up(self) -> None:
        search = self._search
        self.status = "not_found"
        count = len(search.snapshot.files if search.scope.among is None else search.scope.among)
        asked = " ".join([search.main.task.title, *search.wording.questions])
        self._notes += [*search.notes, f'searched the text, paths and names of {count:,} files for "{asked[:100]}"']
        if queries := verdict.rewritten_queries(search):
            self._notes.append("try: " + "; ".join(f'"{query}"' for query in queries))

    def _advanced(self, session: Session, gaps: list[Gap]) -> Session:
        search = self._search
        files = {file.path: file for file in session.files}
        files |= {
            file.path: file for file in self._files if file.path not in files or file.score > files[file.path].score
        }
        session = replace(
            session,
            gaps=gaps,
            mass=self._mass,
            files=sorted(files.values(), key=lambda file: -file.score)[:MAX_SESSION_FILES],
        )
        if not self._is_new:
            return session
        lists = [list(ranking.probability)[:LIST_LENGTH] for ranking in search.rankings]
        # A task that is one name needs its definition, and nothing else.
        defined = {
            pin.path for pin in search.pins if pin.is_definition and search.task.task.symbol.endswith(pin.keyword)
        }
        likely = dict.fromkeys(sorted(defined), 1 / len(defined)) if defined else search.probability
        return replace(
            session,
            round=session.round + 1,
            wordings=[*session.wordings, search.wording],
            lists=[*session.lists, *(paths for paths in lists if paths not in session.lists)],
            probabilities={path: round(value, 5) for path, value in list(likely.items())[:LIST_LENGTH]},
            credibility=1.0 if defined else round(max(search.main.credibility, search.task.credibility), 4),
            traits=search.task.traits.round(3).tolist(),
        )

    def fill(self, result: Result) -> Result:
        snapshot = self._search.snapshot
        notes = [*result.notes, *dict.fromkeys(self._notes)]
        if snapshot.pending:
            notes.append(f"still indexing: {len(snapshot.pending):,} files are only skimmed for the task's words")
        skipped = (
            {**context.skipped_files(self._search), **result.skipped}
            if not self._search.wording.suggested
            else result.skipped
        )
        return replace(
            result, files=self._files, terms=self._terms, companions=self._companions, notes=notes, skipped=skipped
        )

    def with_questions(self, session: Session) -> Session:
        """Marks each question as covered by a chunk that was sent, or as an open gap."""
        questions = {question.text: question for question in session.questions}
        for text in self._search.questions:
            questions[text] = Question(text, self._answer(text, session))
        gaps = [
            Gap("question", f"open: {item.text[:120]}", critical=True)
            for item in questions.values()
            if not item.covered_by
        ]
        others = [gap for gap in session.gaps if gap.kind != "question"]
        return replace(session, questions=list(questions.values()), gaps=[*gaps, *others])

    def _answer(self, question: str, session: Session) -> int:
        ranking = self._search.questions[question]
        lead = self._search.answer_to(ranking)
        facts = self._search.snapshot.facts(lead.path) if lead else None
        if not lead or not facts:
            return 0
        chunk = facts.chunk(lead.chunk)
        holding = (sent for sent in reversed(session.sent) if sent.path == lead.path)
        return next(
            (sent.number for sent in holding if sent.start_line <= chunk.end and chunk.start <= sent.end_line), 0
        )

    def trace(self) -> dict[str, object]:
        search = self._search
        return {
            "searches": [
                {
                    "query": ranking.task.title[:200],
                    "terms": [
                        word
                        for word, weight in zip(ranking.query.words, ranking.query.view("all"), strict=True)
                        if weight
                    ][:40],
                    "rewritten": {item.word: item.others for item in ranking.query.rewordings},
                    "hits": ranking.hits,
                    "best": max((file.score for file in self._files if file.path in ranking.probability), default=0.0),
                    "credibility": round(ranking.credibility, 3),
                    **ranking.stages,
                }
                for ranking in search.rankings
            ],
            "candidates": [
                {"path": path, "probability": round(value, 4), "signals": ranking.explained(path)}
                for path, value in list(search.probability.items())[:TRACED_CANDIDATES]
                if (ranking := search.ranking_for(path))
            ],
        }
