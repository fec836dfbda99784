"""Which of Sphinx's directives hold code, and which hold prose.

A directive is a named block: `.. note::` in reStructuredText, or a fence marked `{note}` in MyST
Markdown. Extensions add their own, so a name may be in neither group.
"""

import re

_CODE = re.compile(
    r"""
      # Any name that contains one of these
      .* (?: code|literal|include|math|test|graph|plot|uml|mermaid|diagram|python|jupyter|tab-set- )
      .*
      # Whole names
    | raw|toctree|highlight|productionlist|autosummary|index|meta|image|csv-table|bibliography
    | doctest|console|shell|prompt|eval-rst|tikz|ifconfig
    """,
    re.VERBOSE,
)
# These hold prose, and so does the argument after their name.
_TITLED = frozenset(
    """
    admonition attention caution danger error hint important note tip warning seealso todo topic
    sidebar rubric table list-table dropdown card margin epigraph versionadded versionchanged
    deprecated contents tab tab-item highlights pull-quote compound
    """.split()  # noqa: SIM905
)
# These hold prose, but their argument is a path, a number or the like.
_UNTITLED = frozenset({"figure", "tab-set", "grid", "grid-item-card", "glossary", "only", "div"})


def holds_code(name: str) -> bool:
    return not surely_holds_prose(name) and bool(_CODE.fullmatch(name))


def argument_is_prose(name: str) -> bool:
    return name in _TITLED


def surely_holds_prose(name: str) -> bool:
    return name in _TITLED or name in _UNTITLED or name.startswith("prf:")
