"""Rendering the report as one HTML page, with its charts embedded."""

import base64
import io
from pathlib import Path

import jinja2
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from foreword_builder.report.figures import CorpusFigures

_COLOUR = "#2b6cb0"
_SMALLEST_FONT, _LARGEST_FONT = 14, 52  # pixels


def render(figures: CorpusFigures) -> str:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters["number"] = lambda n, digits=0: "–" if n is None else f"{n:,.{digits}f}"
    template = environment.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))
    charts = {
        "zipf": _zipf(figures),
        "coverage": _coverage(figures),
        "sized_words": _cloud(figures),
    }
    return template.render(**figures, **charts)


def _zipf(figures: CorpusFigures) -> str:
    axes = _by_rank(figures, "times", "Rank of the word", "Times it occurs")
    axes.set_yscale("log")
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.tick_params(which="minor", labelleft=False)
    return _svg(axes)


def _coverage(figures: CorpusFigures) -> str:
    axes = _by_rank(figures, "coverage", "Number of commonest words", "Share of the text")
    axes.set_ylim(0, 1.02)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    for percent in (50, 90):
        point = (figures["words_to_cover"][str(percent)], percent / 100)
        axes.plot(*point, "o", color=_COLOUR)
        axes.annotate(f"{point[0]:,} words", point, (-8, 4), textcoords="offset points", ha="right")
    return _svg(axes)


def _by_rank(figures: CorpusFigures, key: str, x_label: str, y_label: str) -> Axes:
    """Plot one of the figures against the rank of the word, on a log scale."""
    axes = Figure((5, 3.4), layout="constrained").add_subplot(xlabel=x_label, ylabel=y_label)
    rows = figures["ranks"]
    axes.semilogx([row["rank"] for row in rows], [row[key] for row in rows], color=_COLOUR)
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.tick_params(which="minor", labelbottom=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    return axes


def _svg(axes: Axes) -> str:
    """Return a chart as a data URL, which is the same from run to run."""
    assert isinstance(axes.figure, Figure)
    picture = io.BytesIO()
    with rc_context({"svg.hashsalt": "foreword"}):
        axes.figure.savefig(picture, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(picture.getvalue()).decode()}"


def _cloud(figures: CorpusFigures) -> list[tuple[str, float]]:
    """Return the word cloud's words, with their font sizes in pixels.

    The cloud is text and not a picture, so that the browser finds fonts for any script.
    """
    most = max((counts for _, counts in figures["cloud"]), default=1)
    growth = _LARGEST_FONT - _SMALLEST_FONT
    return sorted(
        (word, _SMALLEST_FONT + growth * counts / most) for word, counts in figures["cloud"]
    )
