r"""Extracting the prose from one line of LaTeX.

Commands are skipped, and their arguments are read if they hold prose. Maths and code are replaced
by `OPAQUE_MARKER`. So `\emph{Very} near $x$` gives `Very near ` and a marker.
"""

import unicodedata
from typing import NamedTuple

import regex

from foreword.text.markers import OPAQUE_MARKER
from foreword.text.syntaxes.tables import NEW_CELL, NEW_ROW

SECTIONS = ("part", "chapter", "section", "subsection", "subsubsection")
# Commands whose text goes on with the sentence, and how many arguments to skip before it.
_TAKES_PROSE = {
    **dict.fromkeys(("emph", "textit", "textbf", "textsc", "textsl", "textrm", "textsf"), 0),
    **dict.fromkeys(("underline", "uline", "hl", "alert", "mbox", "text", "enquote"), 0),
    **dict.fromkeys(("em", "it", "bf", "sc", "itshape", "bfseries", "noindent", "centering"), 0),
    **dict.fromkeys(("small", "large", "Large", "footnotesize", "newblock", *SECTIONS), 0),
    **dict.fromkeys(("raggedright", "raggedleft", "strut", "st", "sout", "ul"), 0),
    **dict.fromkeys(("href", "textcolor", "colorbox", "foreignlanguage", "parbox"), 1),
    **{"hyperref": 0, "multicolumn": 2, "multirow": 2},
}
# Commands whose argument is prose, but no part of the sentence around it.
_TAKES_SEPARATE_TEXT = regex.compile(
    r"""
      (?:sub|short|frame)? (?:title|caption|paragraph)
    | footnote(?:text)?|thanks|marginpar|todo           # notes
    | author|abstract|keywords|opening|closing|epigraph
    """,
    regex.VERBOSE,
)
# Commands whose arguments are not prose.
_TAKES_CODE = regex.compile(
    r"""
      # Any name that contains one of these
      \w* (?: [cC]ite|ref|url|path|code|include|input|color|style|setup|length|counter|space ) \w*
      # Definitions and settings
    | (?:re)?new\w+ | provide\w+ | Declare\w+ | [egx]?def | let | use\w+ | \w+set | set\w+
    | documentclass
      # Code, maths, bibliographies, units, chemistry and glossaries
    | texttt|lstinline|mintinline|ensuremath|bibitem|bibliography|num|SI|si|qty|ce|gls\w*
    """,
    regex.VERBOSE,
)
_TAKES_ADDRESS = ("url", "href", "path", "nolinkurl")  # in which `%` begins no comment
_TYPEWRITER = ("tt", "ttfamily")  # these make code of the rest of their group
# Commands that leave the words on either side adjacent.
_PRINTS_NOTHING = regex.compile(
    r"""
      label|index|protect|tightlist|[egx]?def
    | [hc]line | (?:top|c?mid|bottom)rule | noalign | end(?:first|last)?(?:head|foot)  # in tables
    """,
    regex.VERBOSE,
)

