import pytest

from tests.editors.strip_writing import TEXT, check_savings, write_through_strip
from tests.editors.support import eventually

pytestmark = pytest.mark.editor


@pytest.fixture(scope="module", autouse=True)
def strip_and_ghost(window):
    window.wait_until_ready()
    window.run("Foreword: Choose How Suggestions Appear")
    window.page.locator(".quick-input-list").get_by_text("The strip and ghost text").click()


def holds(code, expected):
    eventually(code.text, lambda text: text == expected, seconds=5)


def test_a_letter_is_written_with_the_keys_that_evaluate_predicts(code, tmp_path):
    code.run("View: Revert and Close Editor")
    code.page.locator(".explorer-folders-view").get_by_text("first.md").click()
    code.page.locator('.monaco-editor[data-uri$="first.md"] .view-lines').click()
    keyboard = code.page.keyboard
    keys = write_through_strip(keyboard.type, lambda n: keyboard.press(f"Alt+{n}"), code.strip)
    code.press("Control+S")
    assert eventually((code.notes / "first.md").read_text) == TEXT
    check_savings(keys, tmp_path)
    code.press("Control+A", "Delete", "Control+S")


@pytest.mark.parametrize(
    ("then", "expected"),
    [(".", "you."), ("\nSo", "you\nSo"), (" all", "you all"), ("12", "you 12"), ("all", "you all")],
)
def test_a_quick_pick_gets_its_own_word_and_space(code, then, expected):
    eventually(code.strip)
    code.page.keyboard.type("Thank ")
    code.page.keyboard.press("Alt+1")
    code.page.keyboard.type(then)
    holds(code, f"Thank {expected}")


def test_a_paste_after_a_pick_keeps_the_space(code):
    code.type("./run")
    code.press("Control+A", "Control+X")
    code.type("Thank ")
    code.press("Alt+1")
    holds(code, "Thank you ")
    code.press("Control+V")
    code.settle()
    holds(code, "Thank you ./run")


def test_two_quick_picks_and_one_undo_for_each(code):
    code.type("Thank y")
    code.page.keyboard.press("Alt+1")
    code.page.keyboard.press("Alt+1")
    for text in ("Thank you for ", "Thank you ", "Thank y"):
        holds(code, text)
        code.press("Control+Z")


def test_a_pick_between_words_corrects_spelling(code):
    code.type("It is nesessary now")
    code.press(*["ArrowLeft"] * len(" now"), "Alt+1")
    holds(code, "It is necessary now")
    code.type(",")
    holds(code, "It is necessary, now")
    code.type("and ")
    holds(code, "It is necessary, and now")


def test_ghost_text_works_beside_it(code):
    code.type("Los ")
    eventually(lambda: (code.strip()[:1], code.ghost()), lambda seen: seen[0] and seen[1])
    code.press("Tab")
    holds(code, "Los Angeles")


def test_a_saved_phrase_goes_in_as_plain_text_from_the_strip_and_the_list(code):
    phrase = "12 Elm Row $1 ${2:a}\nLeeds {x} \\}"
    code.page.keyboard.insert_text(phrase)
    code.press("Control+A")
    code.run("Foreword: Save Selection as a Phrase")
    code.page.locator(".quick-input-title", has_text="Save the selection").wait_for()
    code.type("addr\n")
    eventually(code.messages)
    code.run("Notifications: Clear All Notifications")
    code.new_note("  At ")
    code.type("addr")
    code.settle()  # VS Code would highlight the row that any ghost text agrees with
    code.press("Control+Space")
    eventually(code.listed, lambda words: words and words[0].startswith("12 Elm"))
    code.press("Tab")
    code.type(" or addr")
    code.press("Alt+1")
    holds(code, f"  At {phrase} or {phrase} ")
