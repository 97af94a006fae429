"""A file that is made of other files gives way to them, and a real source never does."""

import random
import re

import pytest

TOPICS = ("invoice", "parcel", "voucher", "refund")
TASK = "the parcel is weighed wrongly"
STEPS = ("weigh", "label", "audit", "merge")


def function(topic, step, typed=""):
    chance = random.Random(topic + step)
    names = ["".join(chance.choices("bcdfgklmnprstvz", k=6)) for _ in range(18)]
    body = "".join(f"  const {a} = {topic}.{b}({c});\n" for a, b, c in zip(*[iter(names)] * 3, strict=True))
    return f"// Will {step} one {topic}.\nexport function {step}_{topic}({topic}{typed}) {{\n{body}}}\n"


def module(topic, typed=""):
    return "".join(function(topic, step, typed) for step in STEPS)


def built(text):
    """Without comments, and with another layout and other declarations."""
    return re.sub(r"//.*\n|export ", "", text).replace("const", "\t\tvar").replace(";\n", ";\n\n")


SOURCES = {f"src/{topic}.js": module(topic) for topic in TOPICS}
TYPED = {f"src/{topic}.ts": module(topic, ": Amount") for topic in TOPICS}
BUNDLE = "".join(SOURCES.values())
OLDER = module("parcel").replace("audit_parcel", "check_parcel")


def ranked(reply):
    return {file["path"]: file for file in reply["files"]}


