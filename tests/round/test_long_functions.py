import pytest

from tools.samples import lines_sent

BLOCKS = {
    "settle.py": (
        "def settle(ledger):\n",
        "    if ledger.has({0}):\n{1}    else:\n        ledger.skip(\n            {0},\n        )\n",
        "        ledger.post({0}, weigh_the_entry(ledger, carried, options, {1}))\n",
        "",
    ),
    "settle.js": (
        "function settle(ledger) {\n",
        "  if (ledger.has({0})) {{\n{1}  }} else {{\n    ledger.skip({0});\n  }}\n",
        "    ledger.post({0}, weighTheEntry(ledger, carried, options, {1}));\n",
        "}\n",
    ),
}


def source_of(path):
    """A function of forty blocks, and the lines on which an excerpt may end."""
    text, block, line, closer = BLOCKS[path]
    ends = {1}
    for number in range(40):
        text += block.format(number, "".join(line.format(number, at) for at in range(16)))
        ends.add(text.count("\n"))
    return (text + closer).replace("post(20, weigh", "post(20, walrus_rebate, weigh", 1), ends | {max(ends) + 1}


@pytest.mark.parametrize("path", BLOCKS)
@pytest.mark.parametrize("asks", ["task", "line", "page"])
def test_an_excerpt_ends_with_a_block_and_says_what_it_left_out(project, path, asks):
    source, ends = source_of(path)
    line = source.partition("walrus")[0].count("\n") + 1
    arguments = {
        "task": {"task": "the walrus rebate is wrong"},
        "line": {"read": f"{path}:{line}"},
        "page": {"read": f"{path}#settle", "max_tokens": 1_500},
    }
    reply = project({path: source}).retrieve(**arguments[asks])
    assert {chunk["end_line"] for chunk in reply["chunks"]} <= ends
    left_out = reply["chunks"][-1]["left_out"]
    lines = [*(at for _, at in lines_sent(reply)), *(at for start, end in left_out for at in range(start, end + 1))]
    assert sorted(lines) == list(range(1, source.count("\n") + 1))
    assert "… left out of this function: {}-{}".format(*left_out[0]) in reply["text"]


def test_a_whole_function_and_a_range_that_was_asked_for_say_nothing_of_it(project):
    served = project({"a.py": source_of("settle.py")[0], "b.py": "def pay():\n    return 1\n"})
    assert "left out" not in served.retrieve(read=["a.py:3-9", "b.py:2"])["text"]