# The names of environments, by what they hold.
_LIST = regex.compile(r"(?:itemize|enumerate|description|compact\w+)\*?")
_TABLE = regex.compile(r"(?:x|super)?tabular[xy]?\*?|longtable|tabu|(?:long)?tblr")
_TITLED = regex.compile(
    r"""
    # Their option is a title: `\begin{theorem}[Fermat]`. Authors add prefixes, as in `mylemma`.
    (?i: \w* (?: theorem|thm|lem|lemma|prop|proposition|cor|corollary|def|defn|definition
               | conjecture|claim|remark|example|exercise|problem|solution|proof|note
               | assumption|hypothesis )
    ) \*?
    """,
    regex.VERBOSE,
)
_MATHS_ENVIRONMENT = regex.compile(
    r"""
    (?i: equation
       | (?:fl|x+)? align (?:at|ed)?  # `align`, `flalign`, `xalignat`, `aligned`
       | gather | multline | (?:IEEE)?eqnarray | (?:display|d)?math | array
    ) \*?
    """,
    regex.VERBOSE,
)
_CODE_ENVIRONMENT = regex.compile(
    r"""
    (?i: \w* (?:verbatim|listing|code|minted|picture|algorithmic|filecontents) \w*  # `lstlisting`
       | alltt|comment|tikzcd|CCSXML|Highlighting
    ) \*?
    """,
    regex.VERBOSE,
)
_LONGEST_ARGUMENT = 500  # characters
_CLOSERS = {"$$": "$$", "$": "$", r"\(": r"\)", r"\[": r"\]"}
# Markup that stands for a fixed text.
_REPLACEMENTS = {
    **{"``": "“", "''": "”", "`": "‘", "---": "—", "~": " ", "{": "", "}": ""},
    **{r"\%": "%", r"\$": "$", r"\&": "&", r"\-": "", r"\/": "", r"\@": ""},
    **{r"\ ": " ", r"\,": " ", r"\;": " ", r"\ldots": "…", r"\dots": "…", r"\ss": "ß"},
    **{r"\_": "_", r"\textbar": "|", r"\textgreater": ">", r"\textless": "<"},
    **{r"\textquotesingle": "'", r"\textendash": "–", r"\textemdash": "—"},
}
_IN_A_WORD = ("textquotesingle", "ss")  # commands for a character in the middle of a word
_ACCENTS = {"'": "\u0301", "`": "\u0300", "^": "\u0302", '"': "\u0308", "~": "\u0303"}

# The next piece of markup. All that lies between two matches is prose.
_TOKEN = regex.compile(
    r"""
      # Code: `\verb|ls|`
      \\ (?: verb\*? | lstinline(?![\[{]) ) (?P<fence>[^\p{L}\s]) .*? (?: (?P=fence) | $ )
      # `\begin{itemize}`
    | \\ (?P<edge>begin|end) [ ]* \{ (?P<environment>[^{}]*) \}?
      # An accent: `\'e`, `\'{e}`
    | \\ (?P<accent>['`^"~]) (?: \{ (?P<letter>\p{L}) \} | (?P<letter>\p{L}) )
    | \\ (?P<command> [\p{L}@]{2,} | \p{L} ) \*?
    | \\\\ (?: \[[^\]]*\] )?  # a line break: `\\[2pt]`
    | \\ .?                   # an escaped symbol
    | %.*                     # a comment
    | \$\$? | ``? | '' | --- | [~{}&]
    """,
    regex.VERBOSE,
)
# Beamer's overlay, `<2->`, or an option in brackets, which may hold one more pair of them.
_OPTION = regex.compile(r"<[^<>\s]*>|\[(?:[^\[\]]|\[[^\]]*\])*+\]?")
_LOOKS_LIKE_PROSE = regex.compile(
    r"""
    \{ (?: \s* (?:%|$)  # the argument begins on the next line
         | [^{}=]*? (?: \p{L}{2}[,.:]?[ ]\p{L} | [ ]\p{L}{2,}[ ] )  # or has words before any `=`
       )
    """,
    regex.VERBOSE,
)
_PLAIN_ARGUMENT = regex.compile(r"\{([^{}]*)\} *")  # with no braces inside
# These two find braces, and pass over escaped ones. The first passes over comments too.
_INSIDE_BRACES = regex.compile(r"\\.|%.*|[{}]")
_INSIDE_ADDRESS = regex.compile(r"\\.|[{}]")
# `\text{for all}`. The group is the prose.
_TEXT_IN_MATHS = regex.compile(r"\\(?:text(?:rm|it|bf|normal)?|\w*intertext|mbox) *\{([^{}]*)")


class LatexState(NamedTuple):
    """What the lines above have left open."""

    closer: str = ""  # of the maths or code that is open
    braces: int = 0  # that are open in an argument which is not prose
    in_preamble: bool = False
    list_depth: int = 0
    column: int | None = None  # the column reached in a table, or None outside one
    heading_braces: int = 0  # that are open in a heading which is wrapped


