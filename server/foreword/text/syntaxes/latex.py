"""LaTeX. Commands are skipped, and their arguments are read if they hold prose."""

import unicodedata
from typing import NamedTuple

import regex

from foreword.text.syntaxes.linewise import BREAK, NOTHING, Line, Linewise, heading, item, row
from foreword.text.tokens import OPAQUE_SIGN

_SECTIONS = ("part", "chapter", "section", "subsection", "subsubsection")
# Those whose last argument is prose, after so many in braces that are not.
_READ_THROUGH = {
    **dict.fromkeys(("emph", "textit", "textbf", "textsc", "textsl", "textrm", "textsf"), 0),
    **dict.fromkeys(("underline", "uline", "hl", "alert", "mbox", "text", "enquote", "item"), 0),
    **dict.fromkeys(("em", "it", "bf", "sc", "itshape", "bfseries", "noindent", "centering"), 0),
    **dict.fromkeys(("small", "large", "Large", "footnotesize", "newblock", *_SECTIONS), 0),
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
_LEAVES_NO_TRACE = ("label", "index", "hline", "toprule", "midrule", "bottomrule", "protect")
_NOT_PROSE = regex.compile(
    r"(?i:equation|(?:fl|x+)?align(?:at|ed)?|gather|multline|eqnarray|(?:display|d)?math|array"
    r"|\w*(?:verbatim|listing|code|minted|picture|algorithmic|filecontents)\w*|alltt|comment"
    r"|tikzcd|IEEEeqnarray|CCSXML)\*?"
)
_CLOSERS = {"$$": "$$", "$": "$", r"\(": r"\)", r"\[": r"\]"}
_SAME_TEXT = {
    **{"``": "“", "''": "”", "`": "‘", "---": "—", "~": " ", "{": "", "}": "", "&": "\n"},
    **{r"\\": "\t", r"\%": "%", r"\$": "$", r"\&": "&", r"\-": "", r"\/": "", r"\@": ""},
    **{r"\ ": " ", r"\,": " ", r"\;": " ", r"\ldots": "…", r"\dots": "…", r"\ss": "ß"},
}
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
_HEADING = regex.compile(rf" *\\({'|'.join(_SECTIONS)})\b")
_ITEM = regex.compile(r" *\\(?:bib)?item\b")
_OPENS_BODY = regex.compile(r"\\begin\{(?:document|abstract)\}")


class _State(NamedTuple):
    closer: str = ""  # of the maths or code that is open
    braces: int = 0  # that are open in an argument which is not prose
    in_preamble: bool = False


class Latex(Linewise[_State]):
    suffixes = (".tex", ".ltx")
    language_ids = ("latex", "tex", "plaintex", "LaTeX", "rsweave", "rnoweb")
    first_state = _State()

    def read_line(self, line: str, state: _State) -> tuple[Line, _State]:
        if not line.strip():
            # A paragraph's end is an error in these, so one left open reaches no further.
            closer = "" if state.closer in ("$", r"\)") else state.closer
            return BREAK, state._replace(closer=closer, braces=0)
        scanner = _Scanner(line, state)
        text = scanner.prose()
        in_preamble = state.in_preamble and not _OPENS_BODY.search(line)
        if line.startswith(r"\documentclass") and not state.closer:
            in_preamble = not _OPENS_BODY.search(line)
        after = _State(scanner.closer, scanner.braces, in_preamble)
        if in_preamble and not scanner.has_text_apart:
            return BREAK, after
        if not text.strip():
            return (BREAK if scanner.has_edge else NOTHING), after
        if section := _HEADING.match(line):
            return heading(text.replace("\n", " "), _SECTIONS.index(section[1]) + 1), after
        if scanner.has_cells:
            return row(text.split("\n")), after
        return (
            item(text) if _ITEM.match(line) else Line(text.lstrip("\n "), text[0] == "\n")
        ), after

    def tab_indents(self, line_so_far: str) -> bool:
        return super().tab_indents(line_so_far) or line_so_far.rstrip().endswith(("&", r"\item"))


class _Scanner:
    def __init__(self, line: str, state: _State) -> None:
        self._line, self._at = line, 0
        self.closer, self.braces = state.closer, state.braces
        self.has_edge = self.has_cells = self.has_text_apart = False

    def prose(self) -> str:
        parts = []
        if self.closer or self.braces:
            parts.append(OPAQUE_SIGN)
            self._skip_to_closer() if self.closer else self._skip_arguments()
        while token := _TOKEN.search(self._line, self._at):
            parts.append(self._line[self._at : token.start()])
            self._at = token.end()
            parts.append(self._text_for(token))
        return "".join(parts) + self._line[self._at :]

    def _text_for(self, token: regex.Match[str]) -> str:
        self.has_cells |= token[0] == "&"
        if token[0] in _SAME_TEXT or token[0].startswith(r"\\"):
            return _SAME_TEXT.get(token[0], "\t")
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
            self._skip_to_closer()
        return OPAQUE_SIGN

    def _environment(self, edge: str, name: str) -> str:
        if edge == "begin" and _NOT_PROSE.fullmatch(name):
            self.closer = rf"\end{{{name}}}"
            self._skip_to_closer()
            return OPAQUE_SIGN
        self.has_edge = True
        if edge == "begin" and name not in ("frame", "block"):  # whose argument is a title
            self._skip_arguments()
        self._skip_options()
        return "\n"

    def _command(self, name: str) -> str:
        if _SET_APART.fullmatch(name):
            self.has_text_apart = True
            self._skip_options()
            return "\n"
        if name in _READ_THROUGH:
            self._skip_arguments(most=_READ_THROUGH[name])
            return ""
        if name in _LEAVES_NO_TRACE:
            self._skip_arguments()
            return ""
        if _TAKES_CODE.fullmatch(name):
            if name.endswith(("def", "let", "command")):  # `\def\name#1{...}`
                self._at = max(self._line.find("{", self._at), self._at)
            self._skip_arguments()
            return OPAQUE_SIGN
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
        return OPAQUE_SIGN

    def _skip_options(self) -> None:
        while option := _OPTION.match(self._line, self._at):
            self._at = option.end()

    def _skip_arguments(self, most: int = 9) -> None:
        for _ in range(most):
            if not self.braces:
                self._skip_options()
                if not self._line.startswith("{", self._at):
                    break
            for sign in _INSIDE_BRACES.finditer(self._line, self._at):
                self.braces += (sign[0] == "{") - (sign[0] == "}")
                if not self.braces:
                    self._at = sign.end()
                    break
            else:
                self._at = len(self._line)
                return
        self._skip_options()

    def _skip_to_closer(self) -> None:
        while (found := self._line.find(self.closer, self._at)) >= 0:
            self._at = found + len(self.closer)
            if self.closer != "$" or not self._line.endswith("\\", 0, found):
                self.closer = ""
                return
        self._at = len(self._line)
