"""What Sphinx's directives hold. reStructuredText and MyST Markdown share them."""

import re

_CODE = re.compile(
    r".*(?:code|literal|include|math|test|graph|plot|uml|mermaid|diagram|python|jupyter|tab-set-).*"
    r"|raw|toctree|highlight|productionlist|autosummary|index|meta|image|csv-table|bibliography"
    r"|doctest|console|shell|prompt|eval-rst|tikz|ifconfig"
)
_TITLED = frozenset(
    """
    admonition attention caution danger error hint important note tip warning seealso todo topic
    sidebar rubric table list-table dropdown card margin epigraph versionadded versionchanged
    deprecated contents tab tab-item highlights pull-quote compound
    """.split()  # noqa: SIM905
)
_UNTITLED = frozenset({"figure", "tab-set", "grid", "grid-item-card", "glossary", "only", "div"})


def holds_code(name: str) -> bool:
    return not surely_holds_prose(name) and bool(_CODE.fullmatch(name))


def argument_is_prose(name: str) -> bool:
    return name in _TITLED


def surely_holds_prose(name: str) -> bool:
    return name in _TITLED or name in _UNTITLED or name.startswith("prf:")
