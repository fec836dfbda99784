"""The report as one HTML page, with its pictures inside it."""

import base64
import io
from pathlib import Path

import jinja2
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from foreword_builder.report.figures import Figures

_INK = "#2b6cb0"
_SMALLEST_TYPE, _LARGEST_TYPE = 14, 52  # pixels


def render(figures: Figures) -> str:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters["number"] = lambda n, digits=0: "–" if n is None else f"{n:,.{digits}f}"
    template = environment.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))
    charts = {
        "zipf": _zipf(figures),
        "coverage": _coverage(figures),
        "sized_words": _cloud(figures),
    }
    return template.render(**figures, **charts)


def _zipf(figures: Figures) -> str:
    axes = _by_rank(figures, "times", "Rank of the word", "Times it occurs")
    axes.set_yscale("log")
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.tick_params(which="minor", labelleft=False)
    return _svg(axes)


def _coverage(figures: Figures) -> str:
    axes = _by_rank(figures, "coverage", "Number of commonest words", "Share of the text")
    axes.set_ylim(0, 1.02)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    for percent in (50, 90):
        point = (figures["words_to_cover"][str(percent)], percent / 100)
        axes.plot(*point, "o", color=_INK)
        axes.annotate(f"{point[0]:,} words", point, (-8, 4), textcoords="offset points", ha="right")
    return _svg(axes)


def _by_rank(figures: Figures, key: str, across: str, up: str) -> Axes:
    axes = Figure((5, 3.4), layout="constrained").add_subplot(xlabel=across, ylabel=up)
    rows = figures["ranks"]
    axes.semilogx([row["rank"] for row in rows], [row[key] for row in rows], color=_INK)
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.tick_params(which="minor", labelbottom=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    return axes


def _svg(axes: Axes) -> str:
    assert isinstance(axes.figure, Figure)
    picture = io.BytesIO()
    with rc_context({"svg.hashsalt": "foreword"}):
        axes.figure.savefig(picture, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(picture.getvalue()).decode()}"


def _cloud(figures: Figures) -> list[tuple[str, float]]:
    """Words and their sizes in pixels. As text, they get the browser's fonts for any script."""
    most = max((times for _, times in figures["cloud"]), default=1)
    growth = _LARGEST_TYPE - _SMALLEST_TYPE
    return sorted(
        (word, _SMALLEST_TYPE + growth * times / most) for word, times in figures["cloud"]
    )
