from tools.samples import SHOP, functions, paths

TASK = "apply_discount takes too much off the total"


def test_files_get_scores_and_ranges_and_no_code(project):
    shop = project(SHOP)
    reply = shop.score(task=TASK, paths=["shop/mail.py", "shop/pricing.py"])
    best, other = reply["files"]
    assert (best["path"], other["band"]) == ("shop/pricing.py", "none")
    assert best["band"] in ("high", "medium")
    assert best["ranges"][0] == {"start_line": 8, "end_line": 11, "symbol": "apply_discount"}
    assert "coupon.percent" not in reply["text"]
    assert (reply["round"], reply["chunks"], reply["budget"]["used"]) == (0, [], shop.count(reply["text"]))
    assert shop.retrieve(session_id=reply["session_id"])["ranking"][0] == "shop/pricing.py"


def test_scoring_in_a_session_costs_budget_and_no_round_and_takes_verdicts(project):
    shop = project(SHOP)
    first = shop.retrieve(task=TASK)
    reply = shop.score(session_id=first["session_id"], paths="shop/*.py", irrelevant="shop/pricing.py")
    assert (reply["round"], reply["budget"]["used"]) == (1, first["budget"]["used"] + shop.count(reply["text"]))
    assert {file["path"]: file["score"] for file in reply["files"]}["shop/pricing.py"] == 0
    assert len(reply["files"]) == 5


def test_a_glob_gives_its_best_50_and_a_small_reply_its_best_few(project):
    shop = project(SHOP | {f"shop/a{at}.py": functions(1, f"step{at}") for at in range(70)})
    reply = shop.score(task=TASK, paths="shop/**")
    assert (len(reply["files"]), paths(reply)[0]) == (50, "shop/pricing.py")
    assert "the best 50 of 75 files" in reply["text"]
    small = shop.score(task=TASK, paths="shop/**", max_tokens=300)
    assert shop.count(small["text"]) <= 300
    assert paths(small) == paths(reply)[: len(small["files"])]
    assert "left out" in small["text"]


def test_missing_skipped_and_outside_paths_are_reported(project):
    reply = project(SHOP | {".env": "A=1\n"}).score(task=TASK, paths=["pricng.py", ".env", "../x.py", "README.md"])
    assert paths(reply) == ["README.md"]
    assert reply["skipped"] == [{"path": ".env", "reason": "secret"}]
    assert "the nearest path is shop/pricing.py" in reply["text"]
    assert "leads outside the root" in reply["text"]


def test_scoring_needs_paths_and_a_task(project):
    shop = project(SHOP)
    assert "needs `paths`" in shop.error("score_files", task=TASK)
    assert "`task` or `session_id`" in shop.error("score_files", paths="shop/")
    session = shop.retrieve(read="README.md")["session_id"]
    assert "Pass `task`" in shop.error("score_files", session_id=session, paths="shop/")
