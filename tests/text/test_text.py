"""The tokeniser, and documents under random edits."""

import re
from itertools import product

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from lsprotocol import types

from foreword.lsp.positions import PositionCodec
from foreword.text.document import Document
from foreword.text.syntaxes import MARKDOWN, SYNTAXES
from foreword.text.tokens import _read_piece, tokenise, tokens_of
from foreword_builder.corpus.numbering import tokenise_to_numbers
from tests.support.writing import SEEDED, texts


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("don’t don't don`t", "don't don't don't"),
        ("well-known — yes", "well - known — yes"),
        ('He said "no."', "He said “ no . ”"),
        ("e.g. 3.14 $5 1990s", "e.g. <num> $ <num> <num>"),
        ("see https://a.b/c and me@a.b now", "see <other> and <other> now"),
        ("key hunter2Xq9 xKqPzWvB JavaScript", "key <other> <other> JavaScript"),
        ("Yes (Applause.) no", "Yes <other> no"),
        ("¿Qué? l’homme", "¿ Qué ? l'homme"),
        ("cafe\u0301 so\0on", "café soon"),
        ("one\ntwo", "one <s> two"),
    ],
)
def test_tokens(text, tokens):
    assert tokenise(text) == ["<s>", *tokens.split()]


@SEEDED
@given(st.text() | texts("a", "B", " ", "\n", ".", "'", "-", "1", "(", "*", most=30))
@example("a a\0 a\xa0b a\tb extraordinary extraordinarily internationalised internationalises")
@example(" ".join(map("".join, product("abcdefghij", repeat=4))))  # enough for hashes to collide
def test_the_builder_and_the_server_see_the_same_tokens(text):
    distinct, numbers = tokenise_to_numbers(text)
    assert [distinct[number] for number in numbers] == tokenise(text)


def test_the_short_cut_for_plain_pieces_agrees_with_the_full_pattern():
    leads = ["", "(", '"', '("', "““"]
    words = ["a", "Applause", "NASA", "BBC's", "well-known", "so—I", "Été", "мир", "l'a"]
    trails = ["".join(marks) for marks in product(["", *'.,?)"”'], repeat=3)]
    for piece in map("".join, product(leads, words, trails)):
        assert tokens_of(piece) == _read_piece(piece), piece


ODD_TEXT = texts("a", "é", "😀", "\n", "\r", "\r\n", "\f", "\u2028", "\x85", " ", most=12)
PLACES = st.tuples(st.integers(0, 6), st.integers(0, 8))
UNITS = {
    "utf-8": lambda text: len(text.encode()),
    "utf-16": lambda text: len(text.encode("utf-16-le")) // 2,
    "utf-32": len,
}


@pytest.mark.parametrize("encoding", UNITS)
@SEEDED
@given(ODD_TEXT, st.lists(st.tuples(PLACES, PLACES, ODD_TEXT), max_size=6))
def test_edits_agree_with_a_plain_string(encoding, text, edits):
    document, positions = Document(text, MARKDOWN), PositionCodec(encoding)

    def locate(row, column):
        starts = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))]
        if row >= len(starts):
            return len(text), positions.read(document, types.Position(row, column))
        head = re.split("[\r\n]", text[starts[row] :])[0][:column]
        overshoot = column - len(head)
        position = types.Position(row, UNITS[encoding](head) + overshoot)
        return starts[row] + len(head), positions.read(document, position)

    for one, other, new in edits:
        (start, start_at), (end, end_at) = sorted([locate(*one), locate(*other)])
        document.edit(start_at, end_at, new)
        text = text[:start] + new + text[end:]
        assert "".join(document.lines) == text
        assert len(document.lines) == len(re.split(r"\r\n|\r|\n", text))


