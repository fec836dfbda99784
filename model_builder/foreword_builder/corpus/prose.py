"""Extracting a file's prose without its secrets, piece by piece, with the server's `Document`.

A corpus in plain text is too large to parse whole. So only the *excerpts* around code, or around a
label such as `password:`, are parsed. The server would hide nothing in the rest, which passes
through unchanged.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from foreword.text.document import AT_THE_TOP, Checkpoint, Document
from foreword.text.markers import OPAQUE_MARKER
from foreword.text.secrets.labels import MAX_LABEL_DISTANCE, possible_label_offsets
from foreword.text.secrets.redaction import EMPTY_SCOPE, Extent, LabelScope
from foreword.text.secrets.spans import Span, blanked
from foreword.text.secrets.unknown_words import IsKnown, unknown_words_near_labels
from foreword.text.syntax import Syntax
from foreword.text.syntaxes import PLAIN
from foreword_builder.corpus.passages import Passage

_FENCE = "```"
# In a file of several passages, a fence that is still open after so many characters is taken to
# be a stray one, with no code below it.
_LONGEST_CODE = 20_000
_LAST_LINES = 8  # of a skipped passage, which are checked for a label
# Below one of these lines, what is hidden can reach any distance.
_HEADING_OR_FENCE = re.compile(
    rf"""
    \n [ >]*                # indentation or quote marks
    (?: \#                  # a heading
      | {_FENCE}            # a code fence
      | [-=]+ [ ]* \n       # a heading's underline
    )
    """,
    re.VERBOSE,
)
# A line feed before a blank line and an unindented one, which cannot continue a list item.
_PARAGRAPH_END = re.compile(r"\n(?=[^\S\n]*\n\S)")
# A line break between two lines of text, with any spaces before it, as in "one \ntwo".
_WRAP = re.compile(r"(?<=\S)[^\S\n]*\n(?=[^\S\n]*\S)")
_IN_MID_TEXT = Checkpoint(state=None)


def marked_up_prose(segments: Iterable[str], syntax: Syntax, is_known: IsKnown) -> Iterator[str]:
    """Yield the prose of each segment. Its last block may continue, and so waits for the next."""
    unfinished, checkpoint = "", AT_THE_TOP
    for segment, following in pairwise(chain(segments, [""])):
        document = Document(unfinished + segment, syntax, checkpoint)
        unfinished, checkpoint = document.last_block()
        yield _prose_of(document, is_known, with_last_block=not following)


def plain_prose(passages: Iterable[Passage], is_wrapped: bool, is_known: IsKnown) -> Iterator[str]:
    """Yield the prose of each sampled passage, with a line for each paragraph."""
    reader = _PlainTextReader(is_wrapped, is_known)
    for (text, is_sampled), following in pairwise(chain(passages, [Passage("")])):
        if not is_sampled:
            reader.skip(text)
            continue
        prose = reader.read(text, is_last=not following.text)
        yield _WRAP.sub("\t", prose) if is_wrapped else prose


def _prose_of(document: Document, is_known: IsKnown, with_last_block: bool) -> str:
    blocks = document.block_count if with_last_block else document.block_count - 1
    prose = "".join(f"{part}\n" for part in document.all_prose(blocks))
    return blanked(prose, unknown_words_near_labels(prose, is_known))


class _PlainTextReader:
    """A reader for the passages of one text file, which carries state from each to the next."""

    def __init__(self, is_wrapped: bool, is_known: IsKnown) -> None:
        self._paragraph_end = "\n\n" if is_wrapped else "\n"
        self._is_known = is_known
        self._is_at_top = True
        # The last passage's last block, if an excerpt ran on to its end.
        self._unfinished: tuple[str, Checkpoint] | None = None

    def read(self, text: str, is_last: bool) -> str:
        """Return a passage with each excerpt replaced by its prose."""
        carried, first_checkpoint = self._unfinished or ("", _IN_MID_TEXT)
        has_front_matter = self._is_at_top and PLAIN.header_line_count(text[: text.find("\n")])
        must_parse_start = bool(self._unfinished or has_front_matter)
        text, self._unfinished = carried + text, None
        excerpts = _excerpts(text)
        if must_parse_start:
            first_checkpoint = AT_THE_TOP if self._is_at_top else first_checkpoint
            opening = _LONGEST_CODE if has_front_matter else len(carried)
            excerpts.insert(0, (0, _cut_after(text, opening)))
        is_whole_file, self._is_at_top = self._is_at_top and is_last, False

        parts, done = [], 0
        for start, stop in excerpts:
            if stop <= done:
                continue
            start = max(start, done)
            checkpoint = _IN_MID_TEXT if start else first_checkpoint
            document = _parse_until_closed(text, (start, stop), checkpoint, is_whole_file)
            stop = start + document.size
            if stop == len(text) and not is_last:
                self._unfinished = document.last_block()
            parts += [text[done:start], self._lines_of(document)]
            done = stop
        return "".join(parts) + text[done:]

    def skip(self, text: str) -> None:
        """Skip a passage, but parse it if a label or code in it may affect the next one."""
        last_lines = "\n".join(text.rsplit("\n", _LAST_LINES)[1:])
        under_a_label = _IN_MID_TEXT._replace(label_scope=LabelScope(extent=Extent.NEXT))
        if (
            self._unfinished
            or _HEADING_OR_FENCE.search(f"\n{text}")
            or possible_label_offsets(last_lines)
            or Document(f"x\n\n{last_lines}", PLAIN, under_a_label).label_scope_at_end
            != EMPTY_SCOPE
        ):
            self.read(text, is_last=False)

    def _lines_of(self, document: Document) -> str:
        """Return a parsed excerpt's prose, with the line and paragraph breaks of the file."""
        prose = _prose_of(document, self._is_known, with_last_block=not self._unfinished)
        lines = prose.removesuffix("\n").replace("\n", self._paragraph_end).replace("\t", "\n")
        return f"{lines}\n" if lines else ""


