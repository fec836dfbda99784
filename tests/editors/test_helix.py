import pytest

from tests.editors.support import documented, eventually

pytestmark = pytest.mark.editor


@pytest.mark.parametrize(
    "name",
    ["a.md", "a.txt", "COMMIT_EDITMSG", "a.tex", "a.typ", "a.rst", "a.org", "a.adoc", "a.eml"],
)
def test_only_a_word_chosen_from_the_list_goes_in(terminal, name):
    languages, config = documented("docs/editors.md", "Helix", "toml")
    terminal.write(".config/helix/languages.toml", languages)
    terminal.write(".config/helix/config.toml", config)
    file = terminal.write(f"notes/{name}", "\n")
    terminal.start("hx", file)
    terminal.wait_for("NOR")

    def ask_for_list():
        terminal.press("C-x")
        return terminal.settled_screen()

    terminal.type("iThank ")
    eventually(ask_for_list, lambda screen: "you" in screen.split())
    terminal.press("Tab")
    terminal.type(". Thank ")
    terminal.settled_screen()
    terminal.press("Enter")
    terminal.type("see ")
    terminal.settled_screen()
    terminal.press("Up")
    terminal.press("Down")
    terminal.type("the cat.")
    terminal.press("Escape")
    terminal.settled_screen()
    terminal.type(":wq\r")
    terminal.wait_for_exit()
    # Helix trims the space before a line break.
    assert file.read_text() == "Thank you. Thank\nsee the cat.\n"
