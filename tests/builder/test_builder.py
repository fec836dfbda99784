"""The builder on real input, and when things go wrong."""

import bz2
import gzip
import json
import lzma
import random
import re
import signal
import subprocess
from types import SimpleNamespace

import psutil
import pytest

from foreword.errors import ForewordError
from foreword_builder.corpus.holdout import sample_and_hold_out
from foreword_builder.corpus.passages import passages_of
from foreword_builder.corpus.read import read_source
from foreword_builder.recipe import Recipe, read_recipe, source_at
from tests.support.building import FIXTURES, Model, build_from, error_message, random_text, run
from tests.support.writing import SEED_PHRASE, eventually, posix_only, write

GARDEN = FIXTURES / "garden.txt"
OLD_MODEL = (FIXTURES / "format-1.fwm").read_bytes()


def build(*arguments, **options):
    return run("foreword-model", "build", *arguments, **options)


def test_a_few_hundred_words_make_a_working_model(tmp_path):
    model = tmp_path / "garden.fwm"
    assert "Counting" in build(GARDEN, "-o", model).stderr
    assert (
        run("foreword", "predict", "along the south", "-n", 1, "--model", model).stdout == "wall\n"
    )
    assert "garden.txt: 2" in run("foreword-model", "info", model).stdout
    assert run("foreword-model", "export", model, "-o", tmp_path / "a.arpa").returncode == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.arpa", "garden.fwm"]


def test_jobs_do_not_change_the_file(tmp_path):
    (corpus := tmp_path / "a.txt").write_text(random_text(3000))
    build(corpus, "-o", tmp_path / "one", "--jobs", 1, "--memory", "400MB", "--sample", 0.5)
    build(corpus, "-o", tmp_path / "three", "--jobs", 3, "--sample", 0.5)
    build(corpus, "-o", tmp_path / "reseeded", "--sample", 0.5, "--seed", 1)
    one, three, reseeded = ((tmp_path / n).read_bytes() for n in ("one", "three", "reseeded"))
    assert one == three != reseeded


def sample_of(path, share):
    recipe = Recipe((source_at(path),), sample=share)
    parts = read_source(recipe.sources[0], [path], recipe, frozenset(), bool, pytest.fail)
    return "".join(training for training, _ in parts)


def test_a_sample_is_spread_over_a_large_file_however_it_is_saved(tmp_path):
    text = "".join(f"This is the line with the number {n}\n" for n in range(200_000))
    sample = sample_of(write(tmp_path / "utf-8/a.txt", text), 0.1)
    numbers = [int(number) for number in re.findall(r"\d+", sample)]
    for quarter in range(4):
        assert sum(n // 50_000 == quarter for n in numbers) == pytest.approx(5000, rel=0.3)
    assert len(numbers) == pytest.approx(20_000, rel=0.07)
    assert sample_of(write(tmp_path / "utf-16/a.txt", text, "utf-16"), 0.1) == sample


@pytest.mark.parametrize(
    ("label", "secret"),
    [("# Passwords", "It is the word oxtrimble."), ("Passwords:", "- oxtrimble")],
)
def test_a_label_holds_though_the_sample_leaves_it_out(tmp_path, label, secret):
    prose = 25_000 * "We went for a walk by the river.\n"
    path = write(tmp_path / "a.txt", f"{prose}{label}\n" + 50_000 * f"{secret}\n")
    sample = sample_of(path, 0.1)
    assert "river" in sample
    assert "oxtrimble" not in sample


@pytest.mark.parametrize("line", ["- We went to the river.\n", "Rain Stops Play Again\n"])
def test_a_sample_of_lists_or_headlines_has_its_share(tmp_path, line):
    sample = sample_of(write(tmp_path / "a.txt", 200_000 * line), 0.1)
    assert sample.count(line) == pytest.approx(20_000, rel=0.15)


WRAPPED_PHRASE = SEED_PHRASE.replace(" oyster", "\noyster") + "\nThat is all of it.\n"


@pytest.mark.parametrize("seed", range(6))
def test_a_sample_or_a_holdout_splits_no_seed_phrase(seed):
    text = "We went for a walk.\n" + WRAPPED_PHRASE
    for training, _ in sample_and_hold_out(iter([20 * text]), 0.7, 0.3, random.Random(seed)):
        assert training.count("walnut") == training.count("hammer\noyster") > 0
        assert training.count("walnut") == training.count("gravity")


def test_no_passage_ends_inside_a_seed_phrase():
    passages = list(passages_of([20_000 * WRAPPED_PHRASE]))
    assert len(passages) > 10
    assert all(passage.endswith("all of it.\n") for passage in passages[:-1])


def test_code_is_left_out_of_a_text_file(tmp_path):
    text = "It is `correct horse` now.\n```\nthe wifi is staple\n```\nA stray ``` and a ` tick.\n"
    tokens = set(Model(build_from(tmp_path, text)).tokens)
    assert {"now", "stray", "tick"} <= tokens
    assert not {"correct", "horse", "staple"} & tokens


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.txt.gz", lambda text: gzip.compress(text.encode())),
        ("a.txt.bz2", lambda text: bz2.compress(text.encode())),
        ("a.txt.xz", lambda text: lzma.compress(text.encode())),
        ("a.txt", lambda text: text.encode("utf-8-sig")),
        ("a.txt", lambda text: text.encode("utf-16")),
        ("a.txt", lambda text: text.replace("'", "’").encode("cp1252")),
        ("a.txt", lambda text: text.replace("\n", "\r\n").encode()),
        ("a.txt", lambda text: text.replace("\n", "\r").encode()),
        ("a.txt", lambda text: text.replace("plum ", "pl\0um \x1a").encode()),
    ],
)
def test_files_as_people_save_them(tmp_path, name, save):
    text = GARDEN.read_text() + "We met at the café.\n"
    (folder := tmp_path / "corpus").mkdir()
    (folder / "clean.txt").write_text(text, "utf-8")
    clean = build_from(tmp_path, folder).read_bytes()
    (folder / "clean.txt").unlink()
    (folder / name).write_bytes(save(text))
    assert build_from(tmp_path, folder).read_bytes() == clean


