"""Source code, of which only comments and docstrings are prose."""

from typing import NamedTuple

import regex

from foreword.text.markers import OPAQUE_MARKER
from foreword.text.syntaxes.linewise import BREAK, Line, Linewise, indent_of, item
from foreword.text.syntaxes.programming import Language

_HEREDOC = r"(?<!<)<<<?[-~]?['\"]?(?P<heredoc>[A-Z_][A-Z_\d]+)['\"]?"
_BEFORE_A_DOCSTRING = regex.compile(r"\s*(?:[rRuU]|@(?:module|type)?doc +(?:~S)?)?")
_GOES_ON = ("(", "[", "{", ",", "=", "+", "%", "\\")
_FOR_A_TOOL = regex.compile(
    r"!|-\*-|[+@]?(?:noqa|nolint|NOLINT|eslint|ts-|prettier-|istanbul|shellcheck|SPDX-|go:|#?region)"
    r"|(?:type|pylint|pyright|mypy|ruff|fmt|isort|pragma|rubocop|vim?|coding|frozen_\w+): "
)
_RULE = regex.compile(r"[-=~*#/_+]{3,}")
# A tag, with the type and the name that follow some: `@param {string} name`, `:param name:`.
_TAG = regex.compile(
    r"[@\\](?:t?param|throws|exception|property|arg|see|type|field)\S*(?: +\{[^}]*+\}?)?(?: +\S+)?"
    r"(?: +-)? *|[@\\]\w+(?: +\{[^}]*+\}?)? *|:\w[^:`]*+(?::(?!`) *|$)"
    r"|\.\. [\w-]*:* *|(?:[-*+]|\d+[.)]) +"
)
_LIST_MARKER = regex.compile(r" *(?:[-*+•]|\d+[.)]) ")
_INLINE = regex.compile(r"``.*?(?:``|$)|`[^`]*+`?|\{@[^}]*+\}?|<code>.*?(?:</code>|$)|</?\w+>")


class _Example(NamedTuple):
    """Code inside a comment."""

    closer: str | None = None  # how the line that ends it begins; "" for a blank one
    beyond: int | None = None  # or else the indent beyond which it lies
    in_list: bool = False  # where an indented line goes on with an item, and is no example


class _State(NamedTuple):
    closer: str = ""  # of the comment or string that is open
    is_prose: bool = False
    goes_on: bool = False  # the last line of code is unfinished, so no docstring follows it
    example: _Example = _Example()


class Comments(Linewise[_State]):
    first_state = _State()

    def __init__(self, language: Language) -> None:
        super().__init__()
        self.language_ids = tuple(language.ids.split())
        self._language = language
        self._closers = {**language.block_comments, **language.long_strings}
        openers = "|".join(map(regex.escape, self._closers)) or "(?!)"
        heredoc = _HEREDOC if language.has_heredocs else "(?P<heredoc>(?!))"
        self._tokens = (
            rf"(?P<opener>{openers})|(?P<comment>{language.line_comment})"
            rf"|{heredoc}|{language.literals}"
        )

    def read_line(self, line: str, state: _State) -> tuple[Line, _State]:
        comment, has_code, after = self._comment_in(line, state)
        if comment is None:
            return BREAK, after._replace(example=_Example())
        example = _Example() if has_code else state.example
        is_line_comment = not (state.closer or has_code)
        if self._language.indents_examples and is_line_comment and _is_indented(comment, example):
            return BREAK, after._replace(example=example)
        read, example = _read_comment(comment, example)
        return read._replace(opens=read.opens or has_code), after._replace(example=example)

    def inline(self, text: str) -> str:
        return _INLINE.sub(OPAQUE_MARKER, text)

    def _comment_in(self, line: str, state: _State) -> tuple[str | None, bool, _State]:
        """A line's comments, if it has any; whether code precedes them; and the state after it."""
        closer, is_prose = state.closer, state.is_prose
        if closer.startswith("\n"):  # a here-document, which its word ends at the start of a line
            return None, False, _State() if line.strip().startswith(closer[1:]) else state
        comments, code, at = [], "", 0
        if closer == "*/" and (margin := regex.match(r" *\*(?!/)", line)):
            at = margin.end()
        while True:
            if closer:
                end = _end_of(closer, line, at, may_escape=closer[0] in "\"'`" and len(closer) != 2)
                if is_prose:
                    comments.append(line[at:end])
                if end is None:
                    break
                at, closer = end + len(closer), ""
            token = regex.search(self._tokens, line, pos=at)
            code += line[at : token.start() if token else None]
            if not token:
                break
            at = token.end()
            if token["comment"]:
                comments.append(line[at:])
                break
            if token["heredoc"]:
                return None, True, _State(f"\n{token['heredoc']}")
            if opener := token["opener"]:
                closer = self._closers[opener]
                is_prose = opener in self._language.block_comments or self._documents(code, state)
                at += (
                    opener == "/*" and line.startswith(("*", "!"), at) and line[at + 1 :][:1] != "/"
                )
            code += "" if closer and is_prose else '""'
        goes_on = code.rstrip().endswith(_GOES_ON) if code.strip() else state.goes_on
        after = _State(closer, is_prose and bool(closer), goes_on)
        return ("\t".join(comments) if comments else None), len(code.strip()) > 1, after

    def _documents(self, code_before: str, state: _State) -> bool:
        stands_alone = _BEFORE_A_DOCSTRING.fullmatch(code_before) and not state.goes_on
        return self._language.has_docstrings and bool(stands_alone)


def _end_of(closer: str, line: str, at: int, may_escape: bool) -> int | None:
    pattern = regex.escape(closer)
    found = regex.search(rf"\\.(*SKIP)(?!)|{pattern}" if may_escape else pattern, line, pos=at)
    return found.start() if found else None


def _is_indented(comment: str, example: _Example) -> bool:
    """Tell whether a comment's line is indented as code, and not as part of a list."""
    return indent_of(comment) > 1 and not (example.in_list or _LIST_MARKER.match(comment))


def _read_comment(comment: str, example: _Example) -> tuple[Line, _Example]:
    text, indent = comment.strip(), indent_of(comment)
    if example.closer is not None:
        has_ended = text.startswith(example.closer) if example.closer else not text
        return BREAK, _Example() if has_ended else example
    if not text or (example.beyond is not None and indent > example.beyond):
        return BREAK, example._replace(in_list=False)
    for opener, closer in (("```", "```"), (">>>", ""), ("@example", ""), ("<pre>", "</pre>")):
        if text.startswith(opener):
            return BREAK, _Example(closer)
    if text.startswith((".. code", ".. sourcecode", ".. math")):
        return BREAK, _Example(beyond=indent)
    if _FOR_A_TOOL.match(text) or _RULE.fullmatch(text):
        return BREAK, _Example()
    tag = _TAG.match(text)
    after = _Example(beyond=indent if text.endswith("::") and not text.startswith("..") else None)
    in_list = bool(_LIST_MARKER.match(text)) or (example.in_list and indent > 1)
    after = after._replace(in_list=in_list)
    return (item(text[tag.end() :]) if tag else Line(text)), after