@pytest.mark.parametrize(
    ("sources", "path", "text"),
    [
        (SOURCES, "shop.js", BUNDLE),
        (SOURCES, "web/shop.js", f"(function () {{\n{built(BUNDLE)}}})();\n"),
        (SOURCES, "bundle/shop.js", built(BUNDLE) + module("foreign") + module("borrowed") + module("alien")),
        (TYPED, "shop.js", built(BUNDLE)),
        (TYPED, "src/parcel.js", built(module("parcel"))),
        (SOURCES, "lib/parcel.js", built(module("parcel"))),
        ({"modules/parcel.js": module("parcel")}, "cjs/parcel.js", built(module("parcel"))),
        ({"src/post/parcel.js": module("parcel")}, "post/parcel.js", built(module("parcel"))),
        (SOURCES, "vendor/shop/box.js", OLDER),
        (SOURCES, "src/parcel_old.js", OLDER),
        (SOURCES, "backup/src/parcel.js", OLDER),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_copy_is_named_and_its_source_ranks(project, sources, path, text):
    served, source = project({**sources, path: text}), next(path for path in sources if "parcel" in path)
    for arguments in ({"task": TASK}, {"task": "weigh_parcel"}):
        reply = served.retrieve(**arguments)
        assert (reply["files"][0]["path"], reply["files"][0]["copies"]) == (source, [path])
        assert path not in ranked(reply)
    assert [chunk["path"] for chunk in served.retrieve(read=["weigh_parcel"])["chunks"]] == [source]


def test_a_bundle_of_bundles_gives_way_to_the_first_sources(project):
    more = {f"src/{topic}.js": module(topic) for topic in ("coupon", "ledger")}
    served = project({**SOURCES, **more, "shop.js": BUNDLE, "all.js": BUNDLE + "".join(more.values())})
    files = ranked(served.retrieve(task=TASK))
    assert files["src/parcel.js"]["copies"] == ["all.js", "shop.js"]
    assert not {"all.js", "shop.js"} & set(files)


def test_a_bundle_of_many_small_modules_is_known_by_those_that_are_large_enough(project):
    steps = [first + second for first in "bcdfg" for second in ("ab", "ec", "id", "of")]
    modules = {f"modules/{step}.js": function("parcel", step) for step in steps}
    wrapping = "".join(f"register(() => {{{function('glue', step).split('{', 1)[1]});\n" for step in steps)
    reply = project({**modules, "shop.js": "".join(modules.values()) + wrapping}).retrieve(task="bab_parcel")
    assert ranked(reply)["modules/bab.js"]["copies"] == ["shop.js"]


def test_uses_in_sources_do_not_lead_into_a_single_header(project):
    def body(topic, step):
        return function(topic, step).split("{", 1)[1].replace("const", "auto")

    parts = {
        "parts/scale.h": "struct Scale {\n  struct Pan {\n    static int tare();\n  };\n  void weigh();\n};\n",
        "parts/scale.cpp": '#include "scale.h"\nint Scale::Pan::tare() {' + body("pan", "tare")
        + "void Scale::weigh() {\n  Pan::tare();" + body("scale", "weigh"),
        "parts/till.cpp": '#include "scale.h"\nvoid ring(Scale& scale) {\n  scale.weigh();' + body("till", "ring"),
    }  # fmt: skip
    parts = {
        path: re.sub(r"(?s)(struct|int|void) .*", r"namespace shop {\n\g<0>}\n", text) for path, text in parts.items()
    }
    served = project({**parts, "all.h": re.sub("#include.*", "", "".join(parts.values()))})
    uses = served.retrieve(usages=["tare"])["usages"]
    assert [row["path"] for row in uses if row["kind"] == "call"] == ["parts/scale.cpp"]
    assert "all.h" not in served.retrieve(calls=["parts/till.cpp#ring"])["text"]


def test_a_bundle_is_named_once(project):
    reply = project({**SOURCES, "shop.js": BUNDLE}).retrieve(
        task="weigh an invoice, a parcel, a voucher", show="places"
    )
    assert sum(file["copies"] == ["shop.js"] for file in reply["files"]) > 1
    assert reply["text"].count("shop.js") == 1


def test_a_quoted_message_leads_to_the_source_alone(project):
    failing = module("parcel") + 'function refuse() { throw new Error("scales are not level"); }\n'
    served = project({**SOURCES, "src/parcel.js": failing, "shop.js": BUNDLE.replace(module("parcel"), failing)})
    assert list(ranked(served.retrieve(task='fix "scales are not level"'))) == ["src/parcel.js"]


def test_a_source_that_missed_the_shortlist_takes_the_place_of_its_copy(project, monkeypatch):
    monkeypatch.setattr("homein.ranking.signals.shortlist.Shortlist.gather", lambda *_: {"shop.js"})
    assert project({**SOURCES, "shop.js": BUNDLE}).retrieve(task=TASK)["files"][0]["path"] == "src/parcel.js"


@pytest.mark.parametrize("arguments", [{"task": f"{TASK} in web/shop.js"}, {"task": TASK, "patterns": ["web/**"]}])
def test_a_copy_that_is_asked_for_is_sent_and_says_what_it_is(project, arguments):
    reply = project({**SOURCES, "web/shop.js": BUNDLE}).retrieve(**arguments)
    assert re.search(r"a copy of src/\w+\.js, src/\w+\.js and 2 more", ranked(reply)["web/shop.js"]["reason"])


def test_a_name_that_only_a_bundle_defines_is_found_there(project):
    served = project({**SOURCES, "shop.js": BUNDLE + function("parcel", "stamp")})
    assert served.retrieve(task="stamp_parcel")["files"][0]["path"] == "shop.js"


def test_a_stack_trace_through_a_bundle_leads_to_the_source(project):
    report = "It worked before the upgrade, and now it fails each time. " * 12
    task = f"{TASK}\n\n{report}\nTypeError: no scales\n    at weigh_parcel (web/shop.js:40:3)\n"
    files = ranked(project({**SOURCES, "web/shop.js": BUNDLE}).retrieve(task=task))
    assert "src/parcel.js" in files
    assert "web/shop.js" not in files


def is_copy(served, path):
    return "a copy of" in served.score(task=TASK, paths=[path])["files"][0]["reason"]


@pytest.mark.parametrize(
    "files",
    [
        {"src/all.js": BUNDLE, **{f"src/{topic}.js": function(topic, "weigh") for topic in TOPICS}},
        {f"drivers/{name}/parcel.js": OLDER + function(name, "open") for name in ("mysql", "redis", "backup")},
        {"src/parcel.js": module("parcel"), "src/aio/parcel.js": module("parcel").replace("= ", "= await ")},
        {"web/lib/parcel.js": OLDER, "api/src/parcel.js": module("parcel")},
        {"src/parcel.js": module("parcel"), "lib/parcel.js": module("invoice") + function("parcel", "weigh")},
        {"db/schema.js": BUNDLE, **{f"db/migrations/{topic}.js": module(topic) for topic in TOPICS}},
        {"src/parcel.js": module("parcel"), "src/parcel.d.ts": module("parcel")},
        {
            "src/Row.js": f"function Row() {{\n{built(module('parcel') + module('refund'))}}}\n",
            "src/OldRow.js": f"function OldRow() {{\n{built(module('parcel'))}}}\n",
            "src/Badge.js": f"function Badge() {{\n{built(module('refund'))}}}\n",
        },
    ],
    ids=["borrowed from", "drivers", "async", "two apps", "namesakes", "migrations", "typings", "pasted"],
)
def test_real_sources_are_no_copies(project, files):
    served = project(files)
    assert not [path for path in files if is_copy(served, path)]


def edit(served, path):
    for number in range(3):
        served.write(path, (served.root / path).read_text() + f"step({number});\n")
        served.commit()


def test_a_file_that_is_edited_by_itself_is_a_source(project):
    served = project({**SOURCES, "shop.js": BUNDLE})
    served.commit()
    assert is_copy(served, "shop.js")
    edit(served, "shop.js")
    assert not is_copy(served, "shop.js")


def test_history_tells_a_folder_that_was_left_behind_from_a_sibling(project):
    served = project({"shop/parcel.js": module("parcel"), "tools/shop/parcel.js": OLDER, "till/parcel.js": OLDER})
    served.commit()
    assert not is_copy(served, "tools/shop/parcel.js")
    edit(served, "shop/parcel.js")
    assert is_copy(served, "tools/shop/parcel.js")
    assert not is_copy(served, "till/parcel.js")
