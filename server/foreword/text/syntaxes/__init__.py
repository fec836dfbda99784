"""The supported document formats, and the choice of one for a file or an editor's buffer.

Each format implements `text.syntax.Syntax`, in one of two ways. Markdown, MDX, plain text and
commit messages go through a CommonMark parser (`markdown`). The others are read a line at a time
(`linewise`).
"""

from pathlib import PurePath

from foreword.text.syntax import Syntax
from foreword.text.syntaxes.asciidoc import AsciiDoc
from foreword.text.syntaxes.comments import Comments
from foreword.text.syntaxes.commit import Commit
from foreword.text.syntaxes.latex import Latex
from foreword.text.syntaxes.mail import Mail
from foreword.text.syntaxes.markdown import Markdown, Mdx
from foreword.text.syntaxes.org import Org
from foreword.text.syntaxes.plain import Plain
from foreword.text.syntaxes.programming import LANGUAGES
from foreword.text.syntaxes.rst import Rst
from foreword.text.syntaxes.typst import Typst

MARKDOWN, PLAIN, COMMIT, MAIL = Markdown(), Plain(), Commit(), Mail()
SYNTAXES: list[Syntax] = [
    *(MARKDOWN, PLAIN, COMMIT, MAIL, Mdx(), Latex(), Rst(), Org(), Typst(), AsciiDoc()),
    *map(Comments, LANGUAGES),
]


def syntax_of_file(name: str) -> Syntax | None:
    """Return the syntax for a file name's suffix, or None if such files are not learned from."""
    suffix = name[name.rfind(".") :].lower()
    return next((syntax for syntax in SYNTAXES if suffix in syntax.suffixes), None)


def syntax_of_buffer(language_id: str, path: PurePath | None) -> Syntax:
    """Return the syntax for a document that is open in an editor.

    A special file name decides first, then the editor's language id. An unknown language is taken
    as plain text, since a client sends only the documents that its user has asked for.
    """
    language = language_id.partition(".")[0]  # Neovim's may be compound: `markdown.pandoc`
    by_name = [syntax for syntax in SYNTAXES if path and path.name in syntax.file_names]
    by_language = [syntax for syntax in SYNTAXES if language in syntax.language_ids]
    syntax = [*by_name, *by_language, PLAIN][0]
    # An editor that lacks a format calls it plain text, or Markdown if it is MDX.
    by_suffix = syntax_of_file(path.name) if path else None
    is_finer = syntax is PLAIN or (syntax is MARKDOWN and isinstance(by_suffix, Mdx))
    return by_suffix if by_suffix and is_finer else syntax
