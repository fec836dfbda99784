"""How the common programming languages mark comments and strings."""

from collections.abc import Mapping
from typing import NamedTuple


class Language(NamedTuple):
    """What it takes to find the comments in one family of programming languages."""

    ids: str  # as editors send them, with spaces between
    line_comment: str  # a pattern for what opens one
    literals: str  # a pattern for strings and the like on one line, in which no comment begins
    # These two map each opener to its closer.
    block_comments: Mapping[str, str] = {}
    long_strings: Mapping[str, str] = {}
    has_docstrings: bool = False
    has_heredocs: bool = False
    indents_examples: bool = False  # in a comment, a line that is indented further is code


_DOUBLE = r'"(?:\\.|[^"\\])*+"?'  # a string in double quotes, perhaps unclosed
_QUOTED = rf"{_DOUBLE}|'(?:\\.|[^'\\])*+'?"  # one in either kind of quotes
_CHARACTER = r"'(?:\\[^']{1,8}|\\'|[^'\\])'"  # `'a'`. A lone `'` may be a lifetime or a prime
# A literal such as `/a[/]b/`. After anything but an operator or `return`, a slash divides.
_AFTER_AN_OPERATOR = r"(?<=(?:^|[=(,:!&|?;\[~]|return)\s*)"
_CHARACTER_CLASS = r"\[(?:\\.|[^\]\\])*+\]"
_REGEX = rf"{_AFTER_AN_OPERATOR}/(?![/*\s])(?:\\.|{_CHARACTER_CLASS}|[^/\\\[])++/"
_SLASHES = r"//[/!]?"  # with the `///` and `//!` of documentation
_HASH = r"#+[':]?"  # likewise with `#'` and `#:`
_WORD_HASH = r"(?<![^\s;])#+"  # only at the start of a word, so not in `$#`
_NEVER = "(?!)"
_C_BLOCK = {"/*": "*/"}
_TRIPLE = {'"""': '"""'}
_TRIPLES = {'"""': '"""', "'''": "'''"}

LANGUAGES = (
    Language("python starlark cython", _HASH, _QUOTED, {}, _TRIPLES, has_docstrings=True),
    Language("julia elixir", _HASH, _DOUBLE, {"#=": "=#"}, _TRIPLE, has_docstrings=True),
    Language(
        "c cpp c++ cuda cuda-cpp objective-c objective-cpp objc objcpp",
        *(_SLASHES, f"{_DOUBLE}|{_CHARACTER}", _C_BLOCK, {'R"(': ')"'}),
    ),
    Language(
        "java kotlin scala swift csharp c-sharp cs zig proto",
        *(_SLASHES, f"{_DOUBLE}|{_CHARACTER}", _C_BLOCK, _TRIPLE),
    ),
    Language("dart groovy", _SLASHES, _QUOTED, _C_BLOCK, _TRIPLES),
    Language("go", _SLASHES, _QUOTED, _C_BLOCK, {"`": "`"}, indents_examples=True),
    Language("rust", _SLASHES, _CHARACTER, _C_BLOCK, {'r#"': '"#', 'r##"': '"##', '"': '"'}),
    Language(
        "javascript javascriptreact js jsx typescript typescriptreact tsx jsonc",
        *(rf"(?<!:){_SLASHES}", f"{_QUOTED}|{_REGEX}", _C_BLOCK, {"`": "`"}),
    ),
    Language("php", rf"{_SLASHES}|#(?!\[)", _QUOTED, _C_BLOCK, has_heredocs=True),
    Language("css scss less", rf"(?<![:(]){_SLASHES}", _QUOTED, _C_BLOCK),
    Language("ruby perl", _WORD_HASH, f"{_QUOTED}|{_REGEX}", {"=begin": "=end"}, has_heredocs=True),
    Language("shellscript sh bash zsh fish", _WORD_HASH, rf"\\.|{_QUOTED}", has_heredocs=True),
    Language("powershell ps1", _WORD_HASH, _QUOTED, {"<#": "#>"}),
    Language("r yaml toml makefile make dockerfile cmake", _WORD_HASH + "'?", _QUOTED),
    Language("lua", "--+", _QUOTED, {"--[[": "]]"}, {"[[": "]]"}),
    Language("sql", "--+", _QUOTED, _C_BLOCK),
    Language("haskell elm", r"--+(?: [|^])?", f"{_DOUBLE}|{_CHARACTER}", {"{-": "-}"}),
    Language("clojure lisp scheme emacs-lisp elisp", ";+", r"\\.", {}, {'"': '"'}),
    Language("html xml", _NEVER, _NEVER, {"<!--": "-->"}),
)
