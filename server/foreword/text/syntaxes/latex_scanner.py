"""One line of LaTeX. Commands are skipped, and their arguments are read if they hold prose."""

import unicodedata
from typing import NamedTuple

import regex

from foreword.text.markers import OPAQUE_MARKER
from foreword.text.syntaxes.tables import NEW_CELL, NEW_ROW

SECTIONS = ("part", "chapter", "section", "subsection", "subsubsection")
# Those whose last argument is prose, after so many in braces that are not.
_READ_THROUGH = {
    **dict.fromkeys(("emph", "textit", "textbf", "textsc", "textsl", "textrm", "textsf"), 0),
    **dict.fromkeys(("underline", "uline", "hl", "alert", "mbox", "text", "enquote"), 0),
    **dict.fromkeys(("em", "it", "bf", "sc", "itshape", "bfseries", "noindent", "centering"), 0),
    **dict.fromkeys(("small", "large", "Large", "footnotesize", "newblock", *SECTIONS), 0),
    **dict.fromkeys(("raggedright", "raggedleft", "strut", "st", "sout", "ul"), 0),
    **dict.fromkeys(("href", "textcolor", "colorbox", "foreignlanguage", "parbox"), 1),
    **{"hyperref": 0, "multicolumn": 2, "multirow": 2},
}
# Those whose argument is a text of its own.
_SET_APART = regex.compile(
    r"(?:sub|short|frame)?(?:title|caption|paragraph)|footnote(?:text)?|thanks|marginpar|todo"
    r"|author|abstract|keywords|opening|closing|epigraph"
)
_TAKES_CODE = regex.compile(
    r"\w*(?:[cC]ite|ref|url|path|code|include|input|color|style|setup|length|counter|space)\w*"
    r"|(?:re)?new\w+|provide\w+|Declare\w+|[egx]?def|let|use\w+|\w+set|set\w+|documentclass"
    r"|texttt|lstinline|mintinline|ensuremath|bibitem|bibliography|num|SI|si|qty|ce|gls\w*"
)
_TAKES_ADDRESS = ("url", "href", "path", "nolinkurl")  # in which `%` begins no comment
_TYPEWRITER = ("tt", "ttfamily")  # these make code of the rest of their group
_LEAVES_NO_TRACE = regex.compile(
    r"label|index|protect|tightlist|[egx]?def|[hc]line|(?:top|c?mid|bottom)rule|noalign"
    r"|end(?:first|last)?(?:head|foot)"
)
_LIST = regex.compile(r"(?:itemize|enumerate|description|compact\w+)\*?")
_TABLE = regex.compile(r"(?:x|super)?tabular[xy]?\*?|longtable|tabu|(?:long)?tblr")
# Environments whose option is a title.
_TITLED = regex.compile(
    r"(?i:\w*(?:theorem|thm|lem|lemma|prop|proposition|cor|corollary|def|defn|definition|conjecture"
    r"|claim|remark|example|exercise|problem|solution|proof|note|assumption|hypothesis))\*?"
)
_MATHS_ENVIRONMENT = regex.compile(
    r"(?i:equation|(?:fl|x+)?align(?:at|ed)?|gather|multline|(?:IEEE)?eqnarray|(?:display|d)?math"
    r"|array)\*?"
)
_CODE_ENVIRONMENT = regex.compile(
    r"(?i:\w*(?:verbatim|listing|code|minted|picture|algorithmic|filecontents)\w*|alltt|comment"
    r"|tikzcd|CCSXML|Highlighting)\*?"
)
_LONGEST_ARGUMENT = 500  # characters
_CLOSERS = {"$$": "$$", "$": "$", r"\(": r"\)", r"\[": r"\]"}
_SAME_TEXT = {
    **{"``": "“", "''": "”", "`": "‘", "---": "—", "~": " ", "{": "", "}": ""},
    **{r"\%": "%", r"\$": "$", r"\&": "&", r"\-": "", r"\/": "", r"\@": ""},
    **{r"\ ": " ", r"\,": " ", r"\;": " ", r"\ldots": "…", r"\dots": "…", r"\ss": "ß"},
    **{r"\_": "_", r"\textbar": "|", r"\textgreater": ">", r"\textless": "<"},
    **{r"\textquotesingle": "'", r"\textendash": "–", r"\textemdash": "—"},
}
_IN_A_WORD = ("textquotesingle", "ss")
_ACCENTS = {"'": "\u0301", "`": "\u0300", "^": "\u0302", '"': "\u0308", "~": "\u0303"}

