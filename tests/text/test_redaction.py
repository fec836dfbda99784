"""One redaction: a secret stays hidden however it is wrapped, in each format, from each reader."""

import re
import subprocess
import textwrap
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreword.indexer.cache import Cache, Fingerprint
from foreword.indexer.file_store import FileStore
from foreword.indexer.mailboxes import Mailboxes
from foreword.learning.extraction import TokenExtractor
from foreword.learning.known_words import KnownWords
from foreword.text.document import Document, Position, split_lines
from foreword.text.markers import OPAQUE_MARKER
from foreword.text.secrets.labels import possible_label_offsets
from foreword.text.secrets.redaction import EMPTY_SCOPE, redact
from foreword.text.syntax import TOP
from foreword.text.syntaxes import MAIL, MARKDOWN, PLAIN, syntax_of_file
from foreword.text.tokens import is_word, tokenise
from foreword.workspace.buffer import Buffer
from foreword_builder.corpus.read import read_source
from foreword_builder.recipe import Recipe, source_at
from tests.support.building import FIXTURES, Model, build_from
from tests.support.secret_cases import LABELLED, SECRETS
from tests.support.writing import SEEDED, texts, write

# The model knows each of these words, so nothing but the label can keep them in.
VALUE = "it is the purple walrus one"
CASES = [*(shape.format(VALUE) for shape in LABELLED), *SECRETS[len(LABELLED) :]]
HIDDEN = {"purple", "walrus", "oxtrimble"}
ABOVE, BELOW = "The heron came back to the pond.", "# Next\n\nThe badger dug under the fence."
WIDTHS = [*range(8, 44, 2), 50, 60, 72, 80, 100]
FILLER = "We walked down to the river and sat for a while in the sun with our tea. "
MAIL_HEADERS = "From: a@example.org\nTo: b@example.org\n\n"


def in_a_note(case):
    return f"{ABOVE}\n\n{case}\n\n{BELOW}\n"


def wrapped(markdown, width):
    """Wrap a text as an editor would. Headings and rows have to stay on one line."""
    lines = []
    for line in markdown.split("\n"):
        margin = re.match(r"(?:> ?)* *(?:- |\d\. )?", line)[0]
        indents = {"initial_indent": margin, "subsequent_indent": re.sub(r"[^>]", " ", margin)}
        text = line[len(margin) :].replace(" - ", "\xa0- ")  # or the dash would open a list
        parts = textwrap.wrap(
            text, width, break_long_words=False, break_on_hyphens=False, **indents
        )
        is_one_line = line.startswith("#") or "|" in line or "   " in line
        lines += [line] if is_one_line or not parts else parts
    return "\n".join(lines).replace("\xa0", " ")


class Readers:
    """The tokens that a text teaches through an open buffer, the indexer and `build`."""

    def __init__(self, folder, vocabulary):
        self._folder, self._numbers = folder, count()
        self._known_words, self._cache = KnownWords([vocabulary]), Cache()

    def buffer(self, text, suffix):
        extractor = TokenExtractor(self._known_words)
        buffer = Buffer(Document(text, syntax_of_file(suffix)), None, extractor)
        buffer.catch_up(float("inf"), None)
        return [extractor.table.tokens[i] for i in buffer.shared(frozenset(), 0).ids]

    def indexer(self, text, suffix):
        file_store = FileStore(
            self._known_words, self._cache, mailboxes := Mailboxes(["a@example.org"])
        )
        fingerprints = [Fingerprint(str(self._saved(text, suffix)), 0, 0, 0)]
        file_store.update(
            mailboxes.with_own_messages(fingerprints) if suffix == ".eml" else fingerprints, print
        )
        words, ids, *_ = file_store.joined()
        return [words[i] for i in ids]

    def builder(self, text, suffix, **options):
        recipe = Recipe((source_at(path := self._saved(text, suffix)),), **options)
        knows = self._known_words.knows
        parts = read_source(recipe.sources[0], [path], recipe, frozenset(), knows, pytest.fail)
        return tokenise("".join(training for training, _ in parts))

    def check(self, text, suffix, wanted=("heron", "badger")):
        """Check that all three readers hide the secret, keep its prose and agree on the rest."""
        opened, closed, built = (
            {token.lower() for token in read(text, suffix) if is_word(token)}
            for read in (self.buffer, self.indexer, self.builder)
        )
        assert not HIDDEN & (opened | closed), text
        assert closed.issuperset(wanted), text
        assert opened == closed or suffix == ".eml", text  # which knows of what it quotes
        # `build` drops the parts of a key such as `Oxtrimble-1987` later, from its vocabulary.
        if not re.search(r"(?i)xtrimble-", text):
            assert not HIDDEN & built, text
            assert set(filter(self._known_words.knows, built ^ closed)) == set(), text

    def _saved(self, text, suffix):
        return write(self._folder / f"{next(self._numbers)}{suffix}", text)