def test_no_line_is_lost(tmp_path):
    text = "one\0 don’t\x1a\n" + "word " * 8000 + "\nlast don't"
    model = Model(build_from(tmp_path, text))
    assert model.file.facts["sources"][0]["words"] == 8004
    assert model.tokens[-4:] == ["don't", "last", "one", "word"]


def test_markdown_gives_only_its_prose_however_long(tmp_path):
    page = "# Big Title\n\nA big\n**title** and [a link](target.md).\n\n```\ncode\n\ncode\n```\n\n"
    (path := tmp_path / "a.md").write_text(f"---\nmeta: data\n---\n{page * 15000}password: fishy")
    model = Model(build_from(tmp_path, path))
    assert [t for t in model.tokens if t.isalpha()] == [
        "a",
        "and",
        "big",
        "link",
        "password",
        "title",
    ]
    assert model.score("a big title") > 0.7


def test_a_line_ends_the_context_unless_wrapped(tmp_path):
    text = "we drink\ngreen tea\n\n" * 9
    assert Model(build_from(tmp_path, text)).score("drink green") < 0.1
    wrapped = Model(build_from(tmp_path, text, wrapped=True))
    assert wrapped.score("we drink green") > 0.5
    assert wrapped.score("green tea we") < 0.1


@pytest.mark.parametrize(
    ("text", "typed", "accepted"),
    [
        ("Der Hund ist dick. Ich sehe den Hund.", "Ich sehe den ", "Ich sehe den Hund"),
        ("Der Hund ist dick. Ich sehe den Hund.", "Der Hund ist ", "Der Hund ist dick"),
        ("Wir nehmen Tee bzw. auch Saft mit.", "Tee bzw. ", "Tee bzw. auch"),
        ("Je vois l'homme et l’eau.", "Je vois l’", "Je vois l’homme"),
        ("Perfecto. ¿Qué pasa? No sé qué pasa.", "Perfecto. ¿", "Perfecto. ¿Qué"),
        ("Bien. ¿Qué pasa? No sé qué pasa.", "No sé ", "No sé qué"),
        ("Я живу в Москве. Привет всем.", "Я живу в ", "Я живу в Москве"),
    ],
)
def test_other_languages(tmp_path, writer_with, text, typed, accepted):
    model = build_from(tmp_path, f"{text}\n" * 10)
    assert writer_with(model=str(model), learn=False).accept(typed) == accepted


