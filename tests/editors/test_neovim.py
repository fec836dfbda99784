from itertools import count

import pytest

from tests.editors.neovim import config_under
from tests.editors.strip_writing import labels_in
from tests.editors.support import (
    BAKING,
    REFRAIN,
    REFRAIN_START,
    REFRAINS,
    eventually,
    predict,
)

pytestmark = pytest.mark.editor


@pytest.mark.parametrize(
    "name", ["a.md", "a.txt", "COMMIT_EDITMSG", "a.tex", "a.typ", "a.rst", "a.org", "a.adoc"]
)
def test_tab_accepts_a_word_under_the_readme_config(start_neovim, terminal, name):
    neovim = start_neovim(name)
    terminal.type("Los ")
    terminal.wait_for("Los Angeles")
    neovim.wait_for_text("Los ")
    terminal.press("Tab")
    assert neovim.text().startswith("Los Angeles")


def test_tab_accepts_a_phrase_and_typing_goes_on_after_it(start_neovim, terminal):
    neovim = start_neovim(text=REFRAINS)
    terminal.type(REFRAIN_START)
    eventually(terminal.screen, lambda screen: screen.count("heron carries seventeen") == 4)
    terminal.press("Tab")
    terminal.type("!")
    line = neovim.text().removeprefix(REFRAINS)
    assert line.startswith(f"{REFRAIN_START}carries seventeen")
    assert line.endswith("!")
    assert REFRAIN.startswith(line.removesuffix("!"))


def test_ghost_text_finishes_a_word_after_wide_characters_without_covering_the_line(
    start_neovim, terminal
):
    neovim = start_neovim(text="😀 Café. (end)")
    terminal.press(*["Left"] * len(" (end)"))
    terminal.type(" Los A")
    eventually(terminal.screen, lambda screen: "Los Angeles" in screen and " (end)" in screen)
    terminal.press("Tab")
    assert neovim.text().startswith("😀 Café. Los Angeles")
    assert neovim.text().endswith(" (end)")


@pytest.mark.parametrize("display", ["ghost", "list", "stripAndGhost"])
def test_typing_without_accepting_leaves_what_was_typed(start_neovim, terminal, display):
    neovim = start_neovim(config=f"vim.g.foreword_display = '{display}'")

    def type_until_offered(text):
        terminal.type(text)
        eventually(terminal.screen, lambda screen: "Angeles" in screen)

    type_until_offered("Los ")
    terminal.press("Enter", "Enter")
    type_until_offered("Los A")
    terminal.type(". I don't, well-kn? ")
    type_until_offered("Los ")
    terminal.press("Up")
    terminal.press("Down")
    terminal.press("Left")
    terminal.press("Right")
    terminal.press("Enter", "Enter")
    terminal.type("- ")
    terminal.settled_screen()
    terminal.press("Tab")
    terminal.type("see the cat.")
    assert neovim.text().expandtabs(4) == (
        "Los \n\nLos A. I don't, well-kn? Los \n\n-   see the cat."
    )


def test_an_arrow_keeps_the_word_that_tab_took_from_the_list(start_neovim, terminal):
    neovim = start_neovim(config="vim.g.foreword_display = 'list'")
    terminal.type("Los ")
    eventually(neovim.listed, lambda words: words[:1] == ["Angeles"])
    terminal.press("Tab")
    terminal.press("Down")
    terminal.type(".")
    neovim.wait_for_text("Los Angeles.")


@pytest.mark.parametrize("scope", ["", "<buffer>"])
def test_tab_keeps_the_users_own_mapping(start_neovim, terminal, scope):
    mapping = f"inoremap {scope} <expr> <Tab> '[tab]'"
    neovim = start_neovim(config=f'vim.cmd("autocmd FileType markdown {mapping}")')
    terminal.type("Los ")
    terminal.wait_for("Los Angeles")
    terminal.press("Tab")
    terminal.press("Enter", "Enter", "Tab")
    assert neovim.text().startswith("Los Angeles")
    assert neovim.text().endswith("\n\n[tab]")


def test_a_tab_that_outruns_the_server_accepts_nothing_stale(start_neovim, terminal):
    neovim = start_neovim("note.txt")
    terminal.type("Los ")
    terminal.wait_for("Los Angeles")
    terminal.press("x", "Tab", "z")
    neovim.wait_for_text("Los x\tz")


@pytest.mark.parametrize("key", ["Escape", "C-c"])
def test_leaving_insert_mode_takes_the_ghost_text_away(start_neovim, terminal, key):
    neovim = start_neovim()
    terminal.type("Los ")
    terminal.wait_for("Los Angeles")
    terminal.press(key)
    assert "Los Angeles" not in terminal.settled_screen()
    neovim.wait_for_text("Los ")


def test_a_code_fence_stays_silent(start_neovim, terminal):
    start_neovim(text="```\n")
    terminal.type("Los ")
    assert "Angeles" not in terminal.settled_screen()
    terminal.type("\r```\r\rLos ")
    terminal.wait_for("Los Angeles")


def test_the_list_shows_the_servers_order_and_tab_takes_the_first(start_neovim, terminal):
    no_learning = "vim.lsp.config('foreword', { init_options = { learn = false } })\n"
    config = no_learning + config_under("Settings") + config_under("The built-in list")
    neovim = start_neovim(text="This is one of the", config=config)
    expected = predict("This is one of the ", count=3)
    terminal.type(" ")
    eventually(neovim.listed, lambda words: words == expected)
    terminal.press("Tab")
    terminal.type(".")
    neovim.wait_for_text(f"This is one of the {expected[0]}.")


