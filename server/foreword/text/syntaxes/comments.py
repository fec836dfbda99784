"""Source code, of which only comments and docstrings are prose.

Each line is read in two steps. `Comments._comment_in` finds the comment, passing over strings.
`_read_comment` then leaves out what is not prose in it: examples, tags and directives for tools.
"""

from typing import NamedTuple

import regex

from foreword.text.markers import OPAQUE_MARKER
from foreword.text.syntaxes.linewise import BREAK, Line, Linewise, indent_of, item
from foreword.text.syntaxes.programming import Language

_HEREDOC = r"(?<!<)<<<?[-~]?['\"]?(?P<heredoc>[A-Z_][A-Z_\d]+)['\"]?"  # `<<EOF`, `<<-'END'`
# An indent, and perhaps Python's string prefix or Elixir's `@doc`.
_BEFORE_A_DOCSTRING = regex.compile(r"\s*(?:[rRuU]|@(?:module|type)?doc +(?:~S)?)?")
_GOES_ON = ("(", "[", "{", ",", "=", "+", "%", "\\")  # a line of code that ends so is unfinished
_TOOL_DIRECTIVE = regex.compile(
    r"""
      ! | -\*-  # a shebang, or Emacs's settings
    | [+@]? (?: noqa|nolint|NOLINT|eslint|ts-|prettier-|istanbul|shellcheck|SPDX-|go:|\#?region )
      # These are ordinary words, unless a colon follows.
    | (?: type|pylint|pyright|mypy|ruff|fmt|isort|pragma|rubocop|vim?|coding|frozen_\w+ ) :[ ]
    """,
    regex.VERBOSE,
)
_RULE = regex.compile(r"[-=~*#/_+]{3,}")  # a line drawn across
# What opens an item in a comment. The prose comes after it.
_TAG = regex.compile(
    r"""
      # A tag that takes a type and a name: `@param {string} name -`
      [@\\] (?: t?param|throws|exception|property|arg|see|type|field ) \S*
      (?: [ ]+ \{[^}]*+\}? )? (?: [ ]+ \S+ )? (?: [ ]+ - )? [ ]*
    | [@\\] \w+ (?: [ ]+ \{[^}]*+\}? )? [ ]*  # any other: `@returns {string}`
    | : \w[^:`]*+ (?: :(?!`)[ ]* | $ )        # `:param name:`
    | \.\.[ ] [\w-]* :* [ ]*                  # `.. note::`
    | (?: [-*+] | \d+[.)] ) [ ]+              # a list marker
    """,
    regex.VERBOSE,
)
_LIST_MARKER = regex.compile(r" *(?:[-*+•]|\d+[.)]) ")  # `- `, `1. `
_INLINE_CODE = regex.compile(
    r"""
      `` .*? (?:``|$) | ` [^`]*+ `?
    | \{@ [^}]*+ \}?                    # Javadoc's `{@link Name}`
    | <code> .*? (?:</code>|$) | </?\w+>
    """,
    regex.VERBOSE,
)


class _CodeExample(NamedTuple):
    """The state of an example of code inside a comment. By default, none is open."""

    closer: str | None = None  # the line that begins so ends it, or a blank line if this is ""
    deeper_than: int | None = None  # or else it holds the lines that are indented more than this
    in_list: bool = False  # in a list, indenting continues an item and starts no example


class _CommentState(NamedTuple):
    # What will close the open comment or string, or "" if none is open. For a here-document it is
    # a line feed and the delimiter, such as "\nEOF".
    closer: str = ""
    is_prose: bool = False  # whether that is a comment or a docstring
    goes_on: bool = False  # the last line of code is unfinished, so no docstring follows it
    example: _CodeExample = _CodeExample()


