import pytest

from tests.editors.neovim import config_under
from tests.editors.strip_writing import TEXT, check_savings, labels_in, write_through_strip
from tests.editors.support import eventually

pytestmark = pytest.mark.editor

STRIP = config_under("The strip")


def test_a_letter_is_written_with_the_keys_that_evaluate_predicts(start_neovim, terminal, tmp_path):
    neovim = start_neovim("letter.txt", config=STRIP)
    keys = write_through_strip(
        lambda key: terminal.send("Enter" if key == "\n" else key),
        lambda number: terminal.send(f"M-{number}"),
        lambda: labels_in(terminal.screen()),
    )
    neovim.wait_for_text(TEXT)
    check_savings(keys, tmp_path)


def test_quick_picks_get_their_own_words_and_spaces(start_neovim, terminal):
    neovim = start_neovim(config=STRIP)
    eventually(lambda: labels_in(terminal.screen()))
    terminal.press("Thank ", "M-1", ". Los ", "M-1", " 12", "Enter", "Thank y", "M-1", "Enter", "3")
    neovim.wait_for_text("Thank you. Los Angeles 12\nThank you\n3")


def test_a_pick_between_words_corrects_spelling_and_one_undo_removes_it(start_neovim, terminal):
    neovim = start_neovim(text="😀 It is nesessary now", config=STRIP)
    eventually(lambda: labels_in(terminal.screen()))
    terminal.press(*["Left"] * len(" now"), "M-1")
    terminal.type(",")
    neovim.wait_for_text("😀 It is necessary, now")
    terminal.press("C-o", "A", ". Thank y", "M-1")
    neovim.command("undo")
    neovim.wait_for_text("😀 It is necessary, now. Thank y")


@pytest.mark.parametrize(
    ("text", "up"),
    [("Thank \nbelow", 1), ("x" * 110 + " Thank \nbelow", 1), ("a\n" * 60 + "Thank ", 0)],
)
def test_the_strip_covers_no_text_and_shifts_none(start_neovim, terminal, text, up):
    neovim = start_neovim(text=text, config=STRIP)
    terminal.press(*["Up"] * up, "C-o", "A")
    with_strip = terminal.wait_for("1 you").splitlines()[:38]
    neovim.command("echo")
    without = terminal.settled_screen()
    assert "1 you" not in without
    assert all(map(str.startswith, with_strip, without.splitlines()))