def _excerpts(text: str) -> list[Span]:
    """Return the spans of whole lines around each label and backtick, in order."""
    offsets = possible_label_offsets(text)
    if "`" in text:
        offsets = sorted(offsets + [found.start() for found in re.finditer("`+", text)])
    spans: list[Span] = []
    for offset in offsets:
        if spans and offset + MAX_LABEL_DISTANCE < spans[-1][1]:
            continue
        start = _cut_before(text, offset)
        if spans and start < spans[-1][1]:
            start = spans.pop()[0]
        spans.append((start, _cut_after(text, offset)))
    return spans


def _cut_before(text: str, offset: int) -> int:
    """Return the start of the paragraph at `offset`, or of a nearer line out of a label's reach."""
    limit = max(offset - MAX_LABEL_DISTANCE, 0)
    ends = [found.end() for found in _PARAGRAPH_END.finditer(text, limit, offset + 1)]
    return text.index("\n", ends[-1]) + 1 if ends else text.rfind("\n", 0, limit) + 1


def _cut_after(text: str, offset: int) -> int:
    """Return the end of the paragraph at `offset`, or of a nearer line out of a label's reach."""
    if found := _PARAGRAPH_END.search(text, offset, offset + MAX_LABEL_DISTANCE):
        return found.end()
    return text.find("\n", offset + MAX_LABEL_DISTANCE) + 1 or len(text)


def _parse_until_closed(
    text: str, span: Span, checkpoint: Checkpoint, is_whole_file: bool
) -> Document:
    """Parse an excerpt, and as much more as it takes to get past all that is hidden."""
    start, stop = span
    while True:
        document = Document(text[start:stop], PLAIN, checkpoint)
        if stop == len(text):
            return document
        is_open = document.label_scope_at_end != EMPTY_SCOPE
        if not is_open and _ends_in_code(document, checkpoint):
            is_far = len(text) - stop > _LONGEST_CODE
            is_open = is_whole_file or not is_far or text.find(_FENCE, stop) >= 0
        if not is_open:
            return document
        stop = _cut_after(text, stop + (stop - start))


def _ends_in_code(document: Document, checkpoint: Checkpoint) -> bool:
    """Tell whether a line added to the document would be inside a code block."""
    if checkpoint == _IN_MID_TEXT and not any(_FENCE in line for line in document.lines):
        return False
    last_block, above = document.last_block()
    return "".join(Document(f"{last_block}\nx", PLAIN, above).all_prose()).endswith(OPAQUE_MARKER)
