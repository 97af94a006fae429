"""The entry that `homein install HOST --allow` writes, in each host."""

import re
from contextlib import closing

from homein.request import MAX_REPLY_TOKENS
from homein.settings import Settings
from homein_tools.specs import TOOLS
from homein_tools.toolbox import Toolbox
from tests.hosts.launch import HOSTS
from tests.hosts.model import Call, serving

TASK = "find_coupon refuses a coupon on the day that it expires"
CALLS = ({"task": TASK}, {"read": ["terms.txt:1-400"], "max_tokens": MAX_REPLY_TOKENS})
# Long words make the most characters of a reply's tokens.
_TERM = "The customer understands that additional requirements concerning international delivery remain effective"
TERMS = [f"{_TERM} in region {number}." for number in range(400)]
LONG_REPLY_CHARACTERS = 34_000


def assert_tools_offered(request):
    missing = [spec.name for spec in TOOLS if not request.tool(spec.name)]
    assert not missing, f"the first request lacks {missing}; it offers {request.tools}"


def check_entry(host, sandbox):
    (sandbox.project / "terms.txt").write_text("\n".join(TERMS) + "\n")
    sandbox.run(sandbox.homein, "install", host, "--allow")

    def script(request):
        tool, done = request.tool("iterative_retrieve"), len(request.results)
        return Call(tool, CALLS[done]) if tool and done < len(CALLS) else "Done."

    with serving(script) as (address, requests):
        HOSTS[host](sandbox, address, TASK)

    assert_tools_offered(requests[0])
    assert len(requests[-1].results) == len(CALLS), f"only these replies came: {requests[-1].results}"
    short, long = requests[-1].results
    assert _search_reply(sandbox) in short, f"the search's reply came as: {short}"
    # Where the server ends the page depends on the tokens of the session's id, so its heading has to say.
    page = re.search(r"\[1\] terms.txt:1-(\d+)\n(.*)\n\nnext: ", long, re.DOTALL)
    assert page and page[2] == "\n".join(f"{at} {line}" for at, line in enumerate(TERMS[: int(page[1])], 1)), (
        f"the long reply came as {len(long)} characters: {long[:300]} … {long[-300:]}"
    )
    assert len(page[2]) > LONG_REPLY_CHARACTERS, f"the long reply has only {len(page[2])} characters"


def _search_reply(sandbox):
    """What the server answers, less the heading with the session's id."""
    settings = Settings(roots=(sandbox.project,), home=sandbox.home / "expected", show="places")
    with closing(Toolbox(settings)) as toolbox:
        return toolbox.call("iterative_retrieve", CALLS[0]).text.partition("\n")[2]
