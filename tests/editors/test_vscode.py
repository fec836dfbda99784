import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.editors.support import REFRAIN, REFRAIN_START, REFRAINS, eventually, predict
from tests.editors.vscode import write_settings

pytestmark = pytest.mark.editor

SWITCH = "Foreword: Switch Between Ghost Text and List"


@pytest.fixture(params=["ghost", "list"])
def display(code, request):
    if request.param == "list":
        code.run(SWITCH)
        code.page.get_by_text("Foreword shows a list").wait_for()
    yield request.param
    if request.param == "list":
        code.run(SWITCH)
        code.page.get_by_text("Foreword shows ghost text").wait_for()


def expect_ghost(code, start):
    eventually(code.ghost, lambda ghost: ghost.startswith(start))


def expect_predictions(code):
    """Type into the note that is already open, which a new server has to be told about."""
    code.wait_until_ready()
    code.run("View: Focus Active Editor Group")
    code.type("Los ")
    expect_ghost(code, "Angeles")


def kill_server(code):
    code.wait_until_ready()
    (server,) = code.servers()
    server.kill()
    eventually(code.status, lambda status: "starting" in status or "failed" in status)


def test_the_bundled_server_runs_and_matches_the_extensions_version(code):
    (server,) = code.servers()
    extension = Path(server.exe()).parents[1]
    assert extension.parent == code.home / "extensions"
    version = json.loads((extension / "package.json").read_text())["version"]
    assert version in subprocess.check_output([server.exe(), "--version"], env={}, text=True)
    assert "CC BY-SA 4.0" in (extension / "CREDITS.md").read_text()


@pytest.mark.parametrize("language", ["Markdown", "Plain Text", "Git Commit Message"])
def test_enter_never_accepts_and_tab_does(code, language):
    code.new_note(language=language)
    code.type("Los ")
    expect_ghost(code, "Angeles")
    assert code.listed() == []
    code.press("Control+Space")
    eventually(code.listed)
    code.press("Enter", "Enter")
    code.type("Los ")
    expect_ghost(code, "Angeles")
    code.press("Tab")
    eventually(code.text, lambda text: text.startswith("Los \n\nLos Angeles"))


def test_tab_accepts_a_phrase(code):
    code.page.keyboard.insert_text(REFRAINS)
    code.type(REFRAIN_START)
    expect_ghost(code, "carries seventeen")
    code.press("Tab")
    text = eventually(code.text, lambda text: text.count("heron carries seventeen") == 4)
    assert REFRAIN.startswith(text.removeprefix(REFRAINS))


def test_typing_without_accepting_leaves_what_was_typed(code, display):
    def type_until_offered(text):
        code.type(text)
        eventually(code.ghost if display == "ghost" else code.listed)

    type_until_offered("Los ")
    code.press("Enter", "Enter")
    type_until_offered("Los A")
    code.type(". I don't, well-kn? ")
    type_until_offered("Los ")
    code.press("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Enter", "Enter")
    code.type("- ")
    code.settle()
    code.press("Tab")
    code.type("see the cat.")
    code.settle()
    assert code.text() == "Los \n\nLos A. I don't, well-kn? Los \n\n-   see the cat."


def test_a_code_fence_stays_silent(code, display):
    code.page.keyboard.insert_text("Thanks, bold table.\n\n```\n")
    for text in ["T", "hank ", "b"]:
        code.type(text)
        code.settle()
        assert (code.ghost(), code.listed()) == ("", [])


@pytest.mark.parametrize("display", ["list"], indirect=True)
def test_list_mode_opens_at_the_first_letter_and_tab_accepts(code, display):
    code.type("Bec")
    eventually(code.listed, lambda words: words[:1] == ["Because"])
    assert code.ghost() == ""
    code.press("Tab")
    eventually(code.text, lambda text: text == "Because")


def test_the_list_shows_the_servers_order_and_settings_apply_without_a_restart(code):
    servers = code.servers()
    code.configure(learn=False, maxSuggestions=7)
    code.type("This is one of the ")
    code.press("Control+Space")
    expected = predict("This is one of the ", count=7)
    eventually(code.listed, lambda words: words[:7] == expected)  # snippets come after them
    assert code.servers() == servers


def test_markdowns_own_path_list_still_opens(code):
    code.run("View: Revert and Close Editor")
    code.page.locator(".explorer-folders-view").get_by_text("first.md").click()
    code.page.locator('.monaco-editor[data-uri$="first.md"] .view-lines').click()
    code.type("See [this](./")
    eventually(code.listed, lambda words: "closed.md" in words)


