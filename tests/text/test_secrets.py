"""Secrets are never offered or stored, and the prose around them is still learned."""

from itertools import pairwise

import pytest
from hypothesis import given

from foreword.indexer.cache import Cache, Fingerprint
from foreword.indexer.file_store import FileStore
from foreword.indexer.mailboxes import Mailboxes
from foreword.learning.extraction import TokenExtractor
from foreword.learning.known_words import KnownWords
from foreword.text.document import Document, Position
from foreword.text.secrets.labels import label_offsets
from foreword.text.secrets.unknown_words import hide_unknown_secrets
from foreword.text.syntaxes import syntax_of_file
from foreword.workspace.buffer import Buffer
from tests.support.secret_cases import SECRETS, VALUE
from tests.support.writing import NOTE, SEED_PHRASE, SEEDED, cached_bytes, knows, texts, write


def is_offered(writer, text="", **where):
    cues = ("The oxt", "The Oxt", "Bank: o")
    offers = (word for cue in cues for word in writer.words(text + cue, **where))
    return any(word.lower() == "oxtrimble" for word in offers)


@pytest.mark.parametrize("secret", SECRETS)
def test_a_secret_is_not_offered_even_in_its_own_document(learning, secret):
    assert not is_offered(learning, f"{secret}\n\n# Next\n\n" * 5)


@pytest.mark.parametrize(
    ("suffix", "shape"),
    [
        *((suffix, "- Passwords\n  - Mail\n  - {}") for suffix in (".org", ".typ", ".rst")),
        (".adoc", "* Passwords\n** Mail\n** {}"),
        (".tex", "\\item Passwords\n  \\begin{{itemize}}\n  \\item Mail\n  \\item {}"),
        (".org", "| Site | Password |\n|---+---|\n| Bank | {} |"),
        (".rst", "+--+--+\n| Site | Password |\n+==+==+\n| Bank | {} |"),
        (".adoc", "|===\n|Site |Password\n\n|Bank |{}\n|==="),
        (".tex", "\\begin{{tabular}}{{ll}}\nSite & Password \\\\\n\\hline\nBank & {} \\\\"),
        (".org", "* Passwords\nOld ones.\n** Bank\n{}"),
        *((suffix, "== Passwords\n\nOld ones.\n\n=== Bank\n\n{}") for suffix in (".adoc", ".typ")),
        (".tex", "\\section{{Passwords}}\nOld ones.\n\\subsection{{Bank}}\n{}"),
    ],
)
def test_a_label_governs_each_formats_own_lists_tables_and_sections(suffix, shape):
    def prose(text):
        document = Document(text, syntax_of_file(f"a{suffix}"))
        return " ".join(p for block in range(document.block_count) for p in document.prose(block))

    assert "oxtrimble" in prose(shape.format(VALUE).replace("Password", "Garden"))
    assert "oxtrimble" not in prose(shape.format(VALUE))


@pytest.mark.parametrize("suffix", [".md", ".txt", ".rst"])
def test_secrets_leave_no_file_open_or_closed(writer_with, tmp_path, suffix):
    secrets = [s for s in SECRETS if suffix != ".rst" or "```" not in s]  # there it marks a title
    paths = [write(tmp_path / f"{n}{suffix}", f"{NOTE}\n{s}") for n, s in enumerate(secrets)]
    writer = writer_with(tmp_path, max_suggestions=50)
    assert b"Zorblax" in cached_bytes()
    assert b"xtrimble" not in cached_bytes()
    assert not is_offered(writer)
    for path in paths:
        writer.engine.open(path.read_text(), syntax_of_file(path.name), path)
    assert knows(writer)
    assert not is_offered(writer)


