"""The server, the clients and the docs each list the settings. These tests keep them in step."""

import dataclasses
import json
import re
import tomllib

import pytest

from foreword.settings import Settings
from tests.clients.sources import (
    ROOT,
    between,
    code_blocks,
    manifest,
    quoted,
    read,
    typescript_strings,
)

USER_GUIDE, EXTENSION_PAGE = "docs/using.md", "vscode-extension/README.md"
EXTENSION_ONLY = {"enabled", "display", "comments", "serverPath"}


def camel_case(name):
    first, *others = name.split("_")
    return first + "".join(word.title() for word in others)


# These map each setting's name to its field in the server, and to its schema in package.json.
FIELDS = {
    camel_case(field.name): field
    for field in dataclasses.fields(Settings)
    if field.name != "invalid"
}
SCHEMAS = {
    key.removeprefix("foreword."): schema
    for group in manifest()["contributes"]["configuration"]
    for key, schema in group["properties"].items()
}


def complaint(name, value):
    """Return the server's message about a setting's value, or "" if it accepts the value."""
    _, messages = Settings().updated({name: value})
    return " ".join(messages)


def is_server_default(name, value):
    return Settings().updated({name: value}) == (Settings(), [])


def table_rows(path):
    """Return each setting's default and description, from the table that has a Default column."""
    table = re.search(r"^\|[^|\n]*\| *Default *\|.*\n((?:\|.*\n)+)", read(path), re.MULTILINE)
    assert table, f"{path} has no table of settings."
    rows = {}
    for line in table[1].splitlines()[1:]:  # the first line is the rule under the headings
        name, default, description = line.strip("| ").split("|", 2)
        rows[re.search(r"(\w+)`", name)[1]] = (default.strip(), description)
    return rows


def documented_value(cell):
    """Return the value in a Default cell, which is JSON in backticks."""
    in_backticks = re.search(r"`(.*?)`", cell)
    assert in_backticks, f"Write this default as JSON in backticks: {cell}"
    return json.loads(in_backticks[1])


def description_in_guide(name):
    """Return a setting's row in the user guide, and its own section if it has one."""
    section = re.search(rf"^#+ [^\n]*`{name}`(.*?)(?=^#|\Z)", read(USER_GUIDE), re.DOTALL | re.M)
    return " ".join(table_rows(USER_GUIDE)[name]) + (section[1] if section else "")


def test_the_extension_declares_every_server_setting():
    assert set(SCHEMAS) == set(FIELDS) | EXTENSION_ONLY


@pytest.mark.parametrize("name", FIELDS)
def test_the_extension_has_the_servers_default(name):
    default = SCHEMAS[name]["default"]
    # The extension sends an empty ghostConfidence as "auto". To the server, null means no change.
    sent = "auto" if name == "ghostConfidence" and default is None else default
    assert sent is not None
    assert is_server_default(name, sent)


@pytest.mark.parametrize("name", FIELDS)
def test_the_extension_has_the_servers_choices(name):
    schema = SCHEMAS[name]
    if schema["type"] != "string":
        assert "enum" not in schema
        return
    # The server lists its choices when it refuses one: "... must be auto, american or british."
    listed = re.search(r"must be (.*?)\.", complaint(name, "no such choice"))
    choices = re.split(", | or ", listed[1]) if listed else []
    assert sorted(schema.get("enum", [])) == sorted(choices)
    assert not any(complaint(name, choice) for choice in choices)


@pytest.mark.parametrize("name", FIELDS)
def test_the_extension_has_the_servers_range(name):
    schema = SCHEMAS[name]
    takes_numbers = not complaint(name, schema.get("minimum", 1))
    assert takes_numbers == ("minimum" in schema) == ("maximum" in schema)
    if takes_numbers:
        low, high = schema["minimum"], schema["maximum"]
        is_integer = schema["type"] == "integer"
        step = 1 if is_integer else 0.001
        assert not complaint(name, high)
        assert complaint(name, low - step)
        assert complaint(name, high + step)
        assert bool(complaint(name, low + 0.5)) == is_integer


def test_the_user_guide_has_the_servers_settings_and_defaults():
    rows = table_rows(USER_GUIDE)
    assert set(rows) - EXTENSION_ONLY == set(FIELDS)
    for name in FIELDS:
        value = documented_value(rows[name][0])
        assert value is not None and is_server_default(name, value), name