def test_latex_has_ghost_text_in_prose_alone_and_its_lists_still_open(code):
    code.new_note(language="LaTeX")
    code.type("We have $x + Los ")
    code.settle()
    assert code.ghost() == ""
    code.press("End")
    code.type("$ in \\emph{Los A")
    expect_ghost(code, "ngeles")
    assert code.listed() == []
    code.press("Tab", "End")
    code.type(". Thank ")
    code.settle()
    code.press("Control+Space")
    eventually(code.listed, lambda words: words[:1] == ["you"])
    code.press("Enter")
    assert code.text().endswith("\\emph{Los Angeles}. Thank \n")

    # A snippet stands in for a LaTeX extension's list, which needs the same editor settings.
    code.type("citep")
    eventually(code.listed, lambda words: words == ["citepage"])


def test_comments_are_off_until_turned_on_and_then_code_gets_no_list(code):
    code.new_note(language="Python")
    code.type("# Los ")
    code.settle()
    assert code.ghost() == ""
    with code.restarting():
        code.configure_user(comments=True)
    code.new_note(language="Python")
    code.type("Los ")
    code.settle()
    assert code.ghost() == ""
    code.type("# Los ")

    def ghost_after_retyping():  # VS Code asks only at a key, which a new server may have missed
        code.press("Backspace", "Space")
        code.settle()
        return code.ghost()

    eventually(ghost_after_retyping, lambda ghost: ghost.startswith("Angeles"))
    code.press("Control+Space")
    code.settle()
    assert "Angeles" not in code.listed()
    code.press("Escape")
    with code.restarting():
        code.configure_user()


def test_words_come_from_workspace_files_that_are_not_open(code):
    def fresh_list():  # a server that has just started is still indexing
        code.press("Escape", "Control+Space")
        code.settle()
        return code.listed()

    code.type("Zorb")
    eventually(fresh_list, lambda words: "Zorblax" in words)


def test_the_status_item_shows_indexing(code, tmp_path):
    for number in range(300):
        (tmp_path / f"{number}.md").write_text(f"Note {number}. {REFRAINS * 20}")
    write_settings(code.machine_settings, {"foreword.learnFrom": [str(tmp_path)]})
    eventually(code.status, lambda status: "Indexing" in status and "%" in status)
    code.wait_until_ready()


def test_the_source_control_box_has_ghost_text_and_a_safe_enter(code, display):
    code.page.get_by_role("tab", name="Source Control").click()
    code.page.locator(".scm-editor .view-lines").click()
    code.type("Los ")
    expect_ghost(code, "Angeles")
    code.press("Control+Space")
    code.settle()
    code.press("Enter", "Enter")
    code.type("Los ")
    expect_ghost(code, "Angeles")
    code.press("Tab")
    eventually(code.text, lambda text: text.startswith("Los \n\nLos Angeles"))
    code.press("Control+A", "Delete")
    code.page.get_by_role("tab", name="Explorer").click()


@pytest.mark.parametrize(("typed", "ghost"), [("Los ", "Angeles"), ("Los A", "ngeles")])
def test_never_suggest_this_word_blocks_the_word_on_offer(code, typed, ghost):
    code.type(typed)
    expect_ghost(code, ghost)
    code.run("Foreword: Never Suggest This Word")
    code.page.locator(".quick-input-title", has_text="Never suggest this word").wait_for()
    code.press("Enter")
    eventually(code.user_settings.read_text, lambda settings: '"Angeles"' in settings)
    code.settle()
    code.press("Control+Space")
    assert "Angeles" not in eventually(code.listed)
    assert code.messages() == ["Foreword will not suggest “Angeles”."]
    code.page.get_by_role("button", name="Undo").click()
    eventually(code.user_settings.read_text, lambda settings: '"Angeles"' not in settings)


def test_blocking_takes_the_highlighted_row_and_a_command_unblocks(code):
    code.configure(blockedWords=["remote", "kept"])
    code.type("Thank ")
    code.press("Control+Space")
    second = eventually(code.listed)[1]
    code.press("ArrowDown")
    code.settle()
    code.run("Foreword: Never Suggest This Word")
    code.page.locator(".quick-input-title", has_text="Never suggest this word").wait_for()
    code.press("Enter")
    assert second in eventually(code.messages)[0]
    code.run("Notifications: Clear All Notifications")
    code.run("Foreword: See and Unblock Words")
    for word in (second, "remote"):
        code.page.locator(".quick-input-list .monaco-list-row", has_text=word).click()
    code.page.get_by_role("button", name="OK").click()
    only_kept = {"foreword.blockedWords": ["kept"]}
    eventually(code.machine_settings.read_text, lambda text: json.loads(text or "{}") == only_kept)


