"""The server, the clients and the docs each list language ids. These tests keep them in step.

Editors have different ids for one format, such as `git-commit` and `gitcommit`. So a client must
send only ids that the server knows, and at least one for each of the server's syntaxes.
"""

import re
import tomllib

import pytest

from foreword.text.syntaxes import SYNTAXES, syntax_of_buffer
from tests.clients.sources import between, code_blocks, manifest, quoted, typescript_strings

# One class reads the comments of every programming language.
COMMENTS = type(syntax_of_buffer("python", None))
CODE_SYNTAXES = [syntax for syntax in SYNTAXES if isinstance(syntax, COMMENTS)]
PROSE_SYNTAXES = [syntax for syntax in SYNTAXES if not isinstance(syntax, COMMENTS)]


def ids_of(syntaxes):
    return {language for syntax in syntaxes for language in syntax.language_ids}


def unserved(syntaxes, languages):
    """Return the first id of each syntax that none of `languages` selects."""
    selected = [syntax_of_buffer(language, None) for language in languages]
    return {syntax.language_ids[0] for syntax in syntaxes if syntax not in selected}


def vscode_ids(*constants):
    lists = [typescript_strings("languages", f"const {name}") for name in constants]
    return {language for languages in lists for language in languages}


def neovim_filetypes(variable):
    strings = quoted(between("lua/foreword/filetypes.lua", f"local {variable} =", ")"))
    return set("".join(strings).split())


def neovim_ids(variable):
    # The server reads a compound filetype, such as `markdown.mdx`, by its first part.
    return {filetype.partition(".")[0] for filetype in neovim_filetypes(variable)}


def helix_ids():
    config = tomllib.loads(code_blocks("docs/editors.md", "toml"))
    return {language["name"] for language in config["language"]}


def emacs_ids():
    """Return the ids that eglot sends for the documented modes: their names without `-mode`."""
    modes = between("docs/editors.md", "(defvar foreword-modes", ")")
    return set(re.findall(r"([\w-]+)-mode\b", modes))


@pytest.mark.parametrize(
    ("languages", "syntaxes"),
    [
        (vscode_ids("PLAIN_PROSE", "MARKED_UP_PROSE", "SOURCE_CONTROL_BOX"), PROSE_SYNTAXES),
        (vscode_ids("CODE"), CODE_SYNTAXES),
        (neovim_ids("prose"), PROSE_SYNTAXES),
        (neovim_ids("code"), CODE_SYNTAXES),
    ],
    ids=["VS Code prose", "VS Code code", "Neovim prose", "Neovim code"],
)
def test_a_client_sends_known_ids_and_covers_every_syntax(languages, syntaxes):
    assert languages <= ids_of(syntaxes)
    assert not unserved(syntaxes, languages)


@pytest.mark.parametrize(
    ("read_ids", "left_out"),
    # The documented configs have no entry for the syntaxes that are left out.
    [(helix_ids, {"mdx"}), (emacs_ids, {"mdx", "git-commit"})],
    ids=["Helix", "Emacs"],
)
def test_a_documented_config_sends_known_ids_and_covers_the_prose_syntaxes(read_ids, left_out):
    assert read_ids() <= ids_of(PROSE_SYNTAXES)
    assert unserved(PROSE_SYNTAXES, read_ids()) == left_out


def test_the_nvim_cmp_example_names_only_filetypes_that_the_plugin_serves():
    filetypes = quoted(between("docs/editors.md", "cmp.setup.filetype(", "}"))
    assert set(filetypes) <= neovim_filetypes("prose")


def test_the_docs_list_the_prose_ids_of_both_clients():
    table = between("docs/formats.md", "| VS Code language ids | Neovim filetypes |", "\n\n")
    rows = [line.strip("|").split("|") for line in table.strip().splitlines()]
    vscode = re.findall(r"`(.*?)`", " ".join(row[1] for row in rows))
    neovim = re.findall(r"`(.*?)`", " ".join(row[2] for row in rows))
    assert set(vscode) == vscode_ids("PLAIN_PROSE", "MARKED_UP_PROSE", "SOURCE_CONTROL_BOX")
    assert set(neovim) == neovim_filetypes("prose")


def test_no_id_belongs_to_two_syntaxes():
    for syntax in SYNTAXES:
        for language in syntax.language_ids:
            assert syntax_of_buffer(language, None) is syntax, language


def test_package_json_sets_editor_defaults_for_exactly_the_prose_languages():
    blocks = manifest()["contributes"]["configurationDefaults"]
    defaults = {key.strip("[]"): block for key, block in blocks.items()}
    assert set(defaults) == vscode_ids("PLAIN_PROSE", "MARKED_UP_PROSE")
    for language, block in defaults.items():
        assert block["editor.acceptSuggestionOnEnter"] == "off", language
        assert block["editor.wordBasedSuggestions"] == "off", language
        is_plain = language in vscode_ids("PLAIN_PROSE")
        assert ("editor.quickSuggestions" in block) == is_plain, language


def test_the_extension_activates_early_for_plain_prose_and_after_startup_for_the_rest():
    early = vscode_ids("PLAIN_PROSE", "SOURCE_CONTROL_BOX")
    expected = {"onStartupFinished", *(f"onLanguage:{language}" for language in early)}
    assert set(manifest()["activationEvents"]) == expected


def test_when_clauses_use_context_keys_in_place_of_another_list_of_ids():
    clauses = " ".join(binding["when"] for binding in manifest()["contributes"]["keybindings"])
    assert "LangId" not in clauses
