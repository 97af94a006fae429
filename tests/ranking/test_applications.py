"""Tasks in a user's words, on projects with several layers."""

import json

import pytest

WORDS = {"k17": "Your basket has gone stale, please pick a delivery slot again", "k18": "Thank you for waiting"}
SHOP = {
    "web/Banner.tsx": 'export function Banner({ t }) {\n  return <p>{t("notices.k17")}</p>;\n}\n',
    "web/Footer.tsx": 'export function Footer({ t }) {\n  return <p>{t("notices.k18")}</p>;\n}\n',
    "web/Clock.tsx": "export function Clock({ now }) {\n  return <time>{now}</time>;\n}\n",
    "web/locales/en.json": json.dumps({"notices": WORDS}, indent=2),
}


@pytest.mark.parametrize(
    "task",
    [
        'It keeps saying "Your basket has gone stale, please pick a delivery slot again" although I just did.',
        "Right after I log in, it tells me that my basket has gone stale and to pick a delivery slot. That is wrong.",
    ],
)
def test_words_on_screen_lead_to_the_code_that_has_only_their_key(project, task):
    reply = project(SHOP).retrieve(task=task, show="places")
    [row] = [row for row in reply["places"] if row["path"].endswith(".tsx")]
    assert (row["path"], row["reason"]) == ("web/Banner.tsx", 'shows the task\'s words as "notices.k17"')


def ranking_with(project, others):
    """Seven screens that match alike, and some other files."""
    screen = "export function show() {\n  const voucher = loadVoucher();\n  return voucher.expiry;\n}\n"
    files = {f"src/components/part{at}.ts": screen + f"// part {at}\n" for at in range(7)}
    files |= {
        path: text or screen + "// a longer note, which costs the file a little\n" for path, text in others.items()
    }
    return project(files).retrieve(task="the voucher expiry is wrong")["ranking"]


def test_the_best_file_of_another_layer_comes_before_the_fifth_of_one(project):
    ranking = ranking_with(project, {"src/services/sweep.ts": "", "src/widgets/sweep.ts": ""})
    assert (ranking.index("src/services/sweep.ts"), ranking.index("src/widgets/sweep.ts")) == (4, 8)


def test_a_layer_that_hardly_matches_gets_no_such_place(project):
    ranking = ranking_with(project, {"src/services/sweep.ts": "export const limit = 1; // of a voucher\n"})
    assert ranking.index("src/services/sweep.ts") == 7
