"""Where Foreword must keep quiet, and where it must not."""

import pytest

from foreword.text.syntaxes import COMMIT


@pytest.mark.parametrize(
    "typed",
    [
        "```\nThank ",
        "```py\nx\n\nThank ‸\n```",
        "~~~\nThank ",
        "> ```\n> Thank ",
        "- item\n\n  ```\n  Thank ",
        "Text.\n\n    Thank ",
        "a `Thank ",
        "a `Thank ‸` b",
        "a <code>Thank ‸</code>",
        "---\ntitle: Thank ‸\n---\n",
        "---\ntitle: Thank ",
        "---\na: b\n\ntitle: Thank ‸\n---\n",
        "+++\ntitle = Thank ‸\n+++\n",
        '<a title="Thank ',
        'see <a title="Thank ‸">',
        "<!-- Thank ",
        "see <!-- Thank ",
        "<!--\n\nThank ‸\n-->",
        "[a](th",
        "[a](th‸)",
        "[ref]: th",
        "see https://example.com/th",
        "see www.th",
        "write to me@th",
        "write to th‸@example.com",
        "open /usr/lo",
        "open ./do",
        "open docs/in",
        "open C:\\Us",
        "call snake_ca",
        "$x + al‸$",
        "so $x + al",
        "$$\nx + al",
        "password: sw",
    ],
)
def test_not_prose(tables_only, typed):
    assert tables_only.words(typed) == []
    assert tables_only.ghost(typed) == ""


@pytest.mark.parametrize(
    "typed",
    [
        "It costs $5 and ",
        "From $5 to $6 and ",
        "```\ncode\n```\nThank ",
        "a `b` and ",
        "---\na: b\n---\nThank ",
        "Text.\n\n---\n\nThank ‸\n\n---\n",
        "if a < b and ",
        "<!-- c -->\nThank ",
        "[Thank ‸](a.md)",
        "| a | b |\n|-|-|\n| Thank ‸ | c |",
        "A `stray tick.\n\nThank ",
    ],
)
def test_prose(tables_only, typed):
    assert tables_only.words(typed, invoked=False)


@pytest.mark.parametrize(
    "typed",
    ["- ", "1. ", "- [ ] ", "> ", "Thank\n", "Done.\n\n  ", "| a | ", "| a | b |\n|-|-|\n| c | "],
)
def test_tab_must_indent(writer_with, typed):
    writer = writer_with(ghost_confidence=0)
    assert writer.ghost(typed) == ""
    assert writer.words(typed, invoked=False) == []
    assert writer.words(typed, invoked=True)


MESSAGE = "Fix it\n\n# On branch zorblax\n# ------------------------ >8 ------------------------\n"


@pytest.mark.parametrize(
    "typed",
    [
        "Fix it\n\n# Thank ",
        MESSAGE + "Thank ",
        MESSAGE + "~~~\n```\n\nThank ",
        "a\ndiff --git a b\n+The ",
    ],
)
def test_commit_comments_and_diffs(tables_only, typed):
    assert tables_only.words(typed, syntax=COMMIT) == []


def test_nothing_is_learned_from_commit_comments(writer_with):
    text = f"Mend the zorbuncle zor‸\n{MESSAGE}+the zorbonite line\n"
    words = writer_with().words(text, syntax=COMMIT)
    assert "zorbuncle" in words
    assert not {"zorblax", "zorbonite"} & set(words)
