"""`foreword demo`: a text box and the strip, served to this machine alone."""

import socket
from pathlib import Path

import uvicorn
from shiny import App, Inputs, Outputs, Session, reactive, ui

from foreword.engine.engine import Engine
from foreword.errors import ForewordError
from foreword.settings import Settings
from foreword.text.document import Position, split_lines
from foreword.text.syntaxes import PLAIN

_HOST = "127.0.0.1"
_HERE = Path(__file__).parent
_STOPPED = "The demo has stopped. Copy your text, run `foreword demo` again and reload this page."


def run_demo(settings: Settings, port: int) -> None:
    """Serve the demo page on a local port until Ctrl+C is pressed."""
    try:
        socket.create_server((_HOST, port)).close()
    except OSError as error:
        raise ForewordError(
            f"Cannot use port {port}: {error.strerror}. Try another --port."
        ) from None
    with Engine(settings) as engine:
        engine.host.drain()
        print(f"Open http://{_HOST}:{port} in your browser. Ctrl+C stops the demo.", flush=True)
        uvicorn.run(_app(engine), host=_HOST, port=port, log_level="warning")


def _app(engine: Engine) -> App:
    """Build the page, and the handler that answers each of its edits with a strip."""
    page = ui.page_fixed(
        ui.h1("Foreword", class_="mt-5"),
        ui.p("Type something. Click a word, or press Alt with its number, to insert it."),
        ui.tags.textarea(
            id="page", rows=5, autofocus=True, aria_label="Your text", class_="form-control fs-5"
        ),
        ui.div(id="suggestions", class_="mt-3"),
        ui.div(_STOPPED, id="stopped", role="alert", hidden=True, class_="alert alert-danger mt-3"),
        ui.tags.style(ui.HTML((_HERE / "page.css").read_text("utf-8"))),
        ui.tags.script(ui.HTML((_HERE / "page.js").read_text("utf-8"))),
        title="Foreword",
        lang="en",
        style="max-width: 44rem",
    )

    def server(input: Inputs, output: Outputs, session: Session) -> None:
        @reactive.effect
        async def suggest() -> None:
            question = input.question()
            document = engine.open(question["before"] + question["after"], PLAIN)
            lines = split_lines(question["before"])
            at = Position(len(lines) - 1, len(lines[-1]))
            strip = engine.wait_until_final(lambda: engine.strip(document, at))
            engine.close(document)
            picks = [pick._asdict() for pick in strip.picks]
            await session.send_custom_message("strip", {**question, "picks": picks})

    return App(page, server)
