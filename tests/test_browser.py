"""The report and the demo in real Chromium."""

import shutil
import socket
import subprocess

import pytest

from tests.building import FIXTURES, run
from tests.writing import eventually

pytestmark = pytest.mark.browser


@pytest.fixture
def page():
    """A page that may reach loopback and local files only, and must ask for nothing else."""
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
    assert len(widths) == 3
    assert all(widths)
    triples = page.locator("figure", has_text="3-word phrases").first
    assert triples.locator("tr").first.inner_text().split() == ["the", "plum", "tree", "4"]


@pytest.fixture
def demo():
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


def test_the_demo_suggests_and_inserts(page, demo):
    from playwright.sync_api import expect

    page.goto(demo)
    box, buttons = page.get_by_label("Your text"), page.get_by_role("button")
    expect(buttons).to_have_count(3)
    box.press_sequentially("We sow along the ")
    expect(buttons.first).to_contain_text("south")
    expect(buttons.first).to_contain_text("%")
    buttons.first.click()
    expect(box).to_be_focused()
    expect(buttons.first).to_contain_text("wall")
    page.keyboard.press("Alt+1")
    page.keyboard.type("and gar")
    expect(buttons.last).to_contain_text("gar")
    buttons.filter(has_text="garlic").click()
    expect(box).to_have_value("We sow along the south wall and garlic ")
