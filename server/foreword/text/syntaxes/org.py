"""Emacs's Org. Its state is the line that ends the block or drawer that is open, if one is."""

import regex

from foreword.text.syntaxes.linewise import (
    BREAK,
    CODE,
    Line,
    Linewise,
    heading,
    item,
    row,
    without_markup,
)
from foreword.text.syntaxes.tables import cells_between_bars

_HEADING = regex.compile(
    r"(\*+) +(?:(?:TODO|DONE|NEXT|WAITING|CANCELL?ED|COMMENT) +)?(?:\[#\w\] +)?"
    r"(.*?)(?: +:[\w@#%:]+ *)?$"
)
_OPENER = regex.compile(
    r"#\+begin_(?P<block>src|example|export|comment|latex|html)\b|\\begin\{(?P<environment>[^}]+)\}"
    r"|:(?:properties|logbook):$|(?P<maths>\\\[|\$\$)$"
)
_TITLE = regex.compile(r"#\+(?i:(?:sub)?title|caption|description)(?:\[[^\]]*\])?: +")
_MARKUP_LINE = regex.compile(
    r"#(?:\+| |$)|:[\w-]+(?::$|$)|-{5,}$|\|-|(?:SCHEDULED|DEADLINE|CLOSED|CLOCK):"
)
_MARKER = regex.compile(r"(?:[-+*]|\d+[.)]|[a-z][.)]|\[fn:[^\]:]+\])(?: +\[[ Xx-]\])?(?: +|$)")
_EDGE = r"(?<![^\s({'\"“‘/*_-])"
_INLINE = regex.compile(
    r"\[\[[^\]]*+\]\[(?P<text>[^\]]*+)\]{0,2}|\[\[[^\]]*+\]{0,2}"
    rf"|{_EDGE}(?!~/\S*+(?<!~\W*)\s)(?P<sign>[=~])(?:\S|\S.{{0,300}}?\S)(?P=sign)(?![\p{{L}}\p{{N}}])"
    rf"|{_EDGE}(?!~\w*/)[=~][^\s\d=>][^\t\n]*+"  # not closed yet, and no home folder
    r"|\\\(.*?(?:\\\)|$)|\\\[.*?(?:\\\]|$)|\$\$.*?(?:\$\$|$)"
    r"|(?<!\w)\$[^\s$](?:[^$]{0,200}[^\s$])?\$(?!\w)|(?<!\w)\$[a-z\\][^\t\n$]*+"
    r"|\bsrc_\w+(?:\[[^\]]*\])?\{[^}]*+\}?|\{\{\{.*?(?:\}\}\}|$)|@@\w+:.*?(?:@@|$)"
    r"|<<[^>]*+>{0,3}|[<\[]\d{4}-\d\d-[^>\]]*+[>\]]?|\[cite[:/][^\]]*+\]?"
    r"|\[fn:[^\]:]*:(?P<text>)|\[fn:[^\]]*+\]?(?P<text>)"
    r"|\\\\(?=\t|$)(?P<text>)"  # a line break
    # The signs of italics and strike-through, which paths and sums have too.
    r"|(?<![^\s(\"“*_])[/+](?=\p{L}+(?:[\s,.'’-]|$|[/+](?!\w)))(?P<text>)"
    r"|(?<=[\p{L}.,!?])/(?![\w/.])(?P<text>)",
    regex.DOTALL,
)
_LONGEST_HEADING = 1000  # characters


class Org(Linewise[str]):
    suffixes = (".org",)
    language_ids = ("org", "orgmode")
    first_state = ""

    def read_line(self, line: str, state: str) -> tuple[Line, str]:
        text = line.strip()
        if title := _HEADING.match(line[:_LONGEST_HEADING]):  # which ends any block
            return heading(title[2], len(title[1])), ""
        if state:
            return (BREAK, "") if text.lower().startswith(state) else (CODE, state)
        if opener := _OPENER.match(text.lower()):
            closer = _closer_of(opener)
            return CODE, "" if closer in text[opener.end() :].lower() else closer
        if keyword := _TITLE.match(text):
            return Line(text[keyword.end() :], opens=True), ""
        if text == ":" or text.startswith(": "):
            return CODE, ""
        if _MARKUP_LINE.match(text):
            return BREAK, ""
        if text.startswith("|"):
            return row(cells_between_bars(text)), ""
        if marker := _MARKER.match(text):
            return item(text[marker.end() :].replace(" :: ", ": ", 1)), ""
        return Line(text), ""

    def inline(self, text: str) -> str:
        return without_markup(_INLINE, text)


def _closer_of(opener: regex.Match[str]) -> str:
    if opener["block"]:
        return f"#+end_{opener['block']}"
    if opener["environment"]:
        return rf"\end{{{opener['environment']}}}"
    return opener["maths"].replace("[", "]") if opener["maths"] else ":end:"
