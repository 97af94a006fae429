"""All that the release offered is still there. More is fine; released-surface.json is never made again."""

import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest
from click.testing import CliRunner
from mcp import Client, StdioServerParameters

import homein
from homein import Control, Engine, HomeinError, Request, Result, Settings
from homein_server.cli import main
from promises import surface

RELEASED = json.loads(Path(__file__).with_name("released-surface.json").read_text(encoding="utf-8"))
SERVE = ["-m", "homein_server", "serve"]


def lost(subject, now):
    """The released facts about a subject that no longer hold."""
    return [f"{name} {fact}" for name, facts in RELEASED[subject].items() for fact in facts if fact not in now[name]]


def variables_of(app, **more):
    return {"HOMEIN_ROOT": str(app.root), "HOMEIN_HOME": str(app.settings.home), **more}


@pytest.mark.anyio
async def test_a_client_gets_the_tools_the_prompt_the_report_and_structured_code(app):
    variables = variables_of(app, HOMEIN_STRUCTURED="1")
    async with Client(StdioServerParameters(command=sys.executable, args=SERVE, env=variables)) as client:
        offered = await surface.offered(client)
        reply = (await client.call_tool("iterative_retrieve", {"task": "apply_discount"})).structured_content
        prompt = await client.get_prompt("retrieve", {"task": "mend the till"})
        [resource] = (await client.list_resources()).resources
        report = await client.read_resource(resource.uri)
    assert lost("mcp", offered) == []
    assert any("def apply_discount" in chunk["text"] for chunk in reply["chunks"])
    assert "mend the till" in prompt.messages[0].content.text
    assert resource.uri == f"homein://sessions/{reply['session_id']}/report"
    assert "shop/pricing.py" in report.contents[0].text


def test_replies_and_views_keep_their_fields(app):
    assert lost("replies", surface.replies(app)) == []


def test_the_commands_keep_their_flags():
    assert lost("commands", surface.commands()) == []


def test_the_commands_keep_their_json_and_search_sends_code(app):
    assert lost("printed", surface.printed(app)) == []
    assert "def apply_discount" in surface.run(app, "search", "apply_discount")


def test_the_exported_names_are_there():
    assert [name for name in RELEASED["exports"] if name not in homein.__all__ or not hasattr(homein, name)] == []


@pytest.mark.parametrize("name", RELEASED["signatures"])
def test_released_parameters_keep_their_places_and_new_ones_are_optional(name):
    released, now = RELEASED["signatures"][name], surface.signature(name)
    assert now[: len(released)] == released
    assert [parameter for parameter in now[len(released) :] if "=" not in parameter] == []


def test_python_values_keep_their_fields(app):
    assert lost("python", surface.python_values(app)) == []


def test_a_plain_engine_fills_in_its_sentences_and_sends_code(app):
    with Engine(app.settings) as engine:
        results = surface.results(engine)
    searches = [result for result in results if result.round]
    sentences = {
        "advice": [result.advice for result in searches],
        "notes": [note for result in results for note in result.notes],
        "reasons": [file.reason for result in results for file in result.files],
        "gaps": [gap.detail for result in results for gap in result.gaps],
        "file gaps": [gap.detail for result in results for gaps in result.file_gaps.values() for gap in gaps],
        "skipped": [reason for result in results for reason in result.skipped.values()],
    }
    assert [name for name, texts in sentences.items() if not texts or not all(map(str.strip, texts))] == []
    assert any(companion.detail for result in results for companion in result.companions)
    assert all(isinstance(result, Result) for result in results)
    assert any("function refreshSession" in chunk.text for chunk in results[0].chunks)


def test_a_caller_s_own_cost_is_what_the_budget_counts(app):
    def cost(result, counter):
        parts = [result.advice, *result.notes, *(gap.detail for gap in result.gaps)]
        parts += [file.reason for file in result.files] + [chunk.text for chunk in result.chunks]
        return 50 + counter.count("\n".join(parts))

    with Engine(app.settings, cost) as engine:
        result = engine.retrieve(Request(task="each stage returns the wrong value", max_tokens=400))
    assert result.chunks
    assert result.budget.used == cost(result, app.tools.engine.counter()) <= 400