@pytest.mark.parametrize(
    "text",
    [
        *("First pass: read the whole Zorblax file", "The secret: always make Zorblax go first"),
        *("Second pass: skim Zorblax chapters", "Token: a word that Zorblax has read"),
        *("The secret:\n\n- Ask Zorblax first.", "## Tokens\n\nWe count them with Zorblax."),
        "## Reset your password\n\nAsk Zorblax for a link.",
        "## Passwords\n\n- Bank: a\n\n## Plans\n\nWe met Zorblax.",
        "Passwords:\n\n- Bank: a\n\nOn Monday we met Zorblax.\n\n- Zorblax is in.",
        "# Strong passwords\n\nWe met Zorblax.",
        "The password manager Zorblax is what we use.",
        "- Password\n- We met Zorblax.",
        "| Password | Note |\n|-|-|\n| a | We met Zorblax. |",
        "The password is long. We met Zorblax.",
        "We all know that the secret is Zorblax.",
        *(
            "# Credentials and experience\n\nWe met Zorblax.",
            "# Open security questions\n\nAsk Zorblax.",
        ),
        "# Academic credentials\n\nI studied under Zorblax.",
        *("Ask Zorblax for the wifi password.", "Password: swordfish\nWe met Zorblax."),
        "Wifi password: swordfish\nCall Zorblax about the fence tomorrow",
    ],
)
def test_a_label_governs_no_more_than_it_should(learning, text):
    assert "Zorblax" in learning.words(f"{text}\n\n# Next\n\nAsk Zorb")


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "First pass: read the wh",
            "First pass: re",
            "The secret: ",
            "The secret: always make su",
        ),
        *("## Credentials\n\nKeep them som", "The password is kept in the sa"),
        *("Password man", "Your password is requ", "Choose a password: it should be "),
    ],
)
def test_a_doubt_silences_nothing(learning, typed):
    assert learning.words(typed)


def test_a_label_typed_or_deleted_above_takes_effect(learning):
    with learning.at(f"## Plans\n\nSee below.\n\n{NOTE}\n## Other\n\nAsk Zorb") as (document, at):
        for heading, is_known in (("Passwords", False), ("Plans", True)):
            line_end = Position(0, len(document.lines[0]) - 1)
            learning.engine.edit(document, Position(0, 3), line_end, heading)
            found = learning.engine.complete(document, at).suggestions
            assert ("Zorblax" in [suggestion.text for suggestion in found]) == is_known


@pytest.mark.parametrize(
    "name",
    [
        "passwords.md",
        "Passwords 2024.txt",
        "logins.txt",
        "Secrets/bank.md",
        "a/API keys/b/c.md",
        "PasswordList.txt",
        "WorkLogins.md",
        "creds.txt",
        "Chapter 3 - Passwords.md",
        "prod-secrets.txt",
    ],
)
def test_files_of_secrets_inform_nothing_else(writer_with, tmp_path, name):
    path = write(tmp_path / name)
    writer = writer_with(tmp_path)
    with writer.at(NOTE, syntax_of_file(path.name), path):
        assert not knows(writer)
    assert not knows(writer)
    assert not knows(writer_with(path.parent))
    assert b"Zorblax" not in cached_bytes()


@pytest.mark.parametrize(
    "name",
    [
        "The Secret Garden.md",
        "login.md",
        "password-manager/plan.md",
        "Compass words.md",
        "Secrets of Sourdough.md",
        "product-requirements.txt",
        "Chapter 3 - Secrets.md",
        "Trade secrets/plan.md",
        "Academic credentials.md",
    ],
)
def test_other_names_are_innocent(writer_with, tmp_path, name):
    write(tmp_path / name)
    assert knows(writer_with(tmp_path))


