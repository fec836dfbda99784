"""Ghost text carries names and habits to other documents, and no passage that stands once."""

import pytest

from foreword.text.syntaxes import COMMIT, MARKDOWN
from tests.support.writing import write

PRIVATE = [
    "Sophie Lindqvist is pregnant and has not told the team yet.",
    "Quuxley confessed gambling debts totalling thousands during yesterday's meeting.",
    "Frankly, Zorblax, the oncologist thinks surgery cannot happen before September.",
]


def words_accepted(engine, typed):
    """Press Tab for as long as there is ghost text, with a space wherever there is none."""
    document = engine.open(typed, COMMIT)
    for _ in range(9):
        ghost = engine.ghost(document, document.end).text
        if not ghost and document.lines[0].endswith(" "):
            break
        engine.edit(document, document.end, document.end, ghost or " ")
    engine.close(document)
    return document.lines[0][len(typed) :].split()


@pytest.mark.parametrize("is_open", [False, True])
@pytest.mark.parametrize("options", [{}, {"short_completions": True, "ghost_confidence": 0.05}])
def test_tab_gives_at_most_three_words_of_a_one_off(writer_with, tmp_path, is_open, options):
    note = write(tmp_path / "note.md", "\n\n".join(PRIVATE))
    engine = writer_with(tmp_path, **options).engine
    if is_open:
        engine.open(note.read_text(), MARKDOWN, note)
    for passage in PRIVATE:
        for start in (0, passage.index(" ") + 1):
            for end in range(start + 1, len(passage), 3):
                accepted = words_accepted(engine, passage[start:end])[:4]
                is_recited = passage[end:].lstrip().startswith(" ".join(accepted))
                assert len(accepted) < 4 or not is_recited, passage[start:end]


def test_the_private_word_is_not_volunteered_but_the_name_is(writer_with, tmp_path):
    write(tmp_path / "note.md", PRIVATE[0])
    writer = writer_with(tmp_path)
    assert writer.ghost("Sophie Lindqvist is ", syntax=COMMIT) == ""
    assert writer.ghost("Sophie ", syntax=COMMIT) in ("Lindqvist", "Lindqvist is")
    assert writer.ghost("Thanks to Sophie L", syntax=COMMIT).startswith("indqvist")


def test_a_word_well_begun_is_finished_even_inside_such_a_passage(writer_with, tmp_path):
    write(tmp_path / "note.md", "We moved the Zorblaxian cluster on Monday.")
    assert writer_with(tmp_path).ghost("We moved the Zor") == "blaxian"


def test_common_knowledge_is_not_withheld(writer_with, tmp_path):
    write(tmp_path / "note.md", "Thank you very much.")
    assert writer_with(tmp_path).ghost("Thank you very ") == "much"


def test_a_habit_and_the_documents_own_sentence_are_still_given(writer_with, tmp_path):
    write(tmp_path / "one.md", PRIVATE[0])
    assert writer_with(tmp_path).ghost(f"{PRIVATE[0]}\n\nSophie Lindqvist is ").startswith("preg")
    write(tmp_path / "two.md", PRIVATE[0])
    assert writer_with(tmp_path).ghost("Sophie Lindqvist is ").startswith("pregnant and has not")
