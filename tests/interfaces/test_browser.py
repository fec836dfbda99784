"""The report and the demo in real Chromium."""

import re
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.building import FIXTURES, random_text, run
from tests.support.writing import CURSOR, eventually

pytestmark = pytest.mark.browser


@pytest.fixture
def page():
    """Provide a page that may reach only loopback and local files, and asks for nothing else."""
    from playwright.sync_api import sync_playwright

    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    problems = []

    def admit(route):
        if route.request.url.startswith(("http://127.0.0.1:", "file:")):
            route.continue_()
        else:
            problems.append(route.request.url)
            route.abort()

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page()
        page.route("**/*", admit)
        page.on("pageerror", problems.append)
        yield page
        browser.close()
    assert problems == []


def test_the_report_shows_its_charts_and_keeps_names_as_text(page, tmp_path):
    name = "<img src=x> & <b>{{ 7 }}.txt"
    shutil.copy(FIXTURES / "garden.txt", tmp_path / name)
    assert (
        run("foreword-model", "report", tmp_path / name, "-o", tmp_path / "r.html").returncode == 0
    )
    page.goto((tmp_path / "r.html").as_uri())
    assert page.locator("#sources td").first.inner_text() == name
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert len(widths) == 2
    assert all(widths)
    triples = page.locator("figure", has_text="3-word phrases").first
    assert triples.locator("tr").first.inner_text().split() == ["the", "plum", "tree", "4"]


def test_the_report_reads_on_a_phone_in_any_script(page, tmp_path):
    corpus = tmp_path / "a-rather-long-name.txt"
    corpus.write_text("किताब मेज़ पर है\n" * 50 + random_text(300), "utf-8")
    (tmp_path / "stop").write_text("है", "utf-8")
    options = ("-o", tmp_path / "r.html", "--stop-words", tmp_path / "stop")
    assert run("foreword-model", "report", corpus, *options).returncode == 0
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((tmp_path / "r.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.locator("#sources td").first.bounding_box()["height"] < 30
    assert page.get_by_role("heading", name="Word cloud").is_visible()
    assert page.locator("#cloud").get_by_text("किताब").bounding_box()["height"] >= 14


@contextmanager
def running_demo():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = probe.getsockname()

    def is_listening():
        with socket.socket() as client:
            return client.connect_ex(address) == 0

    command = ["foreword", "demo", "--port", str(address[1]), "--model", FIXTURES / "format-1.fwm"]
    with subprocess.Popen(command) as server:
        try:
            eventually(is_listening, 60)
            yield f"http://127.0.0.1:{address[1]}"
        finally:
            server.kill()


@pytest.fixture(scope="module")
def address():
    with running_demo() as address:
        yield address


class Demo:
    def __init__(self, page, address):
        from playwright.sync_api import expect

        page.goto(address)
        self.keyboard = page.keyboard
        self.box, self.buttons = page.get_by_label("Your text"), page.get_by_role("button")
        self.expect = expect
        expect(self.buttons).to_have_count(3)

    def write(self, marked):
        before, _, after = marked.partition(CURSOR)
        self.box.press_sequentially(before + after)
        for _ in after:
            self.keyboard.press("ArrowLeft")

    def holds(self, text):
        self.expect(self.box).to_have_value(text)


@pytest.fixture
def demo(page, address):
    return Demo(page, address)


def test_the_demo_suggests_and_inserts(demo):
    demo.write("We sow along the ")
    demo.expect(demo.buttons.first).to_contain_text("south")
    demo.expect(demo.buttons.first).to_contain_text("%")
    demo.buttons.first.click()
    demo.expect(demo.box).to_be_focused()
    demo.keyboard.press("Alt+1")
    demo.keyboard.type("and gar")
    demo.buttons.filter(has_text="garlic").click()
    demo.holds("We sow along the south wall and garlic ")


@pytest.mark.parametrize(
    ("marked", "then", "expected"),
    [
        ("along the sou", ".", "along the south."),
        ("along the sou", "\nSo", "along the south\nSo"),
        ("along the sou", " side", "along the south side"),
        ("along the sou‸ side", "", "along the south side"),
        ("along the sou‸ side", ",", "along the south, side"),
        ("along the so‸uth", "!", "along the so!uth"),
    ],
)
def test_a_quick_pick_has_the_right_spaces(demo, marked, then, expected):
    demo.write(marked)
    demo.keyboard.press("Alt+1")
    demo.keyboard.type(then)
    demo.holds(expected)


def test_one_undo_removes_a_pick_and_nothing_else(demo):
    demo.write("We sow along the ")
    for text in ("We sow along the south ", "We sow along the south wall "):
        demo.keyboard.press("Alt+1")
        demo.holds(text)
    for text in ("We sow along the south ", "We sow along the "):
        demo.keyboard.press("Control+z")
        demo.holds(text)
    demo.keyboard.press("Control+Shift+z")
    demo.holds("We sow along the south ")


@pytest.mark.parametrize("text", ["We sow.", "We sow along the south"])
def test_the_row_stays_after_a_mark_or_a_finished_word(demo, text):
    demo.write(text)
    demo.keyboard.press("Alt+3")
    demo.expect(demo.box).to_have_value(re.compile(rf"^{text} \w+ $"))


def test_alt_picks_after_the_box_has_lost_focus(demo, page):
    demo.write("along the sou")
    page.get_by_role("heading").click()
    demo.keyboard.press("Alt+1")
    demo.holds("along the south ")


def test_long_words_fit_a_phone(demo, page):
    page.set_viewport_size({"width": 390, "height": 800})
    demo.write("We saw incomprehensibilities and incomprehensibleness and incom")
    demo.expect(demo.buttons.first).to_contain_text("incomprehensib")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert demo.buttons.evaluate_all("all => all.every(b => b.scrollWidth <= b.clientWidth)")


def test_a_stopped_server_is_explained_and_the_text_stays_in_reach(page):
    with running_demo() as address:
        demo = Demo(page, address)
        demo.write("We sow")
    demo.expect(page.get_by_role("alert")).to_contain_text("has stopped")
    demo.box.click()
    demo.keyboard.type(" beans")
    demo.holds("We sow beans")
