"""A file's prose without its secrets, read piece by piece through the server's `Document`.

A corpus in plain text is too large to parse whole. So only the excerpts around a label or code
are parsed, and the rest, in which the server would hide nothing, passes as it is.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from foreword.text.document import AT_THE_TOP, Checkpoint, Document
from foreword.text.markers import OPAQUE_MARKER
from foreword.text.secrets.labels import LABEL_REACH, possible_label_offsets
from foreword.text.secrets.redaction import EMPTY_SCOPE, Extent, LabelScope
from foreword.text.secrets.spans import Span, blanked
from foreword.text.secrets.unknown_words import IsKnown, near_labels
from foreword.text.syntax import Syntax
from foreword.text.syntaxes import PLAIN
from foreword_builder.corpus.passages import Passage

_FENCE = "```"
# In a file of several passages, a fence that stays open for so many characters is a stray.
_LONGEST_CODE = 20_000
_LAST_LINES = 8
# Below one of these lines, what is hidden can reach any distance.
_HEADING_OR_FENCE = re.compile(rf"\n[ >]*(?:#|{_FENCE}|[-=]+ *\n)")
# The end of a line that has a blank one below it, and then one that goes on with no list item.
_PARAGRAPH_END = re.compile(r"\n(?=[^\S\n]*\n\S)")
_WRAP = re.compile(r"(?<=\S)[^\S\n]*\n(?=[^\S\n]*\S)")
_IN_MID_TEXT = Checkpoint(state=None)


def marked_up_prose(stretches: Iterable[str], syntax: Syntax, is_known: IsKnown) -> Iterator[str]:
    """Yield the prose of each stretch. Its last block may go on, so that waits for the next."""
    unfinished, checkpoint = "", AT_THE_TOP
    for stretch, following in pairwise(chain(stretches, [""])):
        document = Document(unfinished + stretch, syntax, checkpoint)
        unfinished, checkpoint = document.last_block()
        yield _prose_of(document, is_known, with_last_block=not following)


def plain_prose(passages: Iterable[Passage], is_wrapped: bool, is_known: IsKnown) -> Iterator[str]:
    """Yield the text of each passage that is drawn, with a line for each paragraph."""
    reader = _PlainReader(is_wrapped, is_known)
    for (text, is_drawn), following in pairwise(chain(passages, [Passage("")])):
        if not is_drawn:
            reader.pass_over(text)
            continue
        prose = reader.read(text, is_last=not following.text)
        yield _WRAP.sub("\t", prose) if is_wrapped else prose


def _prose_of(document: Document, is_known: IsKnown, with_last_block: bool) -> str:
    blocks = document.block_count if with_last_block else document.block_count - 1
    prose = "".join(f"{part}\n" for part in document.all_prose(blocks))
    return blanked(prose, near_labels(prose, is_known))


class _PlainReader:
    """Reads the passages of one text file, in order."""

    def __init__(self, is_wrapped: bool, is_known: IsKnown) -> None:
        self._paragraph_end = "\n\n" if is_wrapped else "\n"
        self._is_known = is_known
        self._is_at_top = True
        # The last passage's last block, if an excerpt ran on to its end.
        self._unfinished: tuple[str, Checkpoint] | None = None

    def read(self, text: str, is_last: bool) -> str:
        """Return a passage with each excerpt replaced by its prose."""
        carried, first_checkpoint = self._unfinished or ("", _IN_MID_TEXT)
        has_front_matter = self._is_at_top and PLAIN.header_reach(text[: text.find("\n")])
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

    def pass_over(self, text: str) -> None:
        """Follow what a passage leaves open, which its last lines alone can usually show."""
        last_lines = "\n".join(text.rsplit("\n", _LAST_LINES)[1:])
        under_a_label = _IN_MID_TEXT._replace(label_scope=LabelScope(reach=Extent.NEXT))
        if (
            self._unfinished
            or _HEADING_OR_FENCE.search(f"\n{text}")
            or possible_label_offsets(last_lines)
            or Document(f"x\n\n{last_lines}", PLAIN, under_a_label).label_scope_at_end
            != EMPTY_SCOPE
        ):
            self.read(text, is_last=False)

    def _lines_of(self, document: Document) -> str:
        prose = _prose_of(document, self._is_known, with_last_block=not self._unfinished)
        lines = prose.removesuffix("\n").replace("\n", self._paragraph_end).replace("\t", "\n")
        return f"{lines}\n" if lines else ""


def _excerpts(text: str) -> list[Span]:
    """Return the stretches of whole lines around each label and backtick, in order."""
    places = possible_label_offsets(text)
    if "`" in text:
        places = sorted(places + [found.start() for found in re.finditer("`+", text)])
    spans: list[Span] = []
    for place in places:
        if spans and place + LABEL_REACH < spans[-1][1]:
            continue
        start = _cut_before(text, place)
        if spans and start < spans[-1][1]:
            start = spans.pop()[0]
        spans.append((start, _cut_after(text, place)))
    return spans


def _cut_before(text: str, place: int) -> int:
    """Return the start of a place's paragraph, or of a line out of a label's reach if sooner."""
    limit = max(place - LABEL_REACH, 0)
    ends = [found.end() for found in _PARAGRAPH_END.finditer(text, limit, place + 1)]
    return text.index("\n", ends[-1]) + 1 if ends else text.rfind("\n", 0, limit) + 1


def _cut_after(text: str, place: int) -> int:
    """Return the end of a place's paragraph, or of a line out of a label's reach if sooner."""
    if found := _PARAGRAPH_END.search(text, place, place + LABEL_REACH):
        return found.end()
    return text.find("\n", place + LABEL_REACH) + 1 or len(text)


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
    if checkpoint == _IN_MID_TEXT and not any(_FENCE in line for line in document.lines):
        return False
    last_block, above = document.last_block()
    return "".join(Document(f"{last_block}\nx", PLAIN, above).all_prose()).endswith(OPAQUE_MARKER)
