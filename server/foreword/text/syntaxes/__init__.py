"""The one registry that picks a document's syntax, for the server, learner and builder."""

from pathlib import PurePath

from foreword.text.syntax import Syntax
from foreword.text.syntaxes.commit import Commit
from foreword.text.syntaxes.markdown import Markdown
from foreword.text.syntaxes.plain import Plain

MARKDOWN, PLAIN, COMMIT = Markdown(), Plain(), Commit()
SYNTAXES: list[Syntax] = [MARKDOWN, PLAIN, COMMIT]


def syntax_of_file(name: str) -> Syntax | None:
    """None for a kind of file that is not read."""
    suffix = name[name.rfind(".") :].lower()
    return next((syntax for syntax in SYNTAXES if suffix in syntax.suffixes), None)


def syntax_of_buffer(language_id: str, path: PurePath | None) -> Syntax:
    """A client sends what its user has configured it to, so an unknown language is prose too."""
    language = language_id.partition(".")[0]  # Neovim's may be compound: `markdown.pandoc`
    by_name = [syntax for syntax in SYNTAXES if path and path.name in syntax.file_names]
    by_language = [syntax for syntax in SYNTAXES if language in syntax.language_ids]
    return [*by_name, *by_language, PLAIN][0]
