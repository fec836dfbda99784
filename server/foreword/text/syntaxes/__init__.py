"""The one registry that picks a document's syntax, for the server, learner and builder."""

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
    """None for a kind of file that is not read."""
    suffix = name[name.rfind(".") :].lower()
    return next((syntax for syntax in SYNTAXES if suffix in syntax.suffixes), None)


def syntax_of_buffer(language_id: str, path: PurePath | None) -> Syntax:
    """A client sends what its user has configured it to, so an unknown language is prose too."""
    language = language_id.partition(".")[0]  # Neovim's may be compound: `markdown.pandoc`
    by_name = [syntax for syntax in SYNTAXES if path and path.name in syntax.file_names]
    by_language = [syntax for syntax in SYNTAXES if language in syntax.language_ids]
    syntax = [*by_name, *by_language, PLAIN][0]
    # An editor calls a file plain text if it lacks the format, and MDX Markdown.
    by_suffix = syntax_of_file(path.name) if path else None
    is_finer = syntax is PLAIN or (syntax is MARKDOWN and isinstance(by_suffix, Mdx))
    return by_suffix if by_suffix and is_finer else syntax
