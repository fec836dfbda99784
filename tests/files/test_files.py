"""Which files are learned from, and how their bytes become text."""

import os
import shutil
import subprocess
import tempfile
import unicodedata
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreword.errors import UnreadableError
from foreword.files import walk
from foreword.indexer.cache import Cache, Fingerprint
from foreword.indexer.file_store import FileStore
from foreword.indexer.mailboxes import Mailboxes
from foreword.indexer.scan import Scan
from foreword.learning.known_words import KnownWords
from foreword.learning.scope import LearningScope
from foreword.settings import Settings
from foreword.text.encoding import decode
from foreword.text.syntaxes import syntax_of_file
from foreword.text.syntaxes.asciidoc import AsciiDoc
from tests.support.building import Model, build_from
from tests.support.client import Client
from tests.support.writing import NOTE, SEEDED, knows, posix_only, write


def found(root, *exclude):
    fingerprints = Scan(LearningScope((root.resolve(),), exclude), print).files
    return {
        Path(fingerprint.path).relative_to(root.resolve()).as_posix()
        for fingerprint in fingerprints
    }


def git(folder, *arguments):
    if os.name == "nt" and not shutil.which("git"):
        pytest.skip("Wine has no git")
    return subprocess.check_output(["git", "-C", folder, *arguments], text=True)


@pytest.fixture
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.delenv("GIT_CONFIG_GLOBAL", raising=False)
    return folder


def test_what_is_skipped(tmp_path):
    root = tmp_path / "repository" / "notes"
    (root.parent / ".git").mkdir(parents=True)
    write(root.parent / ".gitignore", "outer.md\nnotes/\n")
    write(root / ".gitignore", "\ufeffignored/\r\n*.tmp.md\r\n[\r\n!\r\n")
    write(root / "sub" / ".gitignore", "!kept.tmp.md\n!private.md\n", "utf-16")
    wanted = {"a.md", "sub/b.TXT", "sub/kept.tmp.md"}
    for name in (
        *wanted,
        *("outer.md", "ignored/a.md", "x.tmp.md", "sub/private.md", "diary/a.md", "code.py"),
        *(
            ".hidden/a.md",
            ".a.md",
            "node_modules/a/a.md",
            "env/a.md",
            "env/pyvenv.cfg",
            "full/a.md",
        ),
    ):
        write(root / name)
    (root / "link.md").symlink_to(write(tmp_path / "outside" / "a.md"))
    (root / "linked").symlink_to(tmp_path / "outside")
    assert found(root, "private.md", "diary/**", f"{root}/full") == wanted


FOLDERS = ("", "d/", "priv/", "d/priv/", "d/d/", "priv/d/")
NAMES = ("a.md", "b.private.md", "[a].md")
BODIES = (
    *("*", "*/", "**", "*.md", "*.private.md", "a.md", "/a.md", "[ab]*.md", "\\[a].md", "?.md"),
    *("d", "d/", "/d", "priv/", "d/priv", "d/*", "d/**", "**/d/", "*/a.md", "d/**/a.md", "[", "#a"),
)
IGNORE_FILES = st.lists(st.tuples(st.sampled_from(["", "!"]), st.sampled_from(BODIES)), max_size=3)


def test_it_finds_what_git_finds(tmp_path, home):
    git(tmp_path, "init", "--quiet")
    for folder in FOLDERS:
        for name in NAMES:
            write(tmp_path / folder / name)
    places = [home / ".config/git/ignore", tmp_path / ".git/info/exclude"]
    places += [tmp_path / folder / ".gitignore" for folder in FOLDERS[:4]]

    @settings(SEEDED, max_examples=400)
    @given(st.lists(IGNORE_FILES, min_size=len(places), max_size=len(places)))
    def check(contents):
        for place, patterns in zip(places, contents, strict=True):
            write(place, "".join(f"{negation}{body}\n" for negation, body in patterns))
        listed = git(tmp_path, "ls-files", "--others", "--exclude-standard").splitlines()
        assert found(tmp_path) == {name for name in listed if name.endswith(".md")}

    check()


