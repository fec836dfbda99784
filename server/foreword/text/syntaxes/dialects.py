"""Markdown's dialects, rewritten line by line as the CommonMark that has the same prose.

They are MkDocs, MyST, MDX, Quarto, Hugo, Jekyll, Pandoc, Obsidian and Logseq. Files do not say
which they are in, and the dialects seldom disagree, so all are read at once. For example,
`[[Page|its alias]]` becomes `its alias`, and each line of a `$$` block becomes `OPAQUE_MARKER`.

A line's "margin" is its indent, quote marks and list marker. An opener is "stray" if it turns out
to open nothing, as when `$$` is a price.
"""

import re
from typing import NamedTuple

import regex

from foreword.text.function_words import FUNCTION_WORDS
from foreword.text.markers import OPAQUE_MARKER
from foreword.text.syntaxes import directives

# Before a tag at the start of a line, it keeps the parser from taking what follows for HTML.
NOT_A_BLOCK = "\u2060"

# A quick test for a line that may have a dialect's markup. In any other line, the particular
# letters do not affect the structure or the state.
LETTERS_MATTER = re.compile(  # `re` searches for this four times as fast as `regex`
    r"""
      [\\{<] | ``` | ~~~ | \$\$ | !!! | \?\?\? | === | \[\[ | %% | :: | \#\+
    | `\w.{0,40}'                # a quotation that opens with a backtick
    | ^ [\s>*+\d.)-]*            # after the margin:
      (?: [:%]                   # a definition, an option or a comment
        | \(? \w{1,4} [.)]       # a lettered item
        | \( \S* =               # a MyST target
        | import[ ] | export[ ]
      )
    """,
    re.VERBOSE,
)
_MARGIN = regex.compile(r"[\s>]*(?:(?:[-+*]|\d+[.)])\s+)?")
_FENCE = regex.compile(
    r"""
    (?P<fence> `{3,}(?=[^`]*$) | ~{3,} | :{3,} ) \s*
    (?: \{ (?P<name>[\w:-]+) \} )? \s*  # a MyST directive: `{note}`
    """,
    regex.VERBOSE,
)
_ADMONITION = regex.compile(
    r"""
    (?: (?: !!! | \?\?\?\+? ) [ ]* [\w -]*  # MkDocs's `!!! note`, or `??? note` if it folds
      | === [+!]? [ ] (?=")                 # its tabs
    )
    (?: " ([^"]*) "? )? \s*                 # the title
    """,
    regex.VERBOSE,
)
# Pandoc's list markers: `: ` before a definition, `(iv) `, `a. `
_ITEM = regex.compile(r": {1,3}(?=\S)|(?:\(?(?:[a-z]|[ivx]{2,4})\)|[a-z]\.) +")
_OPTION = regex.compile(r":[\w-]+(?::(?: .*)?)?")  # of a directive: `:width: 50%`
_MARKUP_LINE = regex.compile(
    r"""
      %                        # MyST's comment
    | \( [\w:.-]+ \) =         # MyST's target: `(intro)=`
    | [\w-]+ :: (?:[ ]|$)      # Logseq's property: `tags:: a`
    | \#\+ (?i:begin|end) _    # the edge of a Logseq block of prose
    """,
    regex.VERBOSE,
)
# Two words and the start of a third. A dollar sign that they follow is a price, and not maths.
PLAIN_WORDS = r"[.,:]?(?:[ ][-–—])?[ ]\p{L}{2,}[ ]\p{L}{2,}[ ]\p{L}"
_WORD = re.compile(r"[^\W\d_]{2,}")  # two letters or more
_MATHS_SYMBOL = re.compile(r"[\\^_={}]")
_HEADING = regex.compile(r"#{1,6} ")
_TABBED_ITEM = regex.compile(r"\t-(?: |$)")
# MDX's statements, which Docusaurus has in .md files too. Their code tells them from prose.
_STATEMENT = r"""
      import[ ] (?: [{*'"]                               # `import {`
                  | [\w$]+ (?: ,[ ]*[{*] | [ ]from[ ]['"] )  # `import x, {`, `import x from '`
                  | \p{Lu}\w* (?:[ ]from)? $             # `import Tabs`, still being typed
                )
    | export[ ] (?: [{*]
                  | default[ ] (?: function | class | [({] | \w+;?$ )
                  | (?: const|let|var|class|(?:async[ ])?function ) [ ] [\w$]+ [ ]? [=({:]
                )
"""
# Obsidian's comments.
_COMMENT = regex.compile(
    r"""
      (?: (?<!`) (`++) .*? (?<!`) \1 (?!`) | <!--.*?--> ) (*SKIP)(?!)  # not in code or `<!-- -->`
    | %% .*? %%
    | (?P<open> (?<!\d) %% .* )  # one that goes on below. `100%%` opens none
    """,
    regex.VERBOSE,
)
_COMMENT_END = "%%"
_MATHS_ENDS = (r"\$\$", r"\\\]")
# The start of a line that opens something other than prose.
_OPENER = regex.compile(
    rf"""
      (?P<dollars> \$\$ (?!\$) )
    | \\begin\{{ (?P<environment>[^}}]*) \}}
    | (?P<bracket> \\\[ ) (?!\S)
      # Logseq's blocks and drawer
    | \#\+ (?i: begin_ (?P<block>src|example|export|query|comment) ) \b
    | (?P<drawer> :LOGBOOK: )
      # Hugo's `{{{{< highlight` and Jekyll's `{{% highlight`
    | \{{ (?: \{{[<%] | %-? ) \s* (?P<shortcode>highlight|mermaid|katex|math|comment) \b
    | (?P<statement> {_STATEMENT} )
      # An HTML or JSX tag that goes on below
    | (?P<tag> <\p{{L}}[\w.]* (?:\s[^>]*)? $ )
    """,
    regex.VERBOSE,
)
# An HTML tag, unless it is one whose content is not prose.
_TAG = regex.compile(r"</?(?!(?i:pre|script|style|textarea)\b)\p{L}")
# `_inline_text` says what becomes of each. A match with no named group is hidden.
_INLINE = regex.compile(
    r"""
      (?<![\w`]) ` (?P<quote> \w[\w .-]{0,40}' ) (?![\w`])    # `an old quotation'
    | (?P<code> (?<!`) (`++) .*? (?<!`) \3 (?!`) )            # code, which is left to the parser
    | !\[\[ [^\]]*+ \]{0,2}                                   # ![[embedded.png]]
    | \[\[ [^\[\]|]*+ \| (?P<alias>[^\]]*+) \]{0,2}           # [[Page|alias]]
    | \[\[ [^\[\]#]*+ (?: \#[^\]]*+ \]{0,2} | $ )             # [[Page#Section]], or unclosed
    | \\\( .*? (?: \\\) | $ )                                 # \(x\)
    | \\\[ (?= [ ] | [^\]]*?[=^_] ) .*? (?: \\\] | $ )        # \[x^2\], but not \[sic\]
    """,
    regex.VERBOSE,
)


