"""Plain questions that a lookup answers, such as "who calls X?". Only a whole task of one such line counts."""

import re
from collections.abc import Sequence
from typing import NamedTuple

MAX_CHARACTERS = 240

_ANY = r"(.+?)"
_FEW = r"((?:\S+ ){0,3}?\S+?(?: in \S+\.\w+)?)"  # after "callers of", more words are a report and no question
_LIST = r"(?:(?:find|list|show|get|give|what are|where are|who are)(?: me)? )?(?:all |every )?(?:of )?(?:the )?"
_ANYWHERE = r"(?: from)?(?: anywhere| (?:in|across) (?:the|this) (?:project|repo(?:sitory)?|code ?base|code))?"
_MINE = (
    r"(?:(?:my|our|the|these) )?(?:(?:current|local|uncommitted|pending|working(?: tree)?) )*(?:changes?|diff|edits)"
)
_USED = r"(?:is )?(?:used|called|referenced)"
_USES = r"(?:callers?|usages?|uses|call ?sites|references|calls)"
_REACH = r"(?:reach|get to|lead to|end up (?:in|at|calling)|call)"
_WAY = r"(?:call )?(?:paths?|chains?|flow)"
_WHOLE = r"(?:(?:the|this) )?(?:project|repo(?:sitory)?|code ?base|code)"
_OVERVIEW = r"(?:(?:give|show)(?: me)? |I need )?(?:an? |the )?(?:quick |short |high.level )?(?:overview|tour)"
_CHANGE = r"(?:change|modify|rename|remove|delete|edit)"

# The lookup, the wording, and the lookup's target with the wording's names in it. The first that fits counts.
_FORMS = (
    ("changes", rf"(?:review|check|summari[sz]e|show(?: me)?|what are) {_MINE}", "working"),
    ("changes", rf"what (?:do|does|did|will|would|could) {_MINE} (?:break|affect|touch)", "working"),
    ("changes", r"what (?:did I change|have I changed|(?:has )?changed)", "working"),
    ("changes", rf"(?:what|which) tests (?:should I|do I need to|to) run(?: for {_MINE})?", "working"),
    ("changes", r"(?:review|what changed in) (?:the|my) (?:last|latest) commit", "HEAD"),
    ("changes", r"(?:review|what changed in) (?:commit )?((?:[0-9a-f]{7,40}|HEAD)[~^\d]*|\S+\.\.\S+)", "{0}"),
    ("usages", rf"(?:who|what|(?:what|which) \w+) (?:calls?|uses?|references?|invokes?) {_ANY}{_ANYWHERE}", "{0}"),
    ("usages", rf"(?:who|what|which \w+) (?:implements?|overrides?|extends?|subclass(?:es)?) {_FEW}", "{0}"),
    ("usages", rf"(?:{_LIST}(?:places )?where|is) (?:is |are )?{_ANY} {_USED}{_ANYWHERE}", "{0}"),
    ("usages", rf"{_LIST}{_USES} (?:of|to|for) {_FEW}{_ANYWHERE}", "{0}"),
    ("usages", rf"{_LIST}(?:implementations|overrides|subclasses) of {_FEW}", "{0}"),
    ("usages", rf"what (?:breaks|(?:will|would|could) break) (?:if|when) (?:I|we) {_CHANGE} {_ANY}", "{0}"),
    ("calls", rf"how (?:does|do|can|would) {_ANY} {_REACH} {_ANY}", "{0} -> {1}"),
    ("calls", rf"(?:does|can) {_ANY} (?:ever )?{_REACH} {_FEW}", "{0} -> {1}"),
    (
        "calls",
        rf"(?:trace |{_LIST}|what is the )(?:the )?{_WAY} (?:from|between) {_FEW} (?:to|and) {_FEW}",
        "{0} -> {1}",
    ),
    ("calls", rf"what (?:(?:else|functions|methods) )?does {_ANY} (?:call|invoke)", "{0}"),
    ("calls", rf"{_LIST}(?:call (?:tree|graph)|callees) (?:of|for|from) {_FEW}", "{0}"),
    ("calls", rf"how (?:is|does) {_ANY} (?:get )?(?:reached|called|invoked|triggered)", "-> {0}"),
    (
        "calls",
        rf"(?:which|what) (?:entry ?points?|routes?|endpoints?|commands?) (?:reach(?:es)?|leads? to) {_ANY}",
        "-> {0}",
    ),
    ("overview", rf"{_OVERVIEW}(?: of {_WHOLE})?|{_WHOLE} (?:overview|structure)", "."),
    ("overview", rf"{_OVERVIEW} of (?:the )?{_ANY}(?: (?:folder|directory|package|module))?", "{0}"),
    ("overview", rf"where (?:(?:do|should) I|to) (?:start|begin)(?: reading)?(?: (?:in|with) {_WHOLE})?", "."),
    (
        "overview",
        rf"how is {_WHOLE} (?:structured|organi[sz]ed|laid out)|what (?:is|does) {_WHOLE}(?: do| about)?",
        ".",
    ),
    ("overview", rf"(?:explain|describe) {_WHOLE}|what are the (?:main )?entry ?points(?: of {_WHOLE})?", "."),
    ("history", rf"(?:why|when) (?:was|were|did) {_ANY} (?:last )?(?:changed?|modified|added|introduced)", "{0}"),
    ("history", rf"(?:what|which) commits? (?:last )?(?:changed|touched|modified|introduced) {_ANY}", "{0}"),
    ("history", rf"{_LIST}(?:git |commit |change )?history (?:of|for) {_FEW}", "{0}"),
)
_PATTERNS = [(lookup, re.compile(rf"(?:please )?(?:{form})[\s?.!]*", re.I), target) for lookup, form, target in _FORMS]
_NOUN = r"(?:function|method|class|type|interface|constant|variable|macro)"
_NAME = re.compile(
    rf"(?:the )?(?:(?:signature|return type) of )?(?:{_NOUN} )?(\S+?)(?:\(\))?(?: {_NOUN})?(?: in (\S+\.\w+))?", re.I
)


class Question(NamedTuple):
    lookup: str
    targets: Sequence[str]  # none if it describes something and names nothing


def question_in(task: str) -> Question | None:
    if len(task) > MAX_CHARACTERS or "\n" in task:
        return None
    for lookup, pattern, target in _PATTERNS:
        if found := pattern.fullmatch(" ".join(task.split())):
            if pattern.groups == 1:  # it may list several
                names = [[_name(each)] for each in re.split(r",? and |,? or |, ", found[1])]
            else:
                names = [list(map(_name, found.groups()))]
            return Question(lookup, [target.format(*each) for each in names] if all(map(all, names)) else [])
    return None


def _name(words: str) -> str:
    """From "the `load()` function in conf.py" comes conf.py#load. Empty for a description."""
    found = _NAME.fullmatch(re.sub(r"[`'\"]", "", words))
    if not found:
        return ""
    return f"{found[2]}#{found[1]}" if found[2] else found[1]