def test_an_english_corpus_gets_the_blocklist_unless_another_is_named(tmp_path, writer_with):
    text = "It is the damn rain that you hear.\n" * 5
    (blocklist := tmp_path / "words.txt").write_text("# weather\nRAIN\n", "utf-16")
    writer = writer_with(model=str(build_from(tmp_path, text)))
    assert "damn" not in writer.words("It is the ")
    writer = writer_with(model=str(build_from(tmp_path, text, blocklist=blocklist)))
    assert writer.words("It is the ")[0] == "damn"
    assert "rain" not in writer.words("It is the damn ")


@pytest.mark.parametrize(
    ("options", "words"), [({"vocabulary": 1}, 1), ({"coverage": 0.8}, 2), ({"min_count": 2}, 2)]
)
def test_vocabulary_limits(tmp_path, options, words):
    model = Model(build_from(tmp_path, "aa aa aa aa aa aa bb bb bb cc\n", **options))
    assert [token for token in model.tokens if token.isalpha()] == ["aa", "bb"][:words]


def test_a_recipe_holds_the_options_and_the_command_line_overrules_it(tmp_path):
    (recipe := tmp_path / "recipe.toml").write_text(
        'order = 2\nsmoothing = "katz"\nmax-size = "1MB"\n'
        '[[source]]\npath = "garden.txt"\nweight = 2\ncredit = "Us"\n'
    )
    build(
        FIXTURES, "--recipe", recipe, "--order", 3, "--weight", "garden.txt=4", "-o", tmp_path / "m"
    )
    facts = json.loads(run("foreword-model", "info", tmp_path / "m", "--json").stdout)
    source = facts["sources"][0]
    assert (facts["order"], facts["smoothing"]) == (3, "katz")
    assert (source["weight"], source["credit"]) == (4, "Us")


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("oder = 3", "'oder' is not a key"),
        ("order = 9", "from 2 to 5"),
        ("[[source]]", "path"),
        ("source = 3", "as a .*source.* table"),
        ("source = [3]", "needs a path"),
        ("blocklist = 3", "blocklist must be text"),
        ("[[source]]\npath = 3", "path must be text"),
        ("order =", "not valid TOML"),
    ],
)
def test_a_bad_recipe(tmp_path, toml, cause):
    (recipe := tmp_path / "recipe.toml").write_text(toml)
    with pytest.raises(ForewordError, match=cause):
        read_recipe(recipe, tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", None, "does not exist"),
        ("a.txt", b"", "no words"),
        ("a.txt", "今天天气很好，我们去公园散步。".encode(), "without spaces"),
        ("a.txt", bytes(range(256)) * 4, "not text"),
        ("a.txt.xz", lzma.compress(b"some words " * 99)[:-20], "cut short"),
        ("a.txt", "Привет всем, кто здесь".encode() + b"\xe9 ", "bytes of another encoding"),
        ("a.txt.gz", gzip.compress(b"some words " * 99, mtime=0)[:10] + b"\xff" * 30, "damaged"),
        ("a.txt.gz", b"some words", "damaged"),
        ("a.txt.bz2", b"some words", "damaged"),
        ("a.xml", b"<mediawiki>\n[[link]]", "WikiExtractor"),
    ],
)
def test_a_bad_corpus_gives_one_message_and_keeps_the_old_model(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    (model := tmp_path / "model").write_bytes(OLD_MODEL)
    assert cause in error_message(build(tmp_path / name, "-o", model))
    assert model.read_bytes() == OLD_MODEL
    assert {path.name for path in tmp_path.iterdir()} <= {name, "model"}


def test_the_output_may_not_be_an_input(tmp_path):
    (corpus := tmp_path / "a.txt").write_text("my only copy")
    assert "also an input" in error_message(build(tmp_path, "-o", corpus))
    assert corpus.read_text() == "my only copy"


@pytest.mark.parametrize(
    "command",
    [("build", GARDEN), ("report", GARDEN), ("export", FIXTURES / "format-1.fwm")],
    ids=["model", "report_page", "arpa"],
)
def test_only_a_file_of_the_same_kind_is_replaced(tmp_path, command):
    for text in ("FOREWORD\n\nMy only copy.", "<!doctype html><title>Mine</title>"):
        chapter = write(tmp_path / "one.txt", text)
        assert "left as it is" in error_message(run("foreword-model", *command, "-o", chapter))
        assert chapter.read_text() == text
    for _ in range(2):
        assert run("foreword-model", *command, "-o", tmp_path / "output").returncode == 0


def test_a_folder_gives_what_the_learner_would_take_and_the_rest_is_named(tmp_path):
    skipped = {
        "ignored.txt": "ignored by git",
        "Passwords 2024.txt": "secrets",
        "Secrets/": "secrets",
        "env/": "virtual environment",
        "requirements.txt": "not writing",
        "output.txt": "not writing",
        "thesis.docx": "not a kind of text",
        "paper.pdf": "not a kind of text",
        "damaged.txt": "another encoding",
    }
    folder = tmp_path / "notes"
    for name in skipped:
        write(folder / (name + "a.txt" * name.endswith("/")), "the oxtrimble word")
    write(folder / ".gitignore", "ignored.txt")
    write(folder / "env" / "pyvenv.cfg")
    write(folder / "output.txt", "10:11:12 INFO the oxtrimble word\n")
    (folder / "damaged.txt").write_bytes("the oxtrimble café".encode() + b" \xe9 ")
    secrets = (
        "## Passwords\n\n- Bank: it is oxtrimble\n\n## Other\n\n| Site | PIN |\n|-|-|\n"
        f"| Mail | oxtrimble |\n\nWe use Oxtrimble-1987! and {SEED_PHRASE} for the garden.\n"
    )
    secrets += (
        "\nWe log in with the password vexmoor now.\n\nOff we go to the shops.\n\nBank: blintwick\n"
    )
    write(folder / "a.txt", secrets)
    write(folder / "b.md", secrets)
    said = build(folder, "-o", tmp_path / "model", "-q").stderr.splitlines()
    for name, reason in skipped.items():
        assert any(name in line and reason in line for line in said), name
    words = {token.lower() for token in Model(tmp_path / "model").tokens}
    assert "garden" in words
    assert not words & {"oxtrimble", "vexmoor", "blintwick", *SEED_PHRASE.split()}


def test_a_line_of_megabytes_in_another_script_loses_no_word(tmp_path):
    model = Model(build_from(tmp_path, "я " + "привет всем " * 150_000 + "конец"))
    assert model.file.facts["sources"][0]["words"] == 300_002
    assert model.tokens[-4:] == ["всем", "конец", "привет", "я"]


def test_an_accent_far_into_a_file_decides_its_encoding(tmp_path):
    text = "We drink tea.\n" * 100_000 + "We met at the café, didn’t we?\n"
    assert "café" in Model(build_from(tmp_path, write(tmp_path / "a.txt", text, "cp1252"))).tokens


def test_too_little_room_is_found_before_the_work_begins(tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=1000))
    with pytest.raises(ForewordError, match="--scratch"):
        build_from(tmp_path, random_text(100))


