"""A new user's way to the neural model, in order; and the walkthrough."""

import json
from itertools import count

import pytest

from tests.editors.other_provider import trigger_kinds
from tests.editors.support import BAKING, eventually
from tests.editors.vscode import OFFER

pytestmark = pytest.mark.editor


def accept_suggestions(code, times):
    def ghost_in_an_empty_note():  # a window that has only just opened may lose a key
        if code.text():
            code.new_note()
        code.type("Los A")
        code.settle()
        return code.ghost()

    for _ in range(times):
        eventually(ghost_in_an_empty_note, seconds=60)
        code.press("Tab", "Control+A", "Delete")
        eventually(code.text, lambda text: not text)


def install_small(code):
    code.run("Foreword: Install the Neural Model")
    row = code.page.locator(".quick-input-list .monaco-list-row", has_text="Download small")
    assert "272 MB" in row.text_content()
    row.click()
    return eventually(lambda: " ".join(code.messages()), lambda m: "." in m, seconds=180)


def test_it_is_offered_once_after_a_few_suggestions_and_a_no_downloads_nothing(code):
    offer = code.page.locator(".notification-list-item-message", has_text=OFFER)
    accept_suggestions(code, 4)
    assert offer.count() == 0
    accept_suggestions(code, 1)
    assert all(word in offer.text_content() for word in ("small", "medium", "3.4 GB", "memory"))
    code.page.get_by_role("button", name="No Thanks").click()
    code.page.wait_for_timeout(2000)  # in which VS Code stores the answer
    code.page.reload()
    code.wait_until_ready()
    code.new_note()
    accept_suggestions(code, 6)
    code.settle()
    assert offer.count() == 0
    assert not (code.home / "huggingface").exists()


def test_a_failure_gives_its_cause_and_remedies_and_reaches_the_log(code):
    (obstacle := code.home / "huggingface").touch()
    assert install_small(code).startswith("Cannot write to")
    obstacle.unlink()
    code.page.get_by_role("button", name="Install from a Folder").wait_for()
    code.page.get_by_role("button", name="Show Log").click()
    code.page.locator(".output-view .view-line", has_text="Cannot write").first.wait_for()
    code.run("View: Toggle Panel Visibility")


def test_installing_while_off_says_so_and_a_late_answer_shows_and_wakes_no_other_provider(code):
    code.status_item.click()
    eventually(code.status, lambda status: status == "Foreword: off")
    assert "Foreword is off" in install_small(code)
    chosen = {"foreword.neural": True, "foreword.neuralSize": "small"}
    assert json.loads(code.machine_settings.read_text()) == chosen
    code.run("Notifications: Clear All Notifications")
    code.configure(neural=True, neuralDeadlineMs=0)
    code.status_item.click()
    code.wait_until_ready()

    def ghost_afresh():  # the model may still be loading
        code.new_note(f"{next(days)}. {BAKING}".removesuffix("hot "))
        code.page.keyboard.insert_text("hot ")
        code.settle()
        return code.ghost()

    days = count(1)
    eventually(ghost_afresh, lambda ghost: ghost.startswith("oven"), seconds=60)
    assert trigger_kinds(code.home) == {"Automatic"}


def test_it_can_be_removed(code):
    code.run("Foreword: Remove a Neural Model")
    code.page.locator(".quick-input-list .monaco-list-row", has_text="210 MB").click()
    assert "removed" in eventually(code.messages)[0]
    assert not list((code.home / "huggingface").rglob("*.bin"))
    code.run("Notifications: Clear All Notifications")


def test_the_walkthrough_shows_the_displays_and_what_is_learned(code):
    code.run("Foreword: Get Started")
    for title in ("The list", "Ghost text", "The strip"):
        code.page.locator(".getting-started-step .step-title", has_text=title).click()
        picture = code.page.locator(".getting-started-media img")
        eventually(lambda picture=picture: picture.evaluate("image => image.naturalWidth"))
    code.page.locator(".getting-started-step .step-title", has_text="What is learned").wait_for()
    code.page.get_by_role("button", name="Use the Strip", exact=True).click()
    eventually(code.user_settings.read_text, lambda settings: '"strip"' in settings)
