"""Each format speaks in its prose, reads through inline markup, and is silent elsewhere.

A shape is a document with `@@` where words go.
"""

from pathlib import PurePath

import pytest

from foreword.text.document import Document
from foreword.text.syntaxes import syntax_of_buffer, syntax_of_file
from tests.support.building import Model, build_from
from tests.support.writing import knows, write

PROSE = {
    "latex": [
        *(r"\section{@@}", r"\caption[short]{@@}", r"So.\footnote{@@}", r"\emph{@@}", r"\item @@"),
        *(
            "``@@''",
            r"It is 5\% of $x$ \cite[p.~3]{a}. @@",
            r"\href{https://a.b}{@@}",
            r"a & @@ \\",
        ),
        *("\\begin{abstract}\n@@", "\\begin{align}\nx\n\\end{align}\n@@", "\\mine{\n@@\n}"),
        *(
            "\\mine{$x \\le\ny$} @@",
            "$x\n\n@@",
            "\\documentclass{article}\n\\title{@@}",
            r"\verb|$| @@",
            r"It costs \$5. @@",
        ),
        "\\documentclass{article}\n\\newcommand{\\a}{$}\n\\begin{document}\n@@",
        *(r"\url{a%20b} @@", "\\href{a%20b}{c}\n@@", r"\item[@@]", r"\item<2->[@@", r"{\tt a} @@"),
        *(r"\begin{theorem}[@@]", r"$x \text{ @@}$", "\\begin{align}\nx \\text{@@", r"$a \\$ @@"),
    ],
    "restructuredtext": [
        *("@@\n=========", ".. note:: @@", ".. warning::\n   :class: a\n\n   @@", ".. [1] @@"),
        *(".. figure:: a.png\n   :width: 5\n\n   @@", ":param a: @@", "`@@ <https://a.b>`_"),
        *("So::\n\n   code\n\n@@", "- So::\n\n     code\n\n  @@", ">>> 1\n1\n\n@@", "*@@*"),
        *("``a`` and :func:`b`. @@", "+---+\n| @@ |", "```a`` <b>`__ @@"),
        *(".. epigraph::\n\n   @@", "..\n\n   @@"),
    ],
    "org": [
        *("* TODO @@ :tag:", "#+title: @@", "#+begin_quote\n@@\n#+end_quote", "- [ ] @@", "/@@/"),
        *("#+BEGIN_SRC c\nx\n#+END_SRC\n@@", "[[https://a.b][@@]]", "[fn:1] @@", "So[fn:: @@]"),
        *("| a | @@ |", "* A\n:PROPERTIES:\n:ID: a\n:END:\n@@", "=a= and ~b~ cost ~5 or $5. @@"),
        *("It is in ~/bin. @@", "See ~/bin, where @@ and ~ls~ are"),
    ],
    "typst": [
        *("= @@ <intro>", "- @@", "_@@_", "#emph[@@]", "So.#footnote[@@]", "$x$ and @a. @@"),
        *('#figure(\n  image("a.png"),\n  caption: [@@],\n)', '#link("https://a.b")[@@]'),
        *('#set text(font: "A)")\n@@', "#let f(x) = {\n  x\n}\n@@", "```c\n$\n```\n@@", "$x\n\n@@"),
        *("/* a */ @@", r"It costs \$5 at https://a.b. @@"),
    ],
    "asciidoc": [
        *("== @@", ".@@\n----\nx\n----", "NOTE: @@", "[TIP]\n====\n@@\n====", "* @@", "Term:: @@"),
        *("So.footnote:[@@]", "https://a.b[@@]", "<<intro,@@>>", "|===\n|a |@@\n|===", '"`@@`"'),
        *("----\nx\n----\n@@", "Title\n-----\n@@", "Term::\n  @@", "`a` and {b}. @@", "_@@_"),
    ],
    "markdown": [
        *("- export the report. @@", "import the photos. @@", "export default prices. @@"),
        *("- $$\n- @@", "- $$\n\n@@", "- Cafe: $$\n- @@", "Cost: $$\n@@", "- $$$\n  @@"),
        *("$$ is what it costs. @@", "It is $5k - @@", "It is $5 + @@", r"\[1\] @@", "%%a%% @@"),
        *("## Plans\n\t- @@", "## Plans\nid:: 1\n\t- a\n\t\t- b\n\t- @@", "It is 100%% so. @@"),
        *("- a\n  #+BEGIN_SRC c\n  x\n  #+END_SRC\n- @@", "- #+BEGIN_QUOTE\n  @@", "`%%` @@"),
    ],
    "quarto": [
        *("Let $a$ be $$\nx = 1\n$$\n\n@@", "$$ x = 1\n\ny = 2\n$$\n\n@@", "- $$\na + b\n$$\n\n@@"),
        *("$$ dx dy dz\n$$\n\n@@", "- $$ - @@", "- $$\n  @@", "Use %% for that.\n\n@@"),
    ],
    "mdx": ["- export the report. @@"],
    "go": ["// A.\n//\n//\tx := 1\n//\n// @@", "// A:\n//   - b\n//     @@", "\t// @@"],
    "mail": [
        *("To: a@b.c\n\n@@", "To: a@b.c\n--text follows this line--\n@@", "> So.\n@@", "@@"),
        *("To: a@b.c\nSubject: @@", f"So.\n\n{30 * '_'}\n\n@@", "```\nx\n```\n@@"),
        *("diff --git a b\n--- a\n+++ b\n-a\n+b\n\n@@", "On 4 May @@"),
        *("From: London\nTo: Paris\n\n@@", "In 1946 Orwell wrote:\n\n@@", "a\n--\nb\n\n@@"),
        "On 4 May 2026, Kim <k@b.c>\nwrote:\n\n> So.\n\n@@",
        *("On May 4, Kim wrote:\n[snip]\n> So.\n\n@@", "On 12 March the landlord wrote:\n\n@@"),
    ],
    "python": [
        *(
            "# @@",
            "x = '#'  # @@",
            'def f():\n    """@@"""',
            '"""A.\n\n@@\n"""',
            'x = """\n"""\n# @@',
        ),
        *('"""A.\n\n:param a: @@\n"""', '"""A.\n\n>>> 1\n1\n\n@@\n"""'),
    ],
    "javascript": ["// @@", "/**\n * @param {string} a - @@\n */", "f(/`/); /* @@ */", "`a` // @@"],
    "rust": ["/// @@", "fn f<'a>(c: char) { '\"'; } // @@", "/// ```\n/// x\n/// ```\n/// @@"],
    "shellscript": ["echo $# # @@", "cat <<EOF\n'\nEOF\n# @@"],
    "lua": ["-- @@", "--[[\n@@\n]]"],
}
NOT_PROSE = {
    "latex": [
        *("$@@$", "$x\n@@", r"\(@@", "\\[\n@@", "$$\n\n@@", "\\begin{equation*}\n\n@@", "% @@"),
        *("\\begin{verbatim}\n\\end{a}\n@@", r"\label{@@}", r"\citep[a]{@@", r"\texttt{@@}"),
        *(r"\verb|@@", r"\begin{@@", "\\newcommand{\\a}{\n@@}", r"\includegraphics[@@"),
        *("\\documentclass{article}\n@@", r"\href{@@", r"{\tt @@}", "{\\ttfamily a\n@@}"),
        *(r"$a \$ @@$", r"$\text{a} @@$", r"\begin{figure}[@@]"),
    ],
    "restructuredtext": [
        *("So::\n\n   @@", ".. code-block:: c\n\n   x\n\n   @@", ".. math::\n   @@", ">>> 1\n@@"),
        *("``@@``", "``@@", ":math:`@@", ".. @@", ".. _a: @@", ".. image:: a\n   :alt: @@"),
        *(".. note::\n\n   So::\n\n      @@", ".. function:: @@", "`a <@@>`_"),
    ],
    "org": [
        *("#+begin_src c\n\n@@", "#+BEGIN_EXAMPLE\n@@\n#+END_EXAMPLE", ": @@", "# @@", "=@@="),
        *("so ~@@", "#+options: @@", ":PROPERTIES:\n:A: @@", "[[@@", r"\(@@", "\\begin{align}\n@@"),
    ],
    "typst": [
        *("$@@$", "$ x\n\n@@", "`@@", "```\n\n@@", "// @@", "/*\n\n@@", "#let a = @@", "#f(@@"),
        *('#image("@@")', "#{\n  @@\n}", "#f([a], @@)", "#f[$@@$]"),
    ],
    "asciidoc": [
        *(
            "----\n\n@@",
            "....\n@@\n....",
            "[source,c]\n@@",
            " @@",
            "`@@`",
            "`@@",
            "// @@",
            ":a: @@",
        ),
        *("////\n@@", "stem:[@@]", "[stem]\n++++\n@@", "image::a.png[@@]", "[@@]", "+@@+"),
    ],
    "markdown": [
        *(r"\[ x = @@", r"So \[ x = @@ \]", "- $$\n  x\n\n  @@", "%%@@", "%%\n\n@@"),
        *("## A\n\t- b\n\t  key:: @@", "- #+BEGIN_SRC c\n  @@", "So.\n\n\t- @@", "import {@@"),
    ],
    "quarto": ["$$ x = 1\n\ny = @@", "- a\n\t%%\n\tb\n\n\t@@", "So %%\n\n@@"],
    "mdx": ["import @@", "export const a = {\n  @@"],
    "go": ["// A:\n//\n//\t@@", "// A:\n//   - b\n//\n//\t@@"],
    "mail": ["To: @@", "From: a@b.c\nTo: b\n @@", "a\ndiff --git a b\n@@"],
    "python": [
        *("@@", "x = '# @@'", 'x = """\n# @@', 'f(\n    """@@""")', "# `@@", "# type: @@"),
        *('"""A.\n\n>>> @@\n"""', '"""So::\n\n    @@\n"""', '"""A."""\n@@'),
    ],
    "javascript": ["/* a */ @@", "x = `\n// @@", "'// @@'", "/**\n * @example\n * @@\n */"],
    "rust": ['let a = "\n// @@', "/// ```\n/// @@"],
    "shellscript": ["cat <<EOF\n# @@", "echo a#@@"],
    "lua": ["x = [[\n-- @@"],
}
INLINE = {
    "latex": [r"\emph{Thank} ", r"\textbf{Thank}~", "Thank % a\n% b\n", r"Thank\label{a} "],
    "restructuredtext": ["**Thank** ", "`Thank <https://a.b>`_ ", ":term:`Thank` "],
    "org": ["/Thank/ ", "*Thank* ", "[[a][Thank]] "],
    "typst": ["#emph[Thank] ", '#link("a")[Thank] ', "*Thank* "],
    "asciidoc": ["*Thank* ", "link:a.html[Thank] ", "[.big]#Thank# "],
    "python": ["# Thank\n# ", '"""Thank\n'],
    "java": ["/* Thank\n * "],
}
FILES = {
    "a.tex": "We met \\emph{Zorblax} there.\n\\begin{verbatim}\nWe met Quuxley there.\n",
    "a.rst": "We met *Zorblax* there::\n\n   We met Quuxley there.\n",
    "a.org": "We met /Zorblax/ there.\n#+begin_src\nWe met Quuxley there.\n",
    "a.typ": "We met #emph[Zorblax] there.\n// We met Quuxley there.\n",
    "a.adoc": "We met _Zorblax_ there.\n\n----\nWe met Quuxley there.\n",
    "a.eml": "From: a@b.c\nTo: d@b.c\n\nWe met Zorblax there.\n> We met Quuxley there.\n",
}