_TOKEN = regex.compile(
    r"\\(?:verb\*?|lstinline(?![\[{]))(?P<fence>[^\p{L}\s]).*?(?:(?P=fence)|$)"
    r"|\\(?P<edge>begin|end) *\{(?P<environment>[^{}]*)\}?"
    r"|\\(?P<accent>['`^\"~])(?:\{(?P<letter>\p{L})\}|(?P<letter>\p{L}))"
    r"|\\(?P<command>[\p{L}@]{2,}|\p{L})\*?|\\\\(?:\[[^\]]*\])?|\\.?"
    r"|%.*|\$\$?|``?|''|---|[~{}&]"
)
_OPTION = regex.compile(r"<[^<>\s]*>|\[(?:[^\[\]]|\[[^\]]*\])*+\]?")
_LOOKS_LIKE_PROSE = regex.compile(r"\{(?:\s*(?:%|$)|[^{}=]*?(?:\p{L}{2}[,.:]? \p{L}| \p{L}{2,} ))")
_INSIDE_BRACES = regex.compile(r"\\.|%.*|[{}]")
_PLAIN_ARGUMENT = regex.compile(r"\{([^{}]*)\} *")
_INSIDE_ADDRESS = regex.compile(r"\\.|[{}]")
_TEXT_IN_MATHS = regex.compile(r"\\(?:text(?:rm|it|bf|normal)?|\w*intertext|mbox) *\{([^{}]*)")


class LatexState(NamedTuple):
    closer: str = ""  # of the maths or code that is open
    braces: int = 0  # that are open in an argument which is not prose
    in_preamble: bool = False
    list_depth: int = 0
    column: int | None = None  # in a table
    heading_braces: int = 0  # that are open in a heading which is wrapped


class Scanner:
    """Reads one line, and follows what it opens and closes."""

    def __init__(self, line: str, state: LatexState) -> None:
        self._line, self._at = line, 0
        self.closer, self.braces = state.closer, state.braces
        self.list_depth, self.column = state.list_depth, state.column
        self.was_in_table = state.column is not None
        self.has_edge = self.has_cells = self.has_text_apart = False

    def prose(self) -> str:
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
        if token[0] in _SAME_TEXT:
            if token["command"] in _IN_A_WORD and self._line.startswith(" ", self._at):
                self._at += 1  # TeX drops the space that ends a command's name
            return _SAME_TEXT[token[0]]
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
        begins = edge == "begin"
        if begins and (_MATHS_ENVIRONMENT.fullmatch(name) or _CODE_ENVIRONMENT.fullmatch(name)):
            self.closer = rf"\end{{{name}}}"
            return self._up_to_closer()
        self.has_edge = True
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
        if name == "item":
            term = self._option_text()
            # With a colon, a term that is a credential's label governs its description.
            colon = ":" if term[-1:].isalnum() else ""
            return term + colon + ("" if self._line.startswith(" ", self._at) else " ")
        if name.endswith("paragraph") and (title := _PLAIN_ARGUMENT.match(self._line, self._at)):
            self._at = title.end()  # on a line of its own, a title that is a label governs its text
            return f"{self._paragraph_break}{_prose_in(title[1])}\t"
        if _SET_APART.fullmatch(name):
            self.has_text_apart = True
            self._skip_options()
            return self._paragraph_break
        if name in _TAKES_ADDRESS:
            self._skip_arguments(most=1, signs=_INSIDE_ADDRESS)
            return "" if name in _READ_THROUGH else OPAQUE_MARKER
        if name in _READ_THROUGH:
            self._skip_arguments(most=_READ_THROUGH[name])
            return ""
        if name in _TYPEWRITER:
            self._skip_rest_of_group()
            return OPAQUE_MARKER
        if name.endswith(("def", "let", "command")) and _TAKES_CODE.fullmatch(name):
            self._at = max(self._line.find("{", self._at), self._at)  # `\def\name#1{...}`
        if _LEAVES_NO_TRACE.fullmatch(name):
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

    def _skip_arguments(self, most: int = 9, signs: regex.Pattern[str] = _INSIDE_BRACES) -> None:
        for _ in range(most):
            if not self.braces:
                self._skip_options()
                if not self._line.startswith("{", self._at):
                    break
            self._skip_until_braces_close(signs)
            if self.braces:
                return
        self._skip_options()

    def _skip_rest_of_group(self) -> None:
        """Outside braces, this skips no more than the rest of the line."""
        is_in_braces = self._line.rfind("{", 0, self._at) > self._line.rfind("}", 0, self._at)
        self.braces = 1
        self._skip_until_braces_close(_INSIDE_BRACES)
        self.braces = self.braces if is_in_braces else 0

    def _skip_until_braces_close(self, signs: regex.Pattern[str]) -> None:
        for sign in signs.finditer(self._line, self._at):
            self.braces += (sign[0] == "{") - (sign[0] == "}")
            if not self.braces:
                self._at = sign.end()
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
    """Read a short argument on its own. One that is longer may nest without end."""
    if len(argument) > _LONGEST_ARGUMENT:
        return OPAQUE_MARKER
    return Scanner(argument, LatexState()).prose().replace("\n", " ").strip()
