"""What must hold without the semantic extra. tests/semantic has the rest."""

import subprocess
import sys

FILES = {"pricing.py": "def apply_discount(price):\n    return price * 0.9\n"}


def test_semantic_search_without_its_models_gives_the_lexical_result_and_a_note(project):
    reply = project(FILES, semantic=True).retrieve(task="where is the discount applied")
    assert reply["chunks"][0]["path"] == "pricing.py"
    assert any(note.startswith("searched by words only: ") for note in reply["notes"])


def test_the_default_search_imports_nothing_of_it(project):
    served = project(FILES)
    code = (
        "import sys; from pathlib import Path; from homein.settings import Settings\n"
        "from homein_tools.toolbox import Toolbox\n"
        "tools = Toolbox(Settings(roots=(Path(sys.argv[1]),), home=Path(sys.argv[2]), encoding='estimate'))\n"
        "assert not tools.call('iterative_retrieve', {'task': 'discount'}).is_error; tools.close()\n"
        "assert not [name for name in sys.modules if name.startswith('homein.semantic')]"
    )
    subprocess.run([sys.executable, "-c", code, served.root, served.settings.home], check=True)
