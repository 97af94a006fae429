"""Records by how much each right answer leads its rivals: `python tests/ranking/margins.py`.

Run it after a refit or a new case, and read what it prints: a margin that falls is ranking that got worse.
It writes nothing while a right answer does not come first.
"""

import json
import sys
import tempfile
from pathlib import Path

FILE = Path(__file__).with_name("margins.json")
# In log-odds, how far a lead may fall below its record. It must stay well under what the lightest signal adds.
SLACK = 0.02


def recorded():
    return json.loads(FILE.read_text(encoding="utf-8"))


def main():
    sys.path[0] = str(Path(__file__).parents[1])
    from ranking.cases import CASES, outcome_of, served
    from ranking.odds import shipped_model

    with tempfile.TemporaryDirectory() as folder, served(Path(folder).resolve()) as (_, rankers):
        outcomes = {case.name: outcome_of(case, rankers[case.project], shipped_model()) for case in CASES}
    if lost := [f"{name}: {each.over_runner_up:.2f}" for name, each in outcomes.items() if each.over_runner_up <= 0]:
        sys.exit("\n".join(["Nothing is written, because the right answer does not come first in:", *lost]))
    old = recorded()
    new = {name: {rival: round(lead, 3) for rival, lead in each.over_rivals.items()} for name, each in outcomes.items()}
    changes = [
        (lead - old[name][rival], name, rival)
        for name, leads in new.items()
        for rival, lead in leads.items()
        if rival in old.get(name, ())
    ]
    fallen = sorted(change for change in changes if change[0] < -SLACK)
    for change, name, rival in fallen:
        print(f"{change:+.2f} {name}, over {rival}")
    print(f"Of {len(changes)} margins, {len(fallen)} fell and {sum(change > SLACK for change, *_ in changes)} rose.")
    rows = (f" {json.dumps(name)}: {json.dumps(leads)}" for name, leads in new.items())
    FILE.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