def test_next_can_be_passed_back_as_a_request(app):
    with Engine(app.settings) as engine:
        first = engine.retrieve(Request(task="checkExpiry", task_type="explain"))
        second = engine.retrieve(Request(**first.next))
        assert (second.session_id, len(engine.events(first.session_id))) == (first.session_id, 2)


def test_a_control_cancels_a_call_and_a_bad_call_raises_homein_error(app):
    def cancel():
        raise InterruptedError

    with Engine(app.settings) as engine:
        with pytest.raises(InterruptedError):
            engine.retrieve(Request(task="apply_discount"), Control(check_cancelled=cancel, patient=True))
        with pytest.raises(HomeinError):
            engine.retrieve(Request())


@pytest.mark.parametrize("variable", RELEASED["variables"])
def test_a_variable_sets_its_field(variable, monkeypatch):
    text, field, value = RELEASED["variables"][variable]
    assert getattr(Settings.from_env(), field) != value
    assert getattr(Settings.from_env({variable: text}), field) == value
    monkeypatch.setenv(variable, text)
    assert getattr(Settings.from_env(), field) == value


def test_variables_name_the_roots_and_the_home(tmp_path):
    roots = (tmp_path / "a", tmp_path / "b")
    settings = Settings.from_env({"HOMEIN_ROOT": os.pathsep.join(map(str, roots)), "HOMEIN_HOME": str(tmp_path)})
    assert (settings.roots, settings.cache_dir, settings.state_dir) == (roots, tmp_path / "cache", tmp_path / "state")
    assert Settings.from_env({"CLAUDE_PROJECT_DIR": str(tmp_path)}).roots == (tmp_path,)


def test_variables_set_up_http(app):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    variables = variables_of(
        app, HOMEIN_HTTP="1", HOMEIN_PORT=str(port), HOMEIN_TOKEN="s3cret", HOMEIN_ALLOW_HOST="a.test,b.test"
    )
    pipes = {"stdin": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, *SERVE], env=os.environ | variables, text=True, **pipes) as server:
        try:
            assert re.search(r"http://\S+/mcp", server.stderr.readline())[0] == f"http://127.0.0.1:{port}/mcp"
            with httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as http:
                token = {"Authorization": "Bearer s3cret"}
                assert http.post("/mcp").status_code == 401
                assert http.get("/health", headers=token | {"Host": "b.test"}).status_code == 200
                assert http.get("/health", headers=token | {"Host": "c.test"}).status_code == 421
        finally:
            server.terminate()


def test_a_variable_names_the_host(app):
    """Without a token that host is refused. The port is taken, so that the server ends even if it is not."""
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        variables = os.environ | variables_of(app, HOMEIN_HTTP="1", HOMEIN_HOST="0.0.0.0", HOMEIN_PORT=port)
        result = subprocess.run([sys.executable, *SERVE], env=variables, capture_output=True, text=True, timeout=60)
    assert (result.returncode, "0.0.0.0" in result.stderr) == (2, True)


def test_a_variable_names_the_vocabulary_s_mirror(app, tmp_path):
    mirror = (tmp_path / "no-such-mirror").as_uri()
    variables = variables_of(app, HOMEIN_VOCABULARY_URL=mirror)
    [option] = [each for each in main.commands["setup"].params if "--vocabulary-url" in each.opts]
    with CliRunner().isolation(env=variables), main.commands["setup"].make_context("setup", []) as context:
        assert context.params[option.name] == mirror


def test_a_variable_makes_the_log_verbose(app):
    script = (
        "import logging; from homein_server.cli import main; main(['stats'], standalone_mode=False); "
        "logging.getLogger('homein').debug('heard')"
    )
    variables = os.environ | variables_of(app, HOMEIN_VERBOSE="1")
    assert (
        "heard" in subprocess.run([sys.executable, "-c", script], env=variables, capture_output=True, text=True).stderr
    )