class DialectState(NamedTuple):
    """What the lines above have left open."""

    fence: str = ""  # the fence of the open code block
    closer: str = ""  # a pattern for the end of any other open block that is not prose
    ends_at_blank: bool = False  # a blank line ends that block too
    directives: tuple[str, ...] = ()  # the fences of the open directives that hold prose
    in_paragraph: bool = False
    may_be_stray: bool = False  # what opened the maths could be a price, or an escaped bracket
    item_indent: int = 0  # the least indent inside the list item in which that opener stood
    under_heading: bool = False  # only a heading's properties have come since the heading
    is_outline: bool = False  # Logseq indents a heading's items by a tab, as if they were code


def rewritten(line: str, state: DialectState) -> tuple[str, DialectState]:
    """Return a line as CommonMark, and what is open after it."""
    if not line.strip(" \t>"):
        if state.ends_at_blank:
            state = _closed(state)
        return line, state._replace(in_paragraph=False)
    if state.under_heading or state.is_outline or line.startswith("#"):
        line, state = _outdented(line, state)
    after = state if state.in_paragraph else state._replace(in_paragraph=True)
    if not state.closer and not LETTERS_MATTER.search(line):
        return line, after
    start = _MARGIN.match(line).end()  # type: ignore[union-attr]
    margin, text = line[:start], line[start:]
    if state.fence:
        return line, after._replace(fence="") if _closes(text, state.fence) else after
    if state.may_be_stray and _shows_stray(margin, text, state):
        after = _closed(after)
    elif state.closer == _COMMENT_END and _COMMENT_END in text:
        text, after = _COMMENT_END + text[text.index(_COMMENT_END) :], _closed(after)
    elif state.closer:
        has_ended = regex.search(state.closer, text)
        return margin + OPAQUE_MARKER, _closed(after) if has_ended else after
    if fence := _FENCE.match(text):
        text, after = _at_fence(fence, after)
    else:
        text, after = _outside_fences(margin, text, state.in_paragraph, after)
    return margin + text, after


def reads_as_prose(text: str) -> bool:
    """Tell whether text is a few words of a sentence, and not a line of maths."""
    words = _WORD.findall(text.lower(), endpos=200)
    has_grammar = len(words) >= 3 and not FUNCTION_WORDS.isdisjoint(words)
    return (has_grammar or len(words) >= 5) and not _MATHS_SYMBOL.search(text)


def _shows_stray(margin: str, text: str, state: DialectState) -> bool:
    """Tell whether a line shows that the maths which seemed open was never maths."""
    indent = len(margin) - len(margin.lstrip(" \t>"))
    opens_block = bool(margin.strip(" \t>")) or not state.in_paragraph
    has_left_item = indent < state.item_indent and opens_block
    return has_left_item or bool(_HEADING.match(text)) or reads_as_prose(text)


def _closed(state: DialectState) -> DialectState:
    return state._replace(closer="", ends_at_blank=False, item_indent=0, may_be_stray=False)