MARKUP = texts(
    *("a", "word ", "\n", "\n", "\n\n", "```", "~~~", "- ", "1. ", "> ", "# ", "    ", "---"),
    *("<!--", "-->", "<div>", "|a|\n|-|", "===", "[a]: b", "diff --git "),
    *("Password", "# Passwords\n", "secret", ":"),
    *("$", "$$", "!!! note", "```{note}", ":::", "import ", "a) ", "% ", "`", "[[", "]", "{", "}"),
    *("\\begin{align}", "\\end{align}", "\\cite{", "::", ".. code::", "#+begin_src", "#+end_src"),
    *("----", "[source]", "#f(", ")", "[", "/*", "*/", "//", '"""', "To: a", "=== ", "* "),
    *("%%", "\t- ", "it is so", "|===\n", "|", "\\begin{tabular}", "&", "\\\\", "\\section{"),
    *("#table(", "+-+\n", "On 4 May 10:00", " wrote:", "Subject: ", "-- \n", "== ==\n"),
    most=40,
)


@pytest.mark.parametrize(
    "syntax",
    [s for s in SYNTAXES if s.suffixes or {"gitcommit", "python", "js"} & {*s.language_ids}],
    ids=lambda syntax: syntax.language_ids[0],
)
@SEEDED
@given(MARKUP, st.lists(st.tuples(st.integers(0, 200), st.integers(0, 5), MARKUP), max_size=5))
def test_reported_block_changes_keep_a_reader_up_to_date(syntax, text, edits):
    def blocks_of(document):
        return [list(document.prose(block)) for block in range(document.block_count)]

    def at(offset):
        return Document(text[:offset], syntax).end

    document = Document(text, syntax)
    known = blocks_of(document)
    for start, length, new in edits:
        new = new[: 1 + start % 9]
        first, removed, added = document.edit(at(start), at(start + length), new)
        known[first : first + removed] = blocks_of(document)[first : first + added]
        text = text[:start] + new + text[start + length :]
        assert known == blocks_of(Document(text, syntax))


def test_an_edit_to_a_long_document_reports_only_nearby_blocks():
    document = Document("A paragraph.\n\n" * 5000, MARKDOWN)
    at = Document("A paragraph.\n\n" * 2500 + "A par", MARKDOWN).end
    assert document.edit(at, at, "x") == (2500, 1, 1)
    assert document.edit(at, at, "\n\n") == (2500, 1, 2)


LONG_CONSTRUCTS = {
    "table": ("| Name | Password |\n|-|-|\n", "| some name | hidden |\n"),
    "quote": ("", "> Some words.\n>\n"),
    "fence": ("```\n", "hidden\n\n"),
    "comment": ("<!--\n", "hidden\n\n"),
    "outline": ("1. Top\n   - Inner\n", "     - Some words.\n"),
    "fence in a list in a quote": ("> - Top\n>\n>   ~~~\n", ">   hidden\n"),
    "indented code in a list": ("- Top\n\n", "      hidden\n"),
}


@pytest.mark.parametrize(("opening", "line"), LONG_CONSTRUCTS.values(), ids=LONG_CONSTRUCTS)
def test_a_long_construct_is_read_in_blocks_and_enter_changes_few(opening, line):
    def words_in(document):
        prose = (part for block in range(document.block_count) for part in document.prose(block))
        return [word for part in prose for word in tokenise(part) if word.isalpha()]

    document = Document(opening + line * 5000, MARKDOWN)
    head, one = (words_in(Document(opening + line * n, MARKDOWN)) for n in (0, 1))
    assert words_in(document) == head + one[len(head) :] * 5000
    assert "hidden" not in one
    at = Document(opening + line * 2500, MARKDOWN).end
    for text in [line] * 300 + ["\n"] * ("~~~" not in opening):
        first, _, added = document.edit(at, at, text)
        assert sum(map(document.size_of, range(first, first + added))) < 7000
    assert words_in(document) == words_in(Document("".join(document.lines), MARKDOWN))


def test_a_long_paragraph_that_is_full_of_labels_is_still_edited_in_blocks():
    line = "we asked for the password again and again\n"
    document = Document(line * 2000, MARKDOWN)
    at = Document(line * 1000, MARKDOWN).end
    for _ in range(5):
        first, _, added = document.edit(at, at, line * 3)
        assert sum(map(document.size_of, range(first, first + added))) < 25_000