class LatexScanner:
    """Reads one line. After `prose()`, its attributes say what the line opened and closed."""

    def __init__(self, line: str, state: LatexState) -> None:
        self._line, self._at = line, 0
        self.closer, self.braces = state.closer, state.braces
        self.list_depth, self.column = state.list_depth, state.column
        self.was_in_table = state.column is not None
        self.has_begin_or_end = self.has_cells = self.has_separate_text = False

    def prose(self) -> str:
        """Return the line's prose. Call it once."""
        parts = []
        if self.closer:
            parts.append(self._up_to_closer())
        elif self.braces:
            parts.append(OPAQUE_MARKER)
            self._skip_arguments()
        while token := _TOKEN.search(self._line, self._at):
            parts.append(self._line[self._at : token.start()])
            self._at = token.end()
            parts.append(self._text_for(token))
        return "".join(parts) + self._line[self._at :]

    @property
    def _paragraph_break(self) -> str:
        return "\n" if self.column is None else " "

    def _text_for(self, token: regex.Match[str]) -> str:
        """Return the text that stands for a piece of markup, and move past what belongs to it."""
        if token[0] in _REPLACEMENTS:
            if token["command"] in _IN_A_WORD and self._line.startswith(" ", self._at):
                self._at += 1  # TeX drops the space that ends a command's name
            return _REPLACEMENTS[token[0]]
        if token[0] == "&":
            self.has_cells = True
            self.column = None if self.column is None else self.column + 1
            return NEW_CELL
        if token[0].startswith(r"\\") or token["command"] == "tabularnewline":
            self.column = None if self.column is None else 0
            return "\t" if self.column is None else NEW_ROW
        if token[0].startswith("%"):
            return ""
        if token["accent"]:
            return unicodedata.normalize("NFC", token["letter"] + _ACCENTS[token["accent"]])
        if token["edge"]:
            return self._environment(token["edge"], token["environment"])
        if token["command"]:
            return self._command(token["command"])
        if token[0] in _CLOSERS:
            self.closer = _CLOSERS[token[0]]
            return self._up_to_closer()
        return OPAQUE_MARKER

    def _environment(self, edge: str, name: str) -> str:
        r"""Handle `\begin{name}` or `\end{name}`, and return the text that stands for it."""
        begins = edge == "begin"
        if begins and (_MATHS_ENVIRONMENT.fullmatch(name) or _CODE_ENVIRONMENT.fullmatch(name)):
            self.closer = rf"\end{{{name}}}"
            return self._up_to_closer()
        self.has_begin_or_end = True
        if _LIST.fullmatch(name):
            self.list_depth = max(self.list_depth + (1 if begins else -1), 0)
        if begins and _TITLED.fullmatch(name) and (title := self._option_text()):
            return f"{self._paragraph_break}{title}{self._paragraph_break}"
        if begins and name not in ("frame", "block"):  # whose argument is a title
            self._skip_arguments()
        self._skip_options()
        if _TABLE.fullmatch(name):
            self.column, self.was_in_table = (0 if begins else None), True
            return NEW_ROW
        return self._paragraph_break

    def _command(self, name: str) -> str:
        """Skip a command's arguments unless they are prose, and return the text for it."""
        if name == "item":
            term = self._option_text()
            # With a colon, a term that is a credential's label governs its description.
            colon = ":" if term[-1:].isalnum() else ""
            return term + colon + ("" if self._line.startswith(" ", self._at) else " ")
        if name.endswith("paragraph") and (title := _PLAIN_ARGUMENT.match(self._line, self._at)):
            self._at = title.end()  # on a line of its own, a title that is a label governs its text
            return f"{self._paragraph_break}{_prose_in(title[1])}\t"
        if _TAKES_SEPARATE_TEXT.fullmatch(name):
            self.has_separate_text = True
            self._skip_options()
            return self._paragraph_break
        if name in _TAKES_ADDRESS:
            self._skip_arguments(most=1, delimiters=_INSIDE_ADDRESS)
            return "" if name in _TAKES_PROSE else OPAQUE_MARKER
        if name in _TAKES_PROSE:
            self._skip_arguments(most=_TAKES_PROSE[name])
            return ""
        if name in _TYPEWRITER:
            self._skip_rest_of_group()
            return OPAQUE_MARKER
        if name.endswith(("def", "let", "command")) and _TAKES_CODE.fullmatch(name):
            self._at = max(self._line.find("{", self._at), self._at)  # `\def\name#1{...}`
        if _PRINTS_NOTHING.fullmatch(name):
            self._skip_arguments()
            return ""
        if _TAKES_CODE.fullmatch(name):
            self._skip_arguments()
            return OPAQUE_MARKER
        # Of a command that the author defined, an argument is prose if it looks like it.
        self._skip_options()
        while self._line.startswith("{", self._at):
            start = self._at
            self._skip_arguments(most=1)
            # One that goes on to the next line is prose more often than not.
            goes_on, self.braces = self.braces and " " in self._line[start:], 0
            if goes_on or _LOOKS_LIKE_PROSE.match(self._line, start):
                self._at = start
                return ""
        return OPAQUE_MARKER

    def _option_text(self) -> str:
        """Read the prose in the square brackets that come next, if any do."""
        found = _OPTION.match(self._line, self._at)
        if found and found[0].startswith("<"):  # Beamer's overlay comes first
            self._at = found.end()
            found = _OPTION.match(self._line, self._at)
        if not found:
            return ""
        self._at = found.end()
        return _prose_in(found[0][1:].removesuffix("]"))

    def _skip_options(self) -> None:
        while option := _OPTION.match(self._line, self._at):
            self._at = option.end()

    def _skip_arguments(
        self, most: int = 9, delimiters: regex.Pattern[str] = _INSIDE_BRACES
    ) -> None:
        """Skip options and up to `most` arguments. `braces` counts any left open."""
        for _ in range(most):
            if not self.braces:
                self._skip_options()
                if not self._line.startswith("{", self._at):
                    break
            self._skip_until_braces_close(delimiters)
            if self.braces:
                return
        self._skip_options()

    def _skip_rest_of_group(self) -> None:
        """Skip to the closing brace or, outside braces, no further than the line's end."""
        is_in_braces = self._line.rfind("{", 0, self._at) > self._line.rfind("}", 0, self._at)
        self.braces = 1
        self._skip_until_braces_close(_INSIDE_BRACES)
        self.braces = self.braces if is_in_braces else 0

    def _skip_until_braces_close(self, delimiters: regex.Pattern[str]) -> None:
        for delimiter in delimiters.finditer(self._line, self._at):
            self.braces += (delimiter[0] == "{") - (delimiter[0] == "}")
            if not self.braces:
                self._at = delimiter.end()
                return
        self._at = len(self._line)

    def _up_to_closer(self) -> str:
        """Pass over the maths or code that is open, and return the prose that maths holds."""
        start, is_maths = self._at, not _CODE_ENVIRONMENT.search(self.closer)
        # In maths, a backslash takes the next character with it, so `\$` closes nothing.
        escape = r"|\\.(*SKIP)(?!)" if is_maths else ""
        found = regex.search(regex.escape(self.closer) + escape, self._line, pos=start)
        self._at = found.end() if found else len(self._line)
        self.closer = "" if found else self.closer
        texts = _TEXT_IN_MATHS.findall(self._line, start, self._at) if is_maths else []
        return OPAQUE_MARKER + "".join(f" {_prose_in(text)} {OPAQUE_MARKER}" for text in texts)


def _prose_in(argument: str) -> str:
    """Return the prose of an argument. A long one is hidden, since it may nest too deeply."""
    if len(argument) > _LONGEST_ARGUMENT:
        return OPAQUE_MARKER
    return LatexScanner(argument, LatexState()).prose().replace("\n", " ").strip()
