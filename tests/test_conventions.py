"""Conventions of the source that the linters cannot check."""

import ast
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LONGEST_WITHOUT_A_DOCSTRING = 15  # lines


@pytest.fixture(scope="module")
def modules():
    paths = [*ROOT.glob("server/**/*.py"), *ROOT.glob("model_builder/**/*.py")]
    assert len(paths) > 100
    return {str(path.relative_to(ROOT)): ast.parse(path.read_text("utf-8")) for path in paths}


def types_defined_in(module):
    """Yield the names of classes and type aliases, which alone are written in camel case."""
    for node in module.body:
        if isinstance(node, ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign):
            name = ast.unparse(node.targets[0])
            if name.lstrip("_")[:1].isupper() and not name.isupper():
                yield name


def public_definitions_in(scope):
    for node in scope.body:
        is_definition = isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef)
        if is_definition and not node.name.startswith("_"):
            yield node
            if isinstance(node, ast.ClassDef):
                yield from public_definitions_in(node)


def test_no_name_stands_for_two_types(modules):
    paths_of = defaultdict(list)
    for path, module in modules.items():
        for name in types_defined_in(module):
            paths_of[name].append(path)
    assert {name: paths for name, paths in paths_of.items() if len(paths) > 1} == {}


def test_long_public_classes_and_functions_have_a_docstring(modules):
    undocumented = [
        f"{path}: {node.name}"
        for path, module in modules.items()
        for node in public_definitions_in(module)
        if node.end_lineno - node.lineno >= LONGEST_WITHOUT_A_DOCSTRING
        and not ast.get_docstring(node)
    ]
    assert undocumented == []