def cases(table):
    return [
        pytest.param(syntax_of_buffer(language, None), shape, id=f"{language}-{number}")
        for language, shapes in table.items()
        for number, shape in enumerate(shapes)
    ]


@pytest.mark.parametrize(("syntax", "shape"), cases(PROSE))
def test_prose_is_predicted_and_learned(learning, syntax, shape):
    for line_end in ("\n", "\r\n"):
        text = shape.replace("\n", line_end).replace("@@", "We met Zorblax and told Zor‸")
        assert learning.words(text, syntax=syntax)[:1] == ["Zorblax"]


@pytest.mark.parametrize(("syntax", "shape"), cases(NOT_PROSE))
def test_the_rest_is_silent(learning, syntax, shape):
    assert learning.words(shape.replace("@@", "let me kn‸"), syntax=syntax) == []


@pytest.mark.parametrize(
    ("language", "typed"),
    [("latex", r"\sec"), ("typst", "#fig"), ("typst", "see @int"), ("restructuredtext", ".. no")],
)
def test_a_command_is_no_word(learning, language, typed):
    assert learning.words(typed, syntax=syntax_of_buffer(language, None)) == []


@pytest.mark.parametrize(("syntax", "typed"), cases(INLINE))
def test_inline_markup_is_read_through(tables_only, syntax, typed):
    assert tables_only.words(typed, syntax=syntax)[0] == "you"


