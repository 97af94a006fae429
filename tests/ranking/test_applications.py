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


def layers(service):
    screen = "export function Panel{0}() {{\n  const voucher = useVoucher();\n  return voucher.expiry;\n}}\n"
    files = {f"src/components/Panel{at}.ts": screen.format(at) + f"// {'note ' * at}\n" for at in range(7)}
    return files | {"src/services/sweep.ts": service}


def test_the_best_file_of_another_layer_comes_before_the_fifth_of_one(project):
    files = layers("export function sweep() {\n  const voucher = loadVoucher();\n  return voucher.expiry;\n}\n")
    files["src/components/Zebra.ts"] = files["src/services/sweep.ts"].replace("sweep", "zebra")
    ranking = project(files).retrieve(task="the voucher expiry on the panel is wrong")["ranking"]
    assert (ranking.index("src/services/sweep.ts"), ranking.index("src/components/Zebra.ts")) == (4, 8)


def test_a_layer_that_hardly_matches_gets_no_such_place(project):
    files = layers("export function sweep() {\n  return 1; // never wrong\n}\n")
    ranking = project(files).retrieve(task="the voucher expiry on the panel is wrong")["ranking"]
    assert all("components" in path for path in ranking[:7])
