"""A request for suggestions, as the engine has parsed it from the text at the cursor."""

from enum import Enum, auto
from typing import NamedTuple

from foreword.text.cursor import Cursor, SplitLine
from foreword.text.syntax import PartialLink


class RequestKind(Enum):
    """What the writer is typing. It decides which sources of suggestions are asked."""

    WORD = auto()  # a word of prose, or the space before one
    LINK = auto()  # a wikilink, a tag or a commit's trailer
    SNIPPET = auto()  # something that only a snippet matches, such as the abbreviation `;addr`


class Request(NamedTuple):
    """Everything about the cursor that the sources and stages need."""

    kind: RequestKind
    line: SplitLine
    cursor: Cursor  # every suggestion replaces its prefix
    snippets: tuple[str, ...] = ()  # the texts of those that match the prefix, in any kind
    link: PartialLink | None = None  # in a request of the kind LINK
