"""What a reply has to say, as facts. `homein_tools.sentences` has the words."""

from collections.abc import Callable


class Remark:
    """A note, a reason, a gap's detail or a piece of advice: what kind of thing is said, and about what."""

    def __init__(self, kind: str, /, **facts: object) -> None:
        self.kind = kind
        self.facts = facts


Say = Callable[[Remark], str]
