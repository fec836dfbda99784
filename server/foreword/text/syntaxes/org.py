"""Org, the markup of Emacs's Org mode."""

import regex

from foreword.text.syntaxes.inline import Action, InlineMarkup
from foreword.text.syntaxes.linewise import (
    BREAK,
    CODE,
    Line,
    Linewise,
    heading,
    item,
    row,
)
from foreword.text.syntaxes.tables import cells_between_bars

_HEADING = regex.compile(
    r"""
    (\*+) [ ]+                                                 # the level
    (?: (?:TODO|DONE|NEXT|WAITING|CANCELL?ED|COMMENT) [ ]+ )?
    (?: \[\#\w\] [ ]+ )?                                       # a priority: `[#A]`
    (.*?)                                                      # the title
    (?: [ ]+ :[\w@#%:]+ [ ]* )? $                              # tags: `:work:urgent:`
    """,
    regex.VERBOSE,
)
# A line, in lower case, that opens a block which is not prose.
_OPENER = regex.compile(
    r"""
      \#\+begin_ (?P<block>src|example|export|comment|latex|html) \b
    | \\begin\{ (?P<environment>[^}]+) \}
    | : (?:properties|logbook) : $  # a drawer
    | (?P<maths> \\\[ | \$\$ ) $
    """,
    regex.VERBOSE,
)
# A keyword whose value is prose: `#+TITLE: `, `#+CAPTION[short]: `
_TITLE = regex.compile(r"#\+(?i:(?:sub)?title|caption|description)(?:\[[^\]]*\])?: +")
_MARKUP_LINE = regex.compile(
    r"""
      \# (?: \+ | [ ] | $ )   # a keyword or a comment
    | : [\w-]+ (?: :$ | $ )   # a drawer's edge
    | -{5,}$ | \|-            # a rule, or a table's rule
    | (?:SCHEDULED|DEADLINE|CLOSED|CLOCK):
    """,
    regex.VERBOSE,
)
_LIST_MARKER = regex.compile(
    r"""
    (?: [-+*] | \d+[.)] | [a-z][.)] | \[fn:[^\]:]+\] )  # `-`, `1.`, `a)` or a footnote's `[fn:1]`
    (?: [ ]+ \[[ Xx-]\] )?                              # a checkbox
    (?: [ ]+ | $ )
    """,
    regex.VERBOSE,
)
_WORD_START = r"(?<![^\s({'\"“‘/*_-])"
_NO_HOME_FOLDER = r"(?!~/\S*+(?<!~\W*)\s)"  # `~/notes` opens no code, unless a `~` ends the word
_CODE = r"(?P<fence>[=~])(?:\S|\S.{0,300}?\S)(?P=fence)(?![\p{L}\p{N}])"
_INLINE = InlineMarkup(
    # A link with a description: [[url][the page]]
    (Action.UNWRAP, r"\[\[[^\]]*+\]\[(?P<text>[^\]]*+)\]{0,2}"),
    # A link without: [[url]]
    (Action.HIDE, r"\[\[[^\]]*+\]{0,2}"),
    # Code: =ls= or ~ls~
    (Action.HIDE, _WORD_START + _NO_HOME_FOLDER + _CODE),
    # Code that is not closed yet, and is no home folder: ~ls -l
    (Action.HIDE, rf"{_WORD_START}(?!~\w*/)[=~][^\s\d=>][^\t\n]*+"),
    # Maths: \(x\) or \[x\] or $$x$$
    (Action.HIDE, r"\\\(.*?(?:\\\)|$)|\\\[.*?(?:\\\]|$)|\$\$.*?(?:\$\$|$)"),
    # Maths between dollar signs: $x$
    (Action.HIDE, r"(?<!\w)\$[^\s$](?:[^$]{0,200}[^\s$])?\$(?!\w)"),
    # The same, not closed yet: $x +
    (Action.HIDE, r"(?<!\w)\$[a-z\\][^\t\n$]*+"),
    # Source code: src_sh{ls}
    (Action.HIDE, r"\bsrc_\w+(?:\[[^\]]*\])?\{[^}]*+\}?"),
    # A macro, or a snippet for export: {{{date}}} or @@html:<b>@@
    (Action.HIDE, r"\{\{\{.*?(?:\}\}\}|$)|@@\w+:.*?(?:@@|$)"),
    # A link's target: <<intro>>
    (Action.HIDE, r"<<[^>]*+>{0,3}"),
    # A timestamp: <2024-05-04 Sat>
    (Action.HIDE, r"[<\[]\d{4}-\d\d-[^>\]]*+[>\]]?"),
    # A citation: [cite:@key]
    (Action.HIDE, r"\[cite[:/][^\]]*+\]?"),
    # The opening of an inline footnote, whose text stays: [fn::
    (Action.DELETE, r"\[fn:[^\]:]*:"),
    # A reference to a footnote: [fn:1]
    (Action.DELETE, r"\[fn:[^\]]*+\]?"),
    # A line break: \\
    (Action.DELETE, r"\\\\(?=\t|$)"),
    # The opening of italics or strike-through, but not of a path or a sum: /very
    (Action.DELETE, r"(?<![^\s(\"“*_])[/+](?=\p{L}+(?:[\s,.'’-]|$|[/+](?!\w)))"),
    # The end of italics: well/
    (Action.DELETE, r"(?<=[\p{L}.,!?])/(?![\w/.])"),
)
_LONGEST_HEADING = 1000  # characters


class Org(Linewise[str]):
    """Org. Its state is the text that will close the open block or drawer, or "" for none."""

    suffixes = (".org",)
    language_ids = ("org", "orgmode")
    first_state = ""

    def read_line(self, line: str, state: str) -> tuple[Line, str]:
        """Classify a line as a heading, code, a keyword, a table's row, an item or text."""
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
        if marker := _LIST_MARKER.match(text):
            return item(text[marker.end() :].replace(" :: ", ": ", 1)), ""
        return Line(text), ""

    def inline(self, text: str) -> str:
        return _INLINE.strip(text)


def _closer_of(opener: regex.Match[str]) -> str:
    if opener["block"]:
        return f"#+end_{opener['block']}"
    if opener["environment"]:
        return rf"\end{{{opener['environment']}}}"
    return opener["maths"].replace("[", "]") if opener["maths"] else ":end:"
