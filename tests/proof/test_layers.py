"""What import-linter cannot say: the imports that its layers let through never run."""

import ast
import tomllib
from importlib import import_module
from pathlib import Path

import pytest

import queuety
import queuety.testing
from tests.proof.public_api import UNEXPORTED

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())
LAYERS = PROJECT["tool"]["importlinter"]["contracts"][0]
PUBLIC = {
    *queuety.__all__,
    *queuety.testing.__all__,
    *(cls.__name__ for cls in UNEXPORTED.values()),
}


def names_imported(tree, module):
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))
    return [name.name for node in imports if node.module == module for name in node.names]


@pytest.mark.parametrize("exception", LAYERS["ignored_imports"])
def test_an_upward_import_only_names_a_public_class_for_type_checkers(exception):
    importer, imported = exception.split(" -> ")
    tree = ast.parse(Path(import_module(importer).__file__).read_text())
    [guard] = [
        node
        for node in tree.body
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    ]

    names = names_imported(ast.Module(guard.body, []), imported)
    assert names == names_imported(tree, imported)
    assert names
    assert set(names) <= PUBLIC
