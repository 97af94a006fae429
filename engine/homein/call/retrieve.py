"""One call of `iterative_retrieve`: gather, pack, decide."""

from homein.call.decide import decide
from homein.call.follow import follow
from homein.call.gather import gather
from homein.call.state import Call, Outcome
from homein.reply.packer import pack
from homein.request import MIN_REPLY_TOKENS

# Kept for what follows from a search once it is packed: its gaps, its other files, and `next`.
CLOSING_TOKENS, CLOSING_SHARE = {"code": 240, "places": 90}, 0.25


def retrieve(call: Call) -> Outcome | None:
    """None if what is left of the budget holds nothing of use."""
    gathered = gather(call)
    reserved = min(CLOSING_TOKENS[call.show], int(CLOSING_SHARE * call.budget.cap)) if gathered.round else 0
    room = call.budget.room(gathered.fields, reserved)
    packed = pack(gathered.pages, gathered.tables, gathered.selection, call.files, call.sent, call.budget, room)
    if packed.passed_over and call.budget.cap < MIN_REPLY_TOKENS:
        return None
    if not gathered.round:
        follow(call, packed)
    return call.charged(decide(call, gathered, packed))