def test_ctrl_right_accepts_a_whole_word_each_time(code):
    refrains = "The heron doesn't hesitate to carry lanterns.\n\n" * 4
    code.page.keyboard.insert_text(refrains)
    code.type("The her")
    for taken in ("heron", "heron doesn't", "heron doesn't hesitate"):
        eventually(code.ghost, lambda ghost: "hesitate" in ghost)
        code.press("Control+ArrowRight")
        code.settle()
        assert code.text() == f"{refrains}The {taken}"


def test_a_wrong_model_path_is_shown_whole_each_time_until_it_is_right(code):
    path = "/nonexistent/" + "long-" * 20 + "model.fwm"
    for _ in range(2):
        code.configure(model=path)
        (message,) = eventually(code.messages)
        assert message.startswith("Foreword: Cannot open the model (No such file")
        assert "check settings" in code.status()
        code.configure()
        eventually(code.messages, lambda messages: not messages)
        code.wait_until_ready()
    code.run("Foreword: Show Log")
    code.page.locator(".output-view .view-line", has_text="No such file").first.wait_for()
    code.run("View: Toggle Panel Visibility")


def test_a_half_typed_model_path_raises_no_pop_up(code):
    code.press("Control+Comma")
    code.page.locator(".settings-header .monaco-editor.focused").wait_for()
    code.configure(model="/nonexis")
    eventually(code.status, lambda status: "check settings" in status)
    assert code.messages() == []
    code.run("View: Close Editor")
    eventually(code.messages)
    code.configure()
    eventually(code.messages, lambda messages: not messages)


def test_the_users_snippets_follow_the_words(code):
    code.type("See cit")
    code.press("Control+Space")
    words = eventually(code.listed, lambda words: "citepage" in words)
    assert words.index("city") < words.index("citepage")


def test_the_users_own_settings_hold_in_a_remote_window(code):
    """code-server's windows are remote ones, and this workspace tries to overrule all three."""

    def list_for(text):
        code.wait_until_ready()
        code.new_note()
        code.type(text)
        code.press("Control+Space")
        return eventually(code.listed)

    code.configure(blockedWords=["God"])
    code.configure_user(blockedWords=["you"], exclude=["closed.md"])
    assert not {"you", "God"} & set(list_for("Thank "))
    assert "Zorblax" not in list_for("We moved the Z")
    code.configure_user(learn=False)
    assert "Zorblax" not in list_for("We moved the Z")
    code.configure_user()
    eventually(lambda: "Zorblax" in list_for("We moved the Z"))


def test_a_search_of_the_user_settings_finds_the_personal_ones(code):
    code.press("Control+Comma")
    code.page.locator(".settings-header .monaco-editor.focused").wait_for()
    for name in ("learn", "exclude", "blockedWords"):
        code.press("Control+A")
        code.type(f"foreword {name}")
        code.page.locator(f'.settings-editor [data-key="foreword.{name}"]').first.wait_for()
    code.run("View: Close Editor")


def test_the_status_item_turns_the_server_off_and_on(code):
    code.status_item.click()
    eventually(code.status, lambda status: status == "Foreword: off")
    eventually(code.servers, lambda servers: not servers)
    code.run("View: Focus Active Editor Group")
    code.type("Quokkas quo")
    code.press("Control+Space")
    eventually(code.listed, lambda words: "Quokkas" in words)
    code.press("Escape", "Control+A", "Delete")
    code.status_item.click()
    expect_predictions(code)


def test_a_server_that_dies_is_restarted_quietly(code):
    kill_server(code)
    expect_predictions(code)


def test_a_server_that_keeps_dying_is_given_up_on_until_restarted(code):
    for _ in range(5):
        kill_server(code)
        if code.status() == "Foreword: failed":
            break
    (message,) = eventually(code.messages)
    assert "keeps stopping" in message
    code.run("Notifications: Clear All Notifications")
    code.run("Foreword: Restart")
    expect_predictions(code)


@pytest.mark.parametrize("path", ["/nonexistent/foreword", "/bin/false"])
def test_a_server_that_cannot_start_gives_one_message_with_the_remedy(code, path):
    code.configure(serverPath=path)
    eventually(code.status, lambda status: status == "Foreword: failed")
    code.settle()
    (message,) = code.messages()
    assert "could not start" in message
    assert "foreword.serverPath" in message
    code.run("Notifications: Clear All Notifications")


def test_server_path_runs_an_installed_server_and_the_log_names_it(code):
    installed = str(Path(sys.executable).with_name("foreword"))
    code.configure(serverPath=installed)
    eventually(code.servers, lambda servers: [s.cmdline()[-2] for s in servers] == [installed])
    expect_predictions(code)
    code.run("Foreword: Show Log")
    code.page.locator(".output-view .view-line", has_text=installed).first.wait_for()
    code.run("View: Toggle Panel Visibility")
