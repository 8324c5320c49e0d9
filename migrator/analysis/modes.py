"""Chooses graph or eager execution for each test of a file."""

import ast

from migrator.analysis.module import Module
from migrator.analysis.project import Project
from migrator.model import Options, TestMode


class Modes:
    def __init__(self, module: Module, project: Project, options: Options, notebook: bool) -> None:
        self.tests: list[TestMode] = []
        self.is_tensorflow_2 = False

    def runs_eagerly(self, node: ast.AST) -> bool:
        return False
