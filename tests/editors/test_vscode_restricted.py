import pytest

from tests.editors.support import eventually
from tests.editors.vscode import open_vscode, write_settings

pytestmark = pytest.mark.editor


def test_a_file_in_an_untrusted_folder_gets_predictions_from_the_bundled_server(tmp_path):
    write_settings(tmp_path / "notes/.vscode/settings.json", {"foreword.serverPath": "/bin/false"})
    with open_vscode(tmp_path, trusted=False) as code:
        code.wait_until_ready()
        code.page.locator(".statusbar").get_by_text("Restricted Mode").wait_for()
        code.page.locator(".editor-instance .view-lines").click()
        code.type("Los ")
        eventually(code.ghost, lambda ghost: ghost.startswith("Angeles"))
        code.press("Tab", "Control+S")
        saved = eventually((code.notes / "first.md").read_text)
    assert saved.startswith("Los Angeles")
