import re
from pathlib import Path

import homein
from homein_tools.sentences import SENTENCES


def test_every_remark_that_the_engine_names_has_a_sentence():
    source = "".join(file.read_text(encoding="utf-8") for file in Path(homein.__file__).parent.rglob("*.py"))
    kinds = set(re.findall(r'Remark\(\s*"(\w+)"', source))
    assert (len(kinds) > 40, kinds - SENTENCES.keys()) == (True, set())