def _outdented(line: str, state: DialectState) -> tuple[str, DialectState]:
    """Take the first tab off each line of a Logseq outline that hangs from a heading."""
    if line.startswith("\t") and (state.is_outline or _TABBED_ITEM.match(line)):
        return line[1:], state._replace(under_heading=False, is_outline=True)
    is_heading = bool(_HEADING.match(line)) and not (state.fence or state.closer)
    is_property = state.under_heading and "::" in line
    return line, state._replace(under_heading=is_heading or is_property, is_outline=False)


def _outside_fences(
    margin: str, text: str, in_paragraph: bool, state: DialectState
) -> tuple[str, DialectState]:
    """Rewrite a line's text where no block is open, and note any block that it opens."""
    is_item = bool(margin.strip(" \t>"))
    # A tab counts as one character, so only so much is asked of the lines that go on with an item.
    item_indent = len(margin) - len(margin.lstrip(" \t>")) + 1 if is_item else 0
    if _COMMENT_END in text:
        is_left_open = any(comment["open"] for comment in _COMMENT.finditer(text))
        is_in_mid_line = not (text.startswith(_COMMENT_END) or text.rstrip().endswith(_COMMENT_END))
        text = _COMMENT.sub(OPAQUE_MARKER, text)
        if is_left_open:
            # In mid-line or in indented code it may be a stray, and reaches only to a blank line.
            may_be_code = not (is_item or in_paragraph) and len(margin.expandtabs(4)) >= 4
            state = state._replace(closer=_COMMENT_END, ends_at_blank=may_be_code or is_in_mid_line)
            return _line_of_text(text, state), state
    if ending := _closer_for(text, may_be_statement=not (margin or in_paragraph)):
        closer, ends_at_blank = ending
        state = state._replace(closer=closer, ends_at_blank=ends_at_blank)
        if closer in _MATHS_ENDS and (is_item or len(text.strip()) > 2):
            state = state._replace(may_be_stray=True, item_indent=item_indent)
        return OPAQUE_MARKER, state
    text = _line_of_text(text, state)
    if text.endswith("$$") and text.count("$$") == 1 and not text.endswith("$$$"):
        state = state._replace(
            closer=r"\$\$", ends_at_blank=True, item_indent=item_indent, may_be_stray=True
        )
    return text, state


def _closes(text: str, fence: str) -> bool:
    return text.startswith(fence) and not text.strip().strip(fence[0])


def _at_fence(found: regex.Match[str], state: DialectState) -> tuple[str, DialectState]:
    """Rewrite a line that opens a code block, or opens or closes a directive."""
    text, fence, name = found.string, found["fence"], found["name"] or ""
    if state.directives and _closes(text, state.directives[-1]):
        return "", state._replace(directives=state.directives[:-1])
    if directives.surely_holds_prose(name):
        title = text[found.end() :] if directives.argument_is_prose(name) else ""
        return title, state._replace(directives=(*state.directives[-9:], fence))
    if fence[0] != ":":
        return text, state._replace(fence=fence)
    if directives.holds_code(name):
        return OPAQUE_MARKER, state._replace(closer=f"^{fence}", ends_at_blank=False)
    return "", state


def _closer_for(text: str, may_be_statement: bool) -> tuple[str, bool] | None:
    """Return how a block that this line opens will end, or None if the line may be prose.

    The result is a pattern for the block's last line, and whether a blank line ends it too. The
    pattern is empty if the block ends on this same line.
    """
    if not (found := _OPENER.match(text)) or (found["statement"] and not may_be_statement):
        return None
    if found["statement"] or (found["tag"] and _TAG.match(text)):
        return (">" if found["tag"] else "(?!)"), True  # `(?!)` never matches
    if found["shortcode"]:
        closer = rf"(?:/|end)\s*{found['shortcode']}"
    elif found["environment"]:
        closer = regex.escape(rf"\end{{{found['environment']}}}")
    elif found["block"] or found["drawer"]:
        closer = rf"(?i)#\+end_{found['block']}" if found["block"] else ":END:"
    elif found["tag"]:
        return None
    else:
        closer = r"\$\$" if found["dollars"] else r"\\\]"
    is_maths = found["dollars"] or found["bracket"]
    if regex.search(closer, text, pos=found.end()):
        return None if is_maths else ("", False)
    return None if is_maths and reads_as_prose(text[found.end() :]) else (closer, False)


def _line_of_text(text: str, state: DialectState) -> str:
    """Rewrite the admonition, list marker and inline markup of a line that opens no block."""
    # An admonition indents its content as a list item does.
    if admonition := _ADMONITION.fullmatch(text):
        return f"-   ###### {admonition[1] or ''}"
    if _MARKUP_LINE.match(text) or (state.directives and _OPTION.fullmatch(text)):
        return ""
    text = _INLINE.sub(_inline_text, text)
    if marker := _ITEM.match(text):
        return "-".ljust(min(marker.end(), 4)) + text[marker.end() :]
    return NOT_A_BLOCK + text if _TAG.match(text) else text


def _inline_text(found: regex.Match[str]) -> str:
    if found["quote"]:
        return f"‘{found['quote']}"
    if found["alias"] is not None:
        return found["alias"]
    return found["code"] or OPAQUE_MARKER