def test_the_list_opens_on_request_with_no_set_up(start_neovim, terminal):
    neovim = start_neovim(text="Los ")
    terminal.wait_for("Los Angeles")
    terminal.press("C-x", "C-o")
    eventually(neovim.listed, lambda words: words[:1] == ["Angeles"])
    terminal.type(" ")
    neovim.wait_for_text("Los  ")
    terminal.press("BSpace", "C-x", "C-o")
    eventually(neovim.listed)
    terminal.press("Tab")
    terminal.type(".")
    neovim.wait_for_text("Los Angeles.")
    assert neovim.evaluate("v:errmsg") == ""


def test_words_come_from_the_repository_around_the_file(start_neovim, terminal):
    terminal.write("notes/.git/HEAD", "")
    terminal.write("notes/closed.md", "We moved the Zorblax cluster on Monday.\n\n" * 3)
    neovim = start_neovim("drafts/note.md", config=config_under("The built-in list"))

    def list_afresh():
        terminal.press("C-u")
        terminal.type("We moved the Zorb")
        terminal.settled_screen()
        return neovim.listed()

    eventually(list_afresh, lambda words: "Zorblax" in words)


def test_a_mail_greets_its_reader_and_its_headers_are_silent(start_neovim, terminal):
    headers = "From: Sam Reed <sam@example.org>\nTo: Annika Lind <annika@example.org>\nCc:"
    neovim = start_neovim("mutt-host-1000-12-34", "> Hi Sam,\n> Best regards,\n> Annika")
    terminal.press("Escape")
    terminal.settled_screen()
    terminal.type("ggO" + headers.replace("\n", "\r") + " Los ")
    assert "Angeles" not in terminal.settled_screen()
    terminal.type("\r\rHi ")
    terminal.wait_for("Hi Annika")
    terminal.press("Tab")
    assert "\n\nHi Annika" in neovim.text()


def test_comments_get_ghost_text_once_that_is_turned_on_and_code_is_left_alone(
    start_neovim, terminal
):
    neovim = start_neovim("a.css", first=config_under("Comments"))
    terminal.type("Los ")
    assert "Angeles" not in terminal.settled_screen()
    terminal.type("\t/* Los ")
    terminal.wait_for("Los Angeles")
    terminal.press("Tab")
    assert neovim.text().startswith("Los \t/* Los Angeles")
    assert neovim.evaluate("&omnifunc") == "csscomplete#CompleteCSS"


def test_ctrl_right_accepts_a_word_at_a_time(start_neovim, terminal):
    neovim = start_neovim(text=REFRAINS)
    terminal.type("The violet heron car")
    for taken in ("carries", "carries seventeen"):
        eventually(terminal.screen, lambda screen: screen.count("carries seventeen") == 4)
        terminal.press("C-Right")
        neovim.wait_for_text(REFRAINS + REFRAIN_START + taken)


def test_commands_turn_it_off_and_on_and_change_the_display(start_neovim, terminal):
    neovim = start_neovim()
    neovim.command("Foreword toggle", says="is off")
    terminal.type("ALos ")
    assert "Angeles" not in terminal.settled_screen()
    neovim.command("Foreword toggle", says="is on")
    neovim.command("Foreword display wrong", says="Choose one of")
    neovim.command("Foreword display strip", says="is strip")
    terminal.type("A")
    assert "Los Angeles" not in terminal.wait_for("1 Angeles")


def test_a_blocked_word_is_saved_beside_the_users_own_and_can_be_unblocked(start_neovim, terminal):
    config = "vim.lsp.config('foreword', { settings = { foreword = { blockedWords = {'God'} } } })"
    neovim = start_neovim(text="you", config=config + "\nvim.g.foreword_display = 'strip'")
    neovim.command("Foreword block", says="Blocked you.")
    terminal.type("ccThank ")
    assert not {"you", "God"} & set(labels_in(terminal.settled_screen()) or ["you"])
    assert '["you"]' in (terminal.home / ".local/share/nvim/foreword.json").read_text()
    neovim.command("Foreword unblock you", says="Unblocked")
    terminal.type("A")
    assert "God" not in terminal.wait_for("1 you")


def test_a_saved_phrase_goes_in_whole_from_the_list_and_the_strip(start_neovim, terminal):
    phrase = "12 Elm Row $1\n  Leeds {x}"
    neovim = start_neovim(text=f"At {phrase}", config="vim.g.foreword_display = 'strip'")
    neovim.command("normal! gg0w")
    terminal.type("vj$:Foreword phrase addr\r")
    terminal.wait_for("Saved the phrase")
    terminal.type("ggcGaddr")
    terminal.press("M-1")
    terminal.type("or addr")
    terminal.press("C-x", "C-o")
    eventually(neovim.listed)
    terminal.press("Tab")
    terminal.type(".")
    neovim.wait_for_text(f"{phrase} or {phrase}.")


def test_help_and_health(start_neovim, terminal):
    neovim = start_neovim()
    neovim.command("help foreword", says="stripAndGhost")
    neovim.command("checkhealth foreword", says="A server is running")
    assert "foreword, version" in neovim.text()
    assert "ERROR" not in neovim.text()


def test_a_late_neural_answer_shows_with_no_further_key(start_neovim, terminal, small_network):
    settings = "{ neural = true, neuralSize = 'small', neuralDeadlineMs = 0 }"
    neovim = start_neovim(config=f"vim.lsp.config('foreword', {{ init_options = {settings} }})")

    def ask_afresh():  # the model may still be loading
        terminal.press("C-u", f"{next(days)}. {BAKING}")
        return terminal.settled_screen()

    days = count(1)
    eventually(ask_afresh, lambda screen: "hot oven" in screen)
    assert neovim.text().endswith("hot ")