@pytest.fixture
def readers(tmp_path, vocabulary):
    return Readers(tmp_path, vocabulary)


@pytest.mark.parametrize("suffix", [".md", ".txt", ".eml"])
def test_every_secret_is_hidden_at_every_width(readers, suffix):
    for case in CASES:
        for text in {wrapped(in_a_note(case), width) for width in WIDTHS}:
            readers.check(MAIL_HEADERS * (suffix == ".eml") + text, suffix)


def test_a_line_break_at_any_one_space_gives_nothing_away(readers):
    for case in CASES:
        if not re.search(r"[#|>\n]| - |  ", case):
            for space in re.finditer(" ", case):
                readers.check(in_a_note(f"{case[: space.start()]}\n{case[space.end() :]}"), ".txt")


SENTENCES = [case for case in CASES if not re.search(r"[#|\n`]|^- |  ", case)]


@pytest.mark.parametrize("suffix", [".md", ".txt", ".rst", ".tex"])
def test_a_secret_is_hidden_wherever_a_long_paragraph_is_cut_into_blocks(readers, suffix):
    @settings(SEEDED, max_examples=100)
    @given(
        st.sampled_from([case for case in SENTENCES if case.endswith(".")]),
        st.integers(1850, 2050),
        st.integers(15, 90),
    )
    def check(sentence, offset, width):
        above = (FILLER * 30)[:offset].rpartition(" ")[0]
        text = wrapped(f"{above}. {sentence} {FILLER * 9}", width)
        readers.check(f"{ABOVE}\n\n{text}\n", suffix, wanted=["heron"])

    check()


def test_a_label_typed_just_above_a_cut_reaches_the_value_below_it():
    document = Document("we sat in the sun\n" * 112 + f"is {VALUE}.\n", MARKDOWN)
    assert document.lines_of(1).start == 112
    document.edit(Position(111, 14), Position(111, 17), "wifi password at the house")
    assert "walrus" not in "".join(document.all_prose())


@pytest.mark.parametrize(
    "sentence",
    [
        "the wifi password\nis purple monkey dishwasher.",
        "the password for the\nguest wifi is Oxtrimble.",
        "My security\nanswer is Featherstonehaugh.",
    ],
)
def test_a_wrapped_label_gives_what_one_line_gives(readers, sentence):
    text = f"{sentence} Then we met Zorblax in town."
    tokens = readers.buffer(text, ".md")
    assert tokens == readers.buffer(text.replace("\n", " "), ".md")
    assert "Zorblax" in tokens


def test_a_value_below_its_label_is_not_taken_for_the_labels_end(readers):
    readers.check(in_a_note("Password for router\nmy walrus is fat."), ".md")


def test_prose_teaches_the_same_tokens_at_any_usual_width(readers):
    paragraphs = [
        *(FIXTURES / "garden.txt").read_text().split("\n"),
        "Later we asked Sam whether the password for the shed was still written on the card, and "
        "then went on to the market with Zorblax. The secret: always go early with Quuxley.",
        *(f"{FILLER}{case} {FILLER}" for case in SENTENCES if case.endswith(".")),
    ]
    text = "\n\n".join(paragraphs)
    on_one_line = readers.buffer(text, ".md")
    for width in range(40, 120):
        assert readers.buffer(wrapped(text, width), ".md") == on_one_line, width


@pytest.mark.parametrize("options", [{}, {"wrapped": True}, {"sample": 0.5}])
def test_secrets_deep_in_a_corpus_are_hidden_too(readers, options):
    notes = (wrapped(in_a_note(case), 30) for case in CASES if "xtrimble-" not in case.lower())
    text = "".join(f"{FILLER}\n" * 150 + f"\n{note}\n" for note in list(notes) * 3)
    tokens = readers.builder(text, ".txt", **options)
    assert not HIDDEN & set(map(str.lower, tokens))
    assert tokens.count("river") == pytest.approx(
        text.count("river") * options.get("sample", 1), rel=0.1 if "sample" in options else 0
    )


@settings(SEEDED, max_examples=1000)
@given(
    texts(
        *("pass", "Secret", "tokens", "login", "API", "key", "security", "answer", "the", "is"),
        *("for", "and", "list", "walrus", " ", " ", " ", "\n", "\n\n", "\n> ", "**", "# ", "- "),
        *(":", ",", ".", "|", "=", "(", ")", "2"),
        most=12,
    )
)
def test_text_that_the_quick_search_skips_holds_nothing_to_hide(text):
    if not possible_label_offsets(text):
        paragraphs = PLAIN.paragraphs(split_lines(text), TOP)
        prose, label_scope = redact(paragraphs)
        assert prose.count(OPAQUE_MARKER) == sum(p.text.count(OPAQUE_MARKER) for p in paragraphs)
        assert label_scope == EMPTY_SCOPE