@pytest.mark.parametrize("name", FIELDS)
def test_the_user_guide_gives_the_choices_and_the_range(name):
    schema = SCHEMAS[name]
    words = re.findall(r"\w+", description_in_guide(name).replace(",0", "0"))  # 60,000 is one word
    # A minimum of 0 may go without saying.
    limits = [str(schema[limit]) for limit in ("minimum", "maximum") if schema.get(limit)]
    assert {*schema.get("enum", []), *limits} <= set(words)


def test_the_extensions_page_has_its_settings_and_defaults():
    rows = table_rows(EXTENSION_PAGE)
    assert set(rows) == EXTENSION_ONLY
    for name, (default, _) in rows.items():
        assert documented_value(default) == SCHEMAS[name]["default"], name
    # The server's settings are only named there, in a second table.
    others = between(EXTENSION_PAGE, "| To change | Use |", "\n\n")
    assert set(re.findall(r"`(\w+)`", others)) == set(FIELDS)


def test_the_extensions_code_names_only_declared_settings():
    interface = between("vscode-extension/src/settings.ts", "interface Settings {", "}")
    typed = set(re.findall(r"(\w+):", interface))
    assert EXTENSION_ONLY <= typed <= set(SCHEMAS)
    assert set(typescript_strings("settings", "const USER_ONLY")) <= set(SCHEMAS)
    restarting = typescript_strings("extension", "const SETTINGS_THAT_RESTART")
    assert {key.removeprefix("foreword.") for key in restarting} <= set(SCHEMAS)


def test_package_json_refers_only_to_declared_settings():
    # A description links to a setting as `#foreword.learn#`, and a `when` clause reads one as
    # config.foreword.learn.
    names = re.findall(r"(?:#|config\.)foreword\.(\w+)", read("vscode-extension/package.json"))
    assert set(names) <= set(SCHEMAS)


def test_the_neovim_plugin_names_only_server_settings():
    mergers = between("lua/foreword/saved_settings.lua", "local MERGERS = {", "\n}")
    merged = re.findall(r"^  (\w+) =", mergers, re.MULTILINE)
    source = "".join(path.read_text("utf-8") for path in (ROOT / "lua/foreword").glob("*.lua"))
    looked_up = re.findall(r"settings, 'foreword', '(\w+)'", source)
    assert merged and looked_up
    assert {*merged, *looked_up} <= set(FIELDS)


@pytest.mark.parametrize("path", ["docs/editors.md", "doc/foreword.txt"])
def test_the_neovim_examples_name_only_server_settings(path):
    # This finds the Lua table in `settings = { foreword = { maxSuggestions = 3 } }`, which may hold
    # one level of tables itself. Those are then removed, since their keys are not settings.
    tables = re.findall(r"\bforeword = \{((?:[^{}]|\{[^{}]*\})*)\}", read(path))
    names = re.findall(r"(\w+) =", re.sub(r"\{[^{}]*\}", "", " ".join(tables)))
    assert names
    assert set(names) <= set(FIELDS)


def test_the_helix_example_is_accepted_by_the_server():
    # The page's TOML blocks belong to two files, but have no key in common.
    config = tomllib.loads(code_blocks("docs/editors.md", "toml"))
    for name, value in config["language-server"]["foreword"]["config"].items():
        assert name in FIELDS
        assert not complaint(name, value)


def test_both_clients_have_the_same_displays():
    schema = SCHEMAS["display"]
    displays = set(schema["enum"])
    assert set(typescript_strings("settings", "type Display")) == displays
    picker = between("vscode-extension/src/display.ts", "const DISPLAYS", "];")
    assert set(re.findall(r'display: "(\w+)"', picker)) == displays
    assert set(quoted(between("lua/foreword/display.lua", "M.NAMES =", "}"))) == displays
    default = between("lua/foreword/display.lua", "vim.g.foreword_display or", "\n")
    assert quoted(default) == [schema["default"]]
    # Neovim's help has an entry for each, at the start of a line.
    assert displays <= set(re.findall(r"^\w+", read("doc/foreword.txt"), re.MULTILINE))