@pytest.mark.parametrize(
    "section",
    [
        "include",
        'includeIf "gitdir:{}/"',
        'includeIf "onbranch:a"',
        'includeIf "hasconfig:remote.*.url:a"',
    ],
)
def test_gits_settings_are_followed_into_worktrees(tmp_path, home, section):
    write(home / ".gitconfig", f"[{section.format(tmp_path)}]\npath = more\n")
    write(home / "more", "[core]\nexcludesFile = ~/ignored\n")
    write(home / "ignored", "global.md\n")
    git(tmp_path, "init", "--quiet", "main")
    author = ("-c", "user.name=a", "-c", "user.email=a@example.com")
    git(tmp_path / "main", *author, "commit", "--allow-empty", "-m", "a")
    git(tmp_path / "main", "worktree", "add", "--quiet", "../linked")
    write(tmp_path / "main/.git/info/exclude", "private.md\n")
    for name in ("global.md", "private.md", "a.md"):
        write(tmp_path / "linked" / "notes" / name)
    assert found(tmp_path) == {"linked/notes/a.md"}
    assert found(tmp_path / "linked" / "notes") == {"a.md"}


def test_an_include_that_may_not_be_met_takes_nothing_away(tmp_path, home):
    config = '[core]\nexcludesFile = ~/usual\n[includeIf "gitdir:/elsewhere/"]\npath = more\n'
    write(home / ".gitconfig", config)
    write(home / "more", "[core]\nexcludesFile = ~/other\n")
    write(home / "usual", "usual.md\n")
    write(home / "other", "other.md\n!usual.md\n")
    (tmp_path / ".git").mkdir()
    for name in ("usual.md", "other.md", "a.md"):
        write(tmp_path / name)
    assert found(tmp_path) == {"a.md"}


@pytest.mark.parametrize(
    ("setting", "is_true"),
    [("= yes", True), ("= On", True), ("= 1", True), ("", True), ("= no", False), ("= 0", False)],
)
def test_gits_booleans(tmp_path, home, setting, is_true):
    write(tmp_path / ".git" / "config", f"[core]\nignorecase {setting}\n")
    write(tmp_path / ".gitignore", "B.md\n")
    write(tmp_path / "a.md")
    write(tmp_path / "b.md")
    assert found(tmp_path) == ({"a.md"} if is_true else {"a.md", "b.md"})


@pytest.mark.parametrize(
    "files",
    [
        {".gitattributes": "notes/my?diary/** filter=git-crypt diff=git-crypt\n*.png filter=lfs"},
        {".gitattributes": '*.md filter=lfs\n"notes/my diary/*" filter=sops\n*.md text'},
        {".gitattributes": "* filter=crypt", "notes/.gitattributes": "/a.md !filter"},
        {".gitattributes": "[attr]hush filter=age\n", "notes/.gitattributes": "b.md hush"},
        {".git/info/attributes": "b.md filter=mine", "notes/.gitattributes": "*.md -filter"},
    ],
)
def test_what_git_encrypts_is_not_read(tmp_path, home, files):
    (tmp_path / ".git").mkdir()
    for name, text in {**files, "notes/a.md": NOTE, "notes/my diary/b.md": NOTE}.items():
        write(tmp_path / name, text)
    assert found(tmp_path) == {"notes/a.md"}
    assert found(tmp_path / "notes" / "my diary") == set()


DECOMPOSED = unicodedata.normalize("NFD", "privé")


@pytest.mark.parametrize(
    ("folder", "pattern"),
    [
        *(("private", p) for p in ("./private", "./private/", "private/*", "../work/private")),
        *(("private", p) for p in ("{}/link/private", "{}/link/priv*/**", "~/link/private/")),
        *(("[2024] diary", p) for p in ("[2024] diary", "{}/link/[2024] diary", "\\[2024] diary")),
        *((DECOMPOSED, "privé"), ("privé", DECOMPOSED), (DECOMPOSED, "{}/work/privé")),
        *(("private", p) for p in ("{{private,other}}/**", ".\\private", "private//a.md")),
        ("private", "{}/work/**/private"),
        *(("#drafts", "#drafts"), ("Private", "[[:upper:]]*")),
    ],
)
@posix_only
def test_exclude_as_people_write_it(tmp_path, monkeypatch, folder, pattern):
    monkeypatch.setenv("HOME", str(tmp_path))
    write(tmp_path / "work" / folder / "a.md")
    write(tmp_path / "work" / "public" / "a.md")
    (tmp_path / "link").symlink_to(tmp_path / "work")
    assert found(tmp_path / "link", pattern.format(tmp_path)) == {"public/a.md"}