@pytest.mark.parametrize(
    "on_disk",
    [
        b"VimCrypt~03!" + bytes(range(1, 256)),
        b"-----BEGIN PGP MESSAGE-----\n\nhQEMA\n-----END PGP MESSAGE-----\n",
        b"$ANSIBLE_VAULT;1.1;AES256\n3035\n",
        b"q8Zr+7Lm/0aXk2==\n",
        b"We met Sam.\n" * 500 + b"\n-----BEGIN PGP MESSAGE-----\n\nhQEMA\n",
    ],
)
def test_a_buffer_whose_file_is_encrypted_informs_only_itself(writer_with, tmp_path, on_disk):
    (path := tmp_path / "diary.md").write_bytes(on_disk)
    writer = writer_with(tmp_path)
    with writer.at(NOTE + "Ask Zorb", path=path) as (document, at):
        assert writer.engine.complete(document, at).suggestions[0].text == "Zorblax"
        assert not knows(writer)


def test_an_entry_that_will_be_encrypted_when_saved_informs_only_itself(writer_with, tmp_path):
    path, org = write(tmp_path / "diary.org", "We met Sam."), syntax_of_file("a.org")
    writer = writer_with(tmp_path)
    for tag, is_shared in (("", True), (":crypt:", False)):
        with writer.at(f"* Monday {tag}\n{NOTE}", org, path):
            assert knows(writer) == is_shared


UNCONFIRMED = [
    *("oxtrimble", "Bank: oxtrimble", "- Chase Bank oxtrimble", "bank sam oxtrimble\nmail sam b c"),
    *("| Bank | oxtrimble |", "The wifi at the cabin: oxtrimble", "Bank - Oxtrimble"),
    *("My bank oxtrimble", "Bank: oxtrimble, the same as it was", "Chase sam Oxtrimble"),
    "Bank: oxtrimble (the same as it was in March)",
]


@pytest.mark.parametrize("fragment", UNCONFIRMED)
def test_an_unconfirmed_word_stays_in_its_document(writer_with, tmp_path, fragment):
    path = write(tmp_path / "a.md", text := f"{NOTE}\n" + f"{fragment}\n\n" * 3)
    writer = writer_with(tmp_path, max_suggestions=50)
    assert not is_offered(writer)
    assert b"xtrimble" not in cached_bytes()
    assert is_offered(writer, text, path=path)
    with writer.at(text, path=path):
        assert knows(writer)
        assert not is_offered(writer)


@pytest.mark.parametrize(
    "note",
    [
        *(
            "We met Zorblax.",
            "- Lunch with Zorblax",
            "Call Zorblax tomorrow",
            "Note: Zorblax is in",
        ),
        "The long line above this one was wrapped at the margin, before\nZorblax",
        *("Zorblax: I think we should ship it.", "Attendees: Zorblax, Sam and Ann"),
        "- Zorblax called today",
        "Morgen kommt Zorblax.",
    ],
)
def test_a_name_in_an_ordinary_note_is_learned_from_one_use(writer_with, tmp_path, note):
    write(tmp_path / "a.md", note)
    assert knows(writer_with(tmp_path))


def test_an_unconfirmed_word_is_learned_for_as_long_as_two_files_have_it(writer_with, tmp_path):
    write(tmp_path / "a.md", "# Zorblax")
    assert not knows(writer_with(tmp_path))
    second = write(tmp_path / "b.md", "- Zorblax")
    for _ in ("one file from the cache", "both"):
        writer = writer_with(tmp_path)
        assert knows(writer)
    with writer.at("- Zorblax", path=second):
        assert knows(writer)
    second.unlink()
    assert not knows(writer_with(tmp_path))


SEED_WORDS = SEED_PHRASE.split()


@pytest.mark.parametrize(
    "note",
    [
        SEED_PHRASE,
        SEED_PHRASE.replace("oyster", "oister"),
        f"## Seed phrase\n\n{SEED_PHRASE}",
        f"For the wallet we have {SEED_PHRASE.title()} in the drawer.",
        " ".join(SEED_WORDS[:7]) + "\n" + " ".join(SEED_WORDS[7:]),
        "".join(f"{number}. {word}\n" for number, word in enumerate(SEED_WORDS, 1)),
    ],
)
def test_no_word_of_a_seed_phrase_predicts_the_next(writer_with, tmp_path, note):
    def leaks(above=""):
        cues = ("{} ", "1. {}\n2. ")
        return [
            second
            for first, second in pairwise(SEED_WORDS)
            for cue in cues
            if second in map(str.lower, writer.words(above + cue.format(first)))
        ]

    path = write(tmp_path / "a.md", note)
    writer = writer_with(tmp_path)
    assert leaks() == []
    assert b"ketchup" not in cached_bytes().lower()
    assert leaks(f"{note}\n\n# Next\n\nAnd so on.\n\n") == []
    with writer.at(note, path=path):
        assert leaks() == []