@pytest.mark.parametrize("name", FILES)
def test_the_learner_and_the_builder_take_only_the_prose(writer_with, tmp_path, name):
    write(tmp_path / "notes" / name, FILES[name])
    writer = writer_with(tmp_path / "notes")
    assert knows(writer, "Zorblax")
    assert not knows(writer, "Quuxley")
    tokens = Model(build_from(tmp_path, tmp_path / "notes")).tokens
    assert "Zorblax" in tokens
    assert "Quuxley" not in tokens


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", "\\section{Passwords}\nThe bank has oxtrimble for now."),
        ("a.tex", "Site & Password \\\\\n\\hline\nBank & oxtrimble \\\\"),
        ("a.rst", "Passwords\n=========\n\nThe bank has oxtrimble for now."),
        ("a.rst", ":Password: oxtrimble"),
        ("a.org", "* Passwords\n** Bank\nThe bank has oxtrimble for now."),
        ("a.org", "- Password :: oxtrimble"),
        ("a.typ", "/ Password: oxtrimble"),
        ("a.adoc", "Password:: oxtrimble"),
        ("a.eml", "> The password is oxtrimble for now."),
    ],
)
def test_labels_hide_secrets_in_each_format(learning, name, text):
    below = "\n\n" + {"a.tex": "\\section{B}", "a.org": "* B"}.get(name, "B b\n===") + "\n\nSo oxt"
    syntax = syntax_of_file(name)
    assert "oxtrimble" in learning.words(text.replace("assword", "art") + below, syntax=syntax)
    assert "oxtrimble" not in learning.words(text + below, syntax=syntax)


def test_source_files_are_not_learned_from(writer_with, tmp_path):
    write(tmp_path / "a.py", "# We moved the Zorblax cluster on Monday.")
    assert not knows(writer_with(tmp_path))


def test_a_format_that_the_editor_lacks_is_known_by_its_suffix():
    assert syntax_of_buffer("plaintext", PurePath("a.org")) is syntax_of_file("a.org")
    assert syntax_of_buffer("markdown", PurePath("a.txt")) is syntax_of_file("a.md")


@pytest.mark.parametrize("hashes", ["#", "##"])
def test_a_backslash_does_not_escape_the_end_of_a_raw_string_in_rust(hashes):
    source = f'let path = r{hashes}"C:\\"{hashes}; // The root of the disk\n'
    document = Document(source, syntax_of_buffer("rust", None))
    assert "".join(document.all_prose()) == "The root of the disk"