@pytest.mark.parametrize(
    "pattern",
    [
        *("{root}/Été/2024", "{root}/Été/2024/", "{slashed}/Été/2024", "{shouted}/ÉTÉ/2024"),
        *("Été/2024", "Été\\2024", "été/2024/", "~/work/Été/2024", "{root}/**/2024/*.md"),
    ],
)
def test_exclude_takes_this_platforms_paths_in_any_case(home, pattern):
    root = home / "work"
    write(root / "Été" / "2024" / "a.md")
    write(root / "Été" / "b.md")
    forms = {"root": root, "slashed": root.as_posix(), "shouted": str(root).upper()}
    as_typed = pattern if "slashed" in pattern else pattern.replace("/", os.sep)
    settings, problems = Settings().updated({"exclude": [as_typed.format(**forms)]})
    assert (found(root, *settings.exclude), problems) == ({"Été/b.md"}, [])


@pytest.mark.parametrize(
    ("status", "is_placeholder"),
    [
        ({"st_file_attributes": 0x400020}, True),
        ({"st_file_attributes": 0x20}, False),
        ({"st_flags": 0x40000020}, True),
        ({"st_flags": 0x20}, False),
    ],
)
def test_a_cloud_placeholder_is_not_read(tmp_path, monkeypatch, status, is_placeholder):
    write(tmp_path / "a.md")
    judge = walk.is_in_the_cloud
    monkeypatch.setattr(walk, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(walk, "is_in_the_cloud", lambda _: judge(SimpleNamespace(**status)))
    assert found(tmp_path) == (set() if is_placeholder else {"a.md"})


@pytest.mark.parametrize(
    "malformed",
    [{"exclude": "private"}, {"exclude": ["a", 3]}, {"exclude": ["[private"]}, {"learn": "no"}],
)
def test_nothing_is_learned_until_a_bad_setting_is_corrected(tmp_path, own_cache, malformed):
    write(tmp_path / "a.md")
    with Client() as client:

        def knows_after(change):
            client.notify("workspace/didChangeConfiguration", settings={"foreword": change})
            client.wait_until_idle()
            return "Zorblax" in client.labels(0, 8)

        client.start(malformed, [tmp_path])
        client.open("Ask Zorb")
        assert not knows_after({"maxSuggestions": 3})
        assert list(own_cache.iterdir()) == []
        assert knows_after({"exclude": [], "learn": True})
        (message,) = client.messages
        assert "Nothing is learned" in message


@posix_only
def test_an_unreadable_folder_costs_only_itself():
    with tempfile.TemporaryDirectory() as name:
        (root := Path(name)).chmod(0o755)
        for number in range(20):
            write(root / f"{number}.md")
        (root / "lost+found").mkdir(0)
        user = os.geteuid()
        os.seteuid(user or 65534)  # root can read anything
        try:
            scan = Scan(LearningScope((root,), ()), print)
        finally:
            os.seteuid(user)
    assert len(scan.files) == 20
    assert scan.errors == {f"{root}/lost+found": "cannot be read: Permission denied."}


def test_a_failed_read_is_named_and_tried_again(tmp_path, vocabulary):
    (path := tmp_path / "a.md").mkdir()
    fingerprints = [Fingerprint(str(path), 0, 0, 0)]
    file_store = FileStore(KnownWords([vocabulary]), Cache(), Mailboxes(()))
    file_store.update(fingerprints, print)
    assert "cannot be read" in file_store.errors[str(path)]
    path.rmdir()
    write(path)
    assert file_store.update(fingerprints, print)
    assert "Zorblax" in file_store.joined().words


RUSSIAN = "Вчера мы долго гуляли по городу, а потом пили чай на кухне.\n"
GERMAN = "Wir müssen früh über die Brücke, später wär’s schöner.\n"
SAVED = [
    *((RUSSIAN, encoding) for encoding in ("cp1251", "koi8-r", "cp866", "utf-16-le", "utf-16")),
    ("Wczoraj poszliśmy do księgarni, żeby kupić nową książkę.\n", "cp1250"),
    *(
        ("Wir müssen früh über die Brücke, später wär’s schöner.\n", e)
        for e in ("mac-roman", "cp1252")
    ),
    ("$x_1$ [a](b) | ** " * 3 + " ×", "utf-8"),
    (NOTE * 20_000 + "We met at the café.\n", "cp1252"),
]


@pytest.mark.parametrize(("text", "encoding"), SAVED, ids=[encoding for _, encoding in SAVED])
def test_text_is_decoded_exactly(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", [RUSSIAN, "We don’t trust it. " * 50, "Wir müssen früh los."])
def test_utf_8_with_a_stray_byte_is_not_garbled(text):
    with pytest.raises(UnreadableError, match="is UTF-8 with bytes of another encoding"):
        decode(text.encode() + b"\xe9" + text.encode())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_as_people_save_them(writer_with, tmp_path, encoding):
    text = "---\r\ntag: Zorbmeta\r\n---\r\nWe don’t trust Zorbléx\0 now."
    write(tmp_path / "a.md", text, encoding)
    words = writer_with(tmp_path).words("About the Zorb")
    assert "Zorbléx" in words
    assert "Zorbmeta" not in words


def test_what_cannot_be_read_is_named_once_with_its_cause(writer_with, tmp_path):
    (tmp_path / "binary.txt").write_bytes(bytes(range(1, 32)) * 9 + NOTE.encode())
    (tmp_path / "damaged.md").write_bytes(f"{NOTE}café ".encode() + b"\xe9 ")
    writer = writer_with(tmp_path)
    assert not knows(writer)
    (warning,) = writer.warnings
    assert "binary.txt is not text" in warning
    assert "damaged.md is UTF-8 with bytes" in warning


@pytest.mark.parametrize(
    ("name", "markup"), [("a.adoc", "<<a, b "), ("a.org", "[[a]["), ("a.tex", "\\item[")]
)
def test_markup_may_nest_without_end(writer_with, tmp_path, name, markup):
    write(tmp_path / name, f"{markup * 2000}\n\n{NOTE}")
    writer = writer_with(tmp_path)
    assert (knows(writer), writer.warnings) == (True, [])


@pytest.fixture
def failing_parser(monkeypatch):
    def fail(self, text):
        raise RecursionError(text)

    monkeypatch.setattr(AsciiDoc, "inline", fail)


def test_a_file_that_a_parser_fails_on_is_named_and_costs_only_itself(
    tmp_path, vocabulary, failing_parser, capsys
):
    paths = [write(tmp_path / "notes/a.adoc", "We met Quuxley."), write(tmp_path / "notes/b.md")]
    file_store = FileStore(KnownWords([vocabulary]), Cache(), Mailboxes(()))
    file_store.update([Fingerprint.of(str(path), path.stat()) for path in paths], print)
    assert "Zorblax" in file_store.joined().words
    assert "RecursionError" in file_store.errors[str(paths[0])]
    assert "Zorblax" in Model(build_from(tmp_path, tmp_path / "notes")).tokens
    said = capsys.readouterr().err
    assert f"Skipped: {paths[0]}" in said
    assert "Quuxley" not in said


def test_a_buffer_that_a_parser_fails_on_costs_only_itself(writer_with, tmp_path, failing_parser):
    path = write(tmp_path / "a.adoc", "We met Quuxley.")
    writer = writer_with(write(tmp_path / "b.md").parent)
    with writer.at(path.read_text(), syntax_of_file(path.name), path):
        assert knows(writer)
    (warning,) = writer.warnings
    assert "a.adoc" in warning


def test_a_line_of_megabytes_is_learned_to_its_end(writer_with, tmp_path):
    write(tmp_path / "a.txt", text := RUSSIAN.replace("\n", " ") * 20_000 + NOTE)
    assert knows(writer_with(tmp_path))
    assert "Zorblax" in writer_with().words(text + "\nAsk Zorb")