FILES = texts(
    *(
        "\n",
        "\n",
        "\n\n",
        "\r\n",
        "- ",
        "  ",
        "1. ",
        "> ",
        "# ",
        "## ",
        "```\n",
        "---\n",
        "|",
        "\0",
    ),
    *("| a | Password |\n|-|-|\n", "Passwords", "password", "secret", ": ", "`", "<!--", "[a]"),
    *("Bank ", "oxtrimble ", "Grobnitz-1987 ", "We met Zorblax. ", "The day ", "Quuxley"),
    *(" ".join(SEED_WORDS[:6]) + " ", " ".join(SEED_WORDS[6:]) + " ", "a line\n" * 700),
    most=30,
)


@pytest.mark.parametrize("suffix", [".md", ".txt"])
def test_any_file_teaches_the_same_tokens_open_as_closed(tmp_path, vocabulary, suffix):
    cache, known_words = Cache(), KnownWords([vocabulary])

    @SEEDED
    @given(FILES)
    def check(text):
        path = write(tmp_path / f"a{suffix}", text := f"{text}\n\n# Last\n\n{NOTE * 20}")
        extractor = TokenExtractor(known_words)
        buffer = Buffer(Document(text, syntax_of_file(path.name)), path, extractor)
        buffer.catch_up(float("inf"), None)
        opened = [extractor.table.tokens[i] for i in buffer.shared(frozenset(), 0).ids]
        for _ in ("from the file", "from the cache"):
            file_store = FileStore(known_words, cache, Mailboxes(()))
            file_store.update([Fingerprint(str(path), len(text), hash(text), 0)], print)
            words, ids, spans, *_ = file_store.joined()
            closed = [words[i] for i in ids]
            # A file with no word in it is left out, and so its buffer is too.
            assert closed == opened if spans else not any(map(str.isalpha, opened))

    check()


def test_labels_are_found_alike_in_a_line_and_in_a_corpus():
    line = "pw: a, PIN: b, shopping, api_key = c, Kennwort: d, ünd пароль e, contract, seed\n"
    places = label_offsets(line)
    assert len(places) == 6
    expected = [
        start + place for start in range(0, 2000 * len(line), len(line)) for place in places
    ]
    assert label_offsets(2000 * line) == expected


def prose_of(text):
    return "\n".join(Document(text, syntax_of_file("a.md")).all_prose())


def test_a_list_of_sentences_after_a_label_and_its_value_is_still_prose():
    sentence = "We met on Monday and it went well."
    assert sentence in prose_of(f"Password:\nswordfish\n\n- {sentence}\n")


def test_a_label_that_is_a_list_item_hides_its_own_items_and_not_the_next():
    prose = prose_of("- Password:\n  swordfish\n  - The bank has it too.\n- We met on Monday.\n")
    assert "bank" not in prose
    assert "We met on Monday." in prose


@pytest.mark.parametrize(
    ("compound", "is_kept"), [("Quuxley-Zorblax", True), ("Quuxley-Zorblax-Lee", False)]
)
def test_only_two_unknown_names_with_a_hyphen_pass_for_a_surname(vocabulary, compound, is_kept):
    assert (compound in hide_unknown_secrets(f"We met {compound}.", vocabulary.in_model)) == is_kept


def test_a_weak_label_in_a_sentence_leaves_the_sentence_whole():
    sentence = "The parser stops when the token is read."
    assert prose_of(sentence) == sentence