def test_a_stray_fence_does_not_hide_a_whole_corpus_and_a_long_one_is_still_code(readers):
    prose, code = f"{FILLER}\n" * 20_000, f"{VALUE}\n" * 300
    tokens = readers.builder(f"{prose}```\n{code}```\n{prose}```\n{prose}", ".txt")
    assert "walrus" not in tokens
    assert tokens.count("river") > 59_000


@pytest.mark.parametrize("suffix", [".md", ".txt"])
def test_no_secret_reaches_a_built_model(tmp_path, suffix):
    for number, case in enumerate(CASES):
        for width in (12, 30, 200):
            write(tmp_path / "notes" / f"{number}-{width}{suffix}", wrapped(in_a_note(case), width))
    words = set(map(str.lower, Model(build_from(tmp_path, tmp_path / "notes")).tokens))
    assert {"heron", "badger"} <= words
    assert not HIDDEN & words


@pytest.mark.parametrize(
    ("suffix", "shape"),
    [
        (
            ".tex",
            "\\begin{description}\n\\item[Password:] @@\n\\item[Note:] ##\n\\end{description}",
        ),
        (".tex", "\\section{Wifi\npassword}\n@@\n\\section{Other}\n##"),
        (
            ".tex",
            "\\begin{tabular}{lll}\nA & Password & B \\\\\na\n& @@\n& ## \\\\\n\\end{tabular}",
        ),
        (".adoc", "|===\n|Site |Password |Note\n\n|Bank\n|@@\n|##\n\n|Mail\n|@@\n|b\n|==="),
        (".adoc", '[cols="3*"]\n|===\n|Site\n|Password\n|Note\n|Bank\n\n|@@\n\n@@\n|##\n|==='),
        (".adoc", "|===\n|Site\n|Password\n|Note\n\n|Bank\n|@@\n|##\n|==="),
        (".adoc", ",===\nSite,Password,Note\nBank,@@,##\n,==="),
        (".rst", ".. list-table::\n\n   * - Password\n     - Note\n   * - @@\n     - ##"),
        (".typ", "#table(columns: 2,\n  [Password], [Note], [a],\n\n  [##], [@@], [b])"),
        (".md", "+--+--+\n| API | Note |\n| key | |\n+==+==+\n| @@ | ## |\n+--+--+"),
        (".md", "We met %%@@%% there. ##"),
        (".md", "%%\n@@\n\n- @@\n%% ##"),
        (".md", "## %% and\n@@\n@@ %%"),
        (".tex", "\\paragraph{Password} @@\n\n##"),
        (".eml", MAIL_HEADERS + "~~~\n@@\n~~~\n- ```\n  @@```\n\n##"),
        (".eml", MAIL_HEADERS + "```\n@@\n\n@@\n```\n##"),
    ],
)
def test_each_format_hides_its_own_shapes(readers, suffix, shape):
    text = shape.replace("@@", VALUE).replace("##", "We saw the heron there.")
    readers.check(text + "\n", suffix, wanted=["heron"])


def test_a_subject_is_a_label_for_the_whole_message(readers):
    for subject, is_hidden in (
        ("Re: Wifi\n password", True),
        ("Your new password", True),
        ("Lunch", False),
    ):
        text = f"Subject: {subject}\n{MAIL_HEADERS}Hi Sam,\n\nHere you are.\n\n{VALUE}\n"
        for read in (readers.buffer, readers.indexer, readers.builder):
            assert ("walrus" not in read(text, MAIL.suffixes[0])) == is_hidden


PANDOC_FORMATS = {
    **{"latex": ".tex", "rst": ".rst", "org": ".org", "typst": ".typ", "asciidoc": ".adoc"},
    **{"markdown": ".md", "gfm": ".txt"},
}


@pytest.mark.pandoc
@pytest.mark.parametrize("name", PANDOC_FORMATS)
@pytest.mark.parametrize("width", [14, 30, 72])
def test_every_secret_is_hidden_in_every_format(readers, name, width):
    divider = "Now for another case."
    notes = f"\n\n{divider}\n\n".join(map(in_a_note, CASES))
    command = ["pandoc", "--from=gfm+hard_line_breaks", f"--to={name}", f"--columns={width}"]
    converted = subprocess.check_output(command, input=notes, encoding="utf-8")
    documents = re.split(divider.replace(" ", r"\s"), converted)
    assert len(documents) == len(CASES)
    for case, text in zip(CASES, documents, strict=True):
        # Pandoc drops the spaces that lay out a table, and indents code, which plain text reads.
        if "    " not in case and (name != "gfm" or "```" not in case):
            readers.check(text, PANDOC_FORMATS[name])
