"""How each host runs headless against the mock. Beyond that, it gets only the user's trust in the project."""

import json

KEY = "not-a-real-key"


def claude(sandbox, *words, **variables):
    quiet = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1"}
    return sandbox.host("claude", *words, **quiet, **variables)


def claude_code(sandbox, address, prompt, *flags):
    sandbox.configure(".claude.json", projects={str(sandbox.project): {"hasTrustDialogAccepted": True}})
    return claude(sandbox, "-p", prompt, *flags, ANTHROPIC_BASE_URL=address, ANTHROPIC_API_KEY=KEY)


def codex(sandbox, address, prompt):
    (sandbox.home / ".codex").mkdir(exist_ok=True)
    (sandbox.home / ".codex" / "config.toml").write_text(f"""
        model_provider = "mock"
        [model_providers.mock]
        name = "mock"
        base_url = "{address}/v1"
        env_key = "MOCK_KEY"
        wire_api = "responses"
        [projects.{json.dumps(str(sandbox.project))}]
        trust_level = "trusted"
    """)
    return sandbox.host("codex", "exec", prompt, MOCK_KEY=KEY)


def gemini(sandbox, address, prompt):
    sandbox.configure(".gemini/trustedFolders.json", **{str(sandbox.project): "TRUST_FOLDER"})
    sandbox.configure(
        ".gemini/settings.json",
        security={"auth": {"selectedType": "gemini-api-key"}},
        privacy={"usageStatisticsEnabled": False},
    )
    # Without a model's name, it first asks another model to pick one.
    return sandbox.host("gemini", "--model", "flash", "-p", prompt, GOOGLE_GEMINI_BASE_URL=address, GEMINI_API_KEY=KEY)


def opencode(sandbox, address, prompt):
    provider = {"anthropic": {"options": {"baseURL": f"{address}/v1", "apiKey": KEY}}}
    sandbox.configure(".config/opencode/opencode.json", provider=provider, autoupdate=False)
    return sandbox.host("opencode", "run", "--title", "Coupons", prompt, OPENCODE_DISABLE_MODELS_FETCH="1")


# By the names that `homein install` takes.
HOSTS = {"claude-code": claude_code, "codex": codex, "gemini": gemini, "opencode": opencode}
