"""Git's commit messages: plain text, with comment lines and perhaps a diff below."""

import re
from collections.abc import Sequence

from foreword.text.markers import OPAQUE_MARKER
from foreword.text.syntax import BlockStart, Paragraph, PartialLink, State
from foreword.text.syntaxes.plain import Plain

# The scissors line of `git commit --verbose`, or a diff's own first line.
_DIFF_BEGINS = re.compile(r"# -+ >8 -+|diff --git ")
_TRAILERS = (
    *("Signed-off-by:", "Co-authored-by:", "Reviewed-by:", "Acked-by:", "Tested-by:"),
    *("Reported-by:", "Suggested-by:", "Co-developed-by:", "Helped-by:"),
)
_IN_DIFF: State = "diff"  # which nothing ends


class Commit(Plain):
    """A commit message. Comment lines and the diff are not prose, and trailers are completed."""

    suffixes = ()
    file_names = ("COMMIT_EDITMSG", "MERGE_MSG", "TAG_EDITMSG")
    language_ids = ("git-commit", "gitcommit", "scminput")

    def block_starts(self, lines: Sequence[str], state: State) -> list[BlockStart]:
        message = _above_diff(lines, state)
        starts = super().block_starts(message, state) if message else []
        for row in range(max(len(message), 1), len(lines)):
            starts.append(BlockStart(row, _IN_DIFF, is_inner=row > len(message)))
        return starts

    def paragraphs(self, lines: Sequence[str], state: State) -> list[Paragraph]:
        message = _above_diff(lines, state)
        paragraphs = super().paragraphs(message, state) if message else []
        return [*paragraphs, Paragraph(OPAQUE_MARKER)] if len(message) < len(lines) else paragraphs

    def keeps_structure(self, old_line: str, new_line: str) -> bool:
        if _DIFF_BEGINS.match(old_line) or _DIFF_BEGINS.match(new_line):
            return False
        return super().keeps_structure(old_line, new_line)

    def partial_link(self, line_so_far: str) -> PartialLink | None:
        """Offer trailers such as `Signed-off-by:`, once a hyphen shows that one is meant."""
        typed = line_so_far.lower()
        if "-" in typed and any(trailer.lower().startswith(typed) for trailer in _TRAILERS):
            return PartialLink("", line_so_far, _TRAILERS)
        return None

    def cleaned(self, line: str) -> str:
        return "" if line.removeprefix("\ufeff").startswith("#") else super().cleaned(line)


def _above_diff(lines: Sequence[str], state: State) -> Sequence[str]:
    if state == _IN_DIFF:
        return []
    first = next((row for row, line in enumerate(lines) if _DIFF_BEGINS.match(line)), None)
    return lines[:first]