class Comments(Linewise[_CommentState]):
    """The comments and docstrings of one family of programming languages."""

    first_state = _CommentState()

    def __init__(self, language: Language) -> None:
        super().__init__()
        self.language_ids = tuple(language.ids.split())
        self._language = language
        self._closers = {**language.block_comments, **language.long_strings}
        # The next thing in code that matters: a block comment or long string, a line comment, a
        # here-document or a literal. `(?!)` never matches, and stands for what a language lacks.
        openers = "|".join(map(regex.escape, self._closers)) or "(?!)"
        heredoc = _HEREDOC if language.has_heredocs else "(?P<heredoc>(?!))"
        self._tokens = (
            rf"(?P<opener>{openers})|(?P<comment>{language.line_comment})"
            rf"|{heredoc}|{language.literals}"
        )

    def read_line(self, line: str, state: _CommentState) -> tuple[Line, _CommentState]:
        """Return a line's prose. A line with none is a BREAK, which ends the paragraph."""
        comment, has_code, after = self._comment_in(line, state)
        if comment is None:
            return BREAK, after._replace(example=_CodeExample())
        example = _CodeExample() if has_code else state.example
        opens_the_line = not (state.closer or has_code)
        if self._language.indents_examples and opens_the_line and _is_indented(comment, example):
            return BREAK, after._replace(example=example)
        read, example = _read_comment(comment, example)
        return read._replace(opens=read.opens or has_code), after._replace(example=example)

    def inline(self, text: str) -> str:
        return _INLINE_CODE.sub(OPAQUE_MARKER, text)

    def _comment_in(
        self, line: str, state: _CommentState
    ) -> tuple[str | None, bool, _CommentState]:
        """Return a line's comment text or None, whether it has code too, and the next state."""
        closer, is_prose = state.closer, state.is_prose
        if closer.startswith("\n"):  # inside a here-document
            return None, False, _CommentState() if line.strip().startswith(closer[1:]) else state
        comments, code, at = [], "", 0
        if closer == "*/" and (margin := regex.match(r" *\*(?!/)", line)):
            at = margin.end()
        while True:
            if closer:
                end = _end_of(closer, line, at)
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
                return None, True, _CommentState(f"\n{token['heredoc']}")
            if opener := token["opener"]:
                closer = self._closers[opener]
                is_prose = opener in self._language.block_comments or self._is_docstring(
                    code, state
                )
                is_doc_comment = opener == "/*" and line.startswith(("*", "!"), at)
                if is_doc_comment and not line.startswith("/", at + 1):  # `/**`, but not `/**/`
                    at += 1
            code += "" if closer and is_prose else '""'  # which stands for any literal
        goes_on = code.rstrip().endswith(_GOES_ON) if code.strip() else state.goes_on
        after = _CommentState(closer, is_prose and bool(closer), goes_on)
        has_code = len(code.strip()) > 1  # a lone `}`, or a docstring's `r`, does not count
        # In prose a tab is a line break, which keeps two comments on one line apart.
        return ("\t".join(comments) if comments else None), has_code, after

    def _is_docstring(self, code_before: str, state: _CommentState) -> bool:
        stands_alone = _BEFORE_A_DOCSTRING.fullmatch(code_before) and not state.goes_on
        return self._language.has_docstrings and bool(stands_alone)


def _end_of(closer: str, line: str, at: int) -> int | None:
    """Find the closer in a line, passing over any that a backslash escapes in a string."""
    is_raw = closer.startswith(
        '"#'
    )  # Rust's `r#"a"#`, in which a backslash is an ordinary character
    may_escape = closer[0] in "\"'`" and not is_raw
    pattern = regex.escape(closer)
    found = regex.search(rf"\\.(*SKIP)(?!)|{pattern}" if may_escape else pattern, line, pos=at)
    return found.start() if found else None


def _is_indented(comment: str, example: _CodeExample) -> bool:
    """Tell whether a comment's line is indented as code, and not as part of a list."""
    return indent_of(comment) > 1 and not (example.in_list or _LIST_MARKER.match(comment))


def _read_comment(comment: str, example: _CodeExample) -> tuple[Line, _CodeExample]:
    """Return the prose in one line of a comment, and the state of any example after it."""
    text, indent = comment.strip(), indent_of(comment)
    if example.closer is not None:
        has_ended = text.startswith(example.closer) if example.closer else not text
        return BREAK, _CodeExample() if has_ended else example
    if not text or (example.deeper_than is not None and indent > example.deeper_than):
        return BREAK, example._replace(in_list=False)
    for opener, closer in (("```", "```"), (">>>", ""), ("@example", ""), ("<pre>", "</pre>")):
        if text.startswith(opener):
            return BREAK, _CodeExample(closer)
    if text.startswith((".. code", ".. sourcecode", ".. math")):
        return BREAK, _CodeExample(deeper_than=indent)
    if _TOOL_DIRECTIVE.match(text) or _RULE.fullmatch(text):
        return BREAK, _CodeExample()
    tag = _TAG.match(text)
    after = _CodeExample(
        deeper_than=indent if text.endswith("::") and not text.startswith("..") else None
    )
    in_list = bool(_LIST_MARKER.match(text)) or (example.in_list and indent > 1)
    after = after._replace(in_list=in_list)
    return (item(text[tag.end() :]) if tag else Line(text)), after
