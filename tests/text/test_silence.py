"""Where Foreword must keep quiet, and where it must not."""

import pytest

from foreword.text.syntaxes import COMMIT, MARKDOWN, PLAIN, syntax_of_file


@pytest.mark.parametrize(
    "typed",
    [
        "```\nThank ",
        "```py\nx\n\nThank ‸\n```",
        "~~~\nThank ",
        "> ```\n> Thank ",
        "- item\n\n  ```\n  Thank ",
        "Text.\n\n    Thank ",
        "a `Thank ",
        "a `Thank ‸` b",
        "a <code>Thank ‸</code>",
        "---\ntitle: Thank ‸\n---\n",
        "---\ntitle: Thank ",
        "---\na: b\n\ntitle: Thank ‸\n---\n",
        "+++\ntitle = Thank ‸\n+++\n",
        '<a title="Thank ',
        'see <a title="Thank ‸">',
        "<!-- Thank ",
        "see <!-- Thank ",
        "<!--\n\nThank ‸\n-->",
        "[a](th",
        "[a](th‸)",
        "[ref]: th",
        "see https://example.com/th",
        "see www.th",
        "write to me@th",
        "write to th‸@example.com",
        "open /usr/lo",
        "open ./do",
        "open docs/in",
        "open C:\\Us",
        "call snake_ca",
        "$x + al‸$",
        "so $x + al",
        "so $2x + al",
        "$$\nx + al",
        "password: sw",
        "- item\n\n  ```\n" + "  code\n\n" * 300 + "  Thank ",
        "$$\nx\n\ny + al",
        "so $$\nx + al",
        "so \\(x + al",
        "\\begin{align}\nx\n\ny + al",
        "import Ta",
        "Text.\n\nexport const a = {\n  title: Thank ",
        "{{< highlight go >}}\n\nThank ",
        "{% highlight ruby %}\n\nThank ‸\n{% endhighlight %}",
        "![a](b.png){width=50% hei",
        "% Thank ",
        "```{code-block} python\nThank ",
        ":::{code-block} python\n\nThank ",
        "```{note}\n:class: th",
        "````{note}\n```\nThank ",
        "!!! no",
        "!!! note\n\n    ```\n    Thank ",
        "!!! note\n\n        Thank ",
        '<Card\n  title="Thank ',
        "<pre>\nThank ",
        "[[Plan#sec",
    ],
)
def test_not_prose(tables_only, typed):
    assert tables_only.words(typed) == []
    assert tables_only.ghost(typed) == ""


@pytest.mark.parametrize(
    "typed",
    [
        "It costs $5 and ",
        "From $5 to $6 and ",
        "```\ncode\n```\nThank ",
        "a `b` and ",
        "---\na: b\n---\nThank ",
        "Text.\n\n---\n\nThank ‸\n\n---\n",
        "if a < b and ",
        "<!-- c -->\nThank ",
        "[Thank ‸](a.md)",
        "| a | b |\n|-|-|\n| Thank ‸ | c |",
        "A `stray tick.\n\nThank ",
    ],
)
def test_prose(tables_only, typed):
    assert tables_only.words(typed, invoked=False)


@pytest.mark.parametrize(
    "typed",
    [
        "a) ",
        "b. ",
        "(i) ",
        "- [x] ",
        "- ",
        "1. ",
        "- [ ] ",
        "> ",
        "Thank\n",
        "Done.\n\n  ",
        "| a | ",
        "| a | b |\n|-|-|\n| c | ",
    ],
)
def test_tab_must_indent(writer_with, typed):
    writer = writer_with(ghost_confidence=0)
    assert writer.ghost(typed) == ""
    assert writer.words(typed, invoked=False) == []
    assert writer.words(typed, invoked=True)


MESSAGE = "Fix it\n\n# On branch zorblax\n# ------------------------ >8 ------------------------\n"


@pytest.mark.parametrize(
    "typed",
    [
        "Fix it\n\n# Thank ",
        MESSAGE + "Thank ",
        MESSAGE + "~~~\n```\n\nThank ",
        "a\ndiff --git a b\n+The ",
    ],
)
def test_commit_comments_and_diffs(tables_only, typed):
    assert tables_only.words(typed, syntax=COMMIT) == []


def test_nothing_is_learned_from_commit_comments(writer_with):
    text = f"Mend the zorbuncle zor‸\n{MESSAGE}+the zorbonite line\n"
    words = writer_with().words(text, syntax=COMMIT)
    assert "zorbuncle" in words
    assert not {"zorblax", "zorbonite"} & set(words)


@pytest.mark.parametrize("syntax", [MARKDOWN, PLAIN, COMMIT], ids=["markdown", "plain", "commit"])
@pytest.mark.parametrize(
    "above", ["Set $HOME. So ", "Pay $x and then ", "When n<k, ", "a `quote' so ", "`a' or `b' so "]
)
def test_a_stray_sign_silences_nothing(tables_only, syntax, above):
    assert tables_only.words(f"{above}let me kn", syntax=syntax)[0] == "know"


@pytest.mark.parametrize("above", ["a ` b ", "$$ ", "<!-- ", "<b ", "``so'' ", "$x ", "% ", "{a "])
def test_plain_text_has_no_maths_html_or_open_code(tables_only, above):
    assert tables_only.words(f"{above}let me kn", syntax=PLAIN)[0] == "know"


DIALECTS = [
    "!!! note\n\n    {}",
    '!!! tip "A title"\n    {}',
    '??? note "{}"',
    '=== "Linux"\n\n    !!! warning\n\n        {}',
    "Term\n:   First.\n\n    {}",
    "```{{note}}\n:class: tip\n\n{}\n```",
    "```{{note}}\nFirst.\n```\n\n{}",
    ":::{{admonition}} {}\n:::",
    "::: {{.callout-note}}\n{}\n:::",
    "{{{{< note >}}}}\n{}",
    "{{% highlight c %}}\nx\n{{% endhighlight %}}\n\n{}",
    "$$\nx\n\ny\n$$\n\n{}",
    "```\n$$\n```\n\n{}",
    "We pay\nimport duty. {}",
    "<details>\n<summary>{}</summary>",
    '<Aside type="tip">\n{}\n</Aside>',
    '<img src="a.png">\n{}',
    "> [!note] Title\n> {}",
    "=={}==",
    "| a | b |\n|-|-|\n| [[Plan\\|{}]] | c |",
]


@pytest.mark.parametrize("shape", DIALECTS)
def test_the_dialects_prose_is_predicted_and_learned(learning, shape):
    assert learning.words(shape.format("Let me kn‸"))[0] == "know"
    assert "Zorblax" in learning.words(shape.format("We met Zorblax there") + "\n\nAsk Zor")


@pytest.mark.parametrize("typed", ["==impor", "[[Plan|impor‸]]", "[[Plan|impor", "<td>impor"])
def test_the_first_word_of_a_span(tables_only, typed):
    assert "important" in tables_only.words(typed)


def test_mdx_has_no_indented_code(tables_only):
    text = "<Tabs>\n  <TabItem>\n\n    Let me kn"
    assert tables_only.words(text, syntax=syntax_of_file("a.mdx"))[0] == "know"


def test_a_label_in_html_still_hides_its_value(learning):
    text = "<table><tr><td>Password</td><td>oxtrimble</td></tr></table>\n\nIt is oxt"
    assert "oxtrimble" not in learning.words(text)
