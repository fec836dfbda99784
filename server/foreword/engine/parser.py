"""Parsing the text at the cursor into a request."""

from collections.abc import Callable
from dataclasses import dataclass

from foreword.prediction.request import Request, RequestKind
from foreword.suggest.sources.snippets import Snippets
from foreword.text.cursor import SplitLine, cursor_replacing, word_cursor


@dataclass(frozen=True)
class RequestParser:
    """Decides whether the writer is typing a word, a link or a snippet's abbreviation."""

    snippets: Snippets
    is_known: Callable[[str], bool]  # whether any model has a word

    def parse(self, line: SplitLine, is_invoked: bool = True) -> Request | None:
        """Return the request at the cursor, or None where nothing may be suggested.

        `is_invoked` means that the writer has asked for suggestions. Otherwise no words are
        offered where they would be in the way, as where Tab should indent.
        """
        request = self._word_or_link(line)
        if request and request.cursor.is_quiet and not is_invoked:
            request = None
        matches = self.snippets.matching(line.before, request.cursor.prefix if request else "")
        if not matches:
            return request
        typed, texts = matches[0].typed, tuple(match.text for match in matches)
        if request and request.cursor.prefix == typed:
            return request._replace(snippets=texts)
        # What is typed of a snippet need not be a word, but it must stand in prose.
        cursor = cursor_replacing(line, typed)
        return Request(RequestKind.SNIPPET, line, cursor, texts) if cursor else request

    def _word_or_link(self, line: SplitLine) -> Request | None:
        if link := line.partial_link:
            cursor = cursor_replacing(line, link.typed, opener=link.opener)
            return Request(RequestKind.LINK, line, cursor, link=link) if cursor else None
        cursor = word_cursor(line, self.is_known)
        return Request(RequestKind.WORD, line, cursor) if cursor else None