@pytest.fixture
def big_build(tmp_path):
    """Yield the command for a build that takes a while. Afterwards, nothing may have changed."""
    (tmp_path / "a.txt").write_text(random_text(5000) * 30)
    (tmp_path / "model").write_bytes(OLD_MODEL)
    yield ["foreword-model", "build", str(tmp_path / "a.txt"), "-o", str(tmp_path / "model")]
    assert (tmp_path / "model").read_bytes() == OLD_MODEL
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.txt", "model"]


@posix_only
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGTERM", "SIGHUP", None])
def test_an_interruption_or_a_dead_worker(big_build, tmp_path, signal_name):
    def allow_ctrl_c():  # a shell ignores it in background jobs
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    with subprocess.Popen(
        big_build, stderr=subprocess.PIPE, text=True, preexec_fn=allow_ctrl_c
    ) as run:
        eventually(lambda: any(tmp_path.glob(".foreword-*/*.lines")))
        if signal_name:
            run.send_signal(signal.Signals[signal_name])
        else:
            psutil.Process(run.pid).children()[-1].kill()
        errors = run.communicate(timeout=30)[1]
    assert run.returncode == 1
    assert "Traceback" not in errors
    assert ("Aborted" if signal_name else "worker process died") in errors


@posix_only
def test_a_disk_that_fills(big_build):
    import resource

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8_000_000, 8_000_000))

    assert "has room" in error_message(run(*big_build, preexec_fn=limit_files))
