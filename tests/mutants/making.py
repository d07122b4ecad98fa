"""The mutants of a file: what mutmut's operators make of every function and method in it."""

import textwrap
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import libcst as cst
from libcst.metadata import CodeRange, MetadataWrapper, PositionProvider
from mutmut.mutation.mutators import mutation_operators


class Mutant(NamedTuple):
    path: Path
    function: str
    span: CodeRange
    old: str
    new: str
    statement: range  # A test that runs none of these lines cannot notice the change.
    number: int  # Tells apart equal changes in one function.

    @property
    def name(self):
        """What it is known by between runs, in which lines may have moved."""
        return f"{self.path.as_posix()} {self.function} {self.old} -> {self.new} {self.number}"

    def source(self):
        lines = self.path.read_text("utf-8").splitlines(keepends=True)
        start, end = self.span.start, self.span.end
        before = "".join(lines[: start.line - 1]) + lines[start.line - 1][: start.column]
        after = "".join(lines[end.line - 1 :])[end.column :]
        first, newline, rest = self.new.partition("\n")
        return before + first + newline + textwrap.indent(rest, " " * start.column) + after

    def __str__(self):
        old, new = " ".join(self.old.split()), " ".join(self.new.split())
        return f"{self.path.as_posix()}:{self.span.start.line} in {self.function}: {old} -> {new}"


def mutants_of(path):
    module = cst.parse_module(path.read_text("utf-8"))
    spans = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
    seen = Counter()
    for function in _functions(module):
        for node, statement in _nodes(function, function):
            lines = range(spans[statement].start.line, spans[statement].end.line + 1)
            for kind, _, operator in mutation_operators:
                for changed in operator(node) if isinstance(node, kind) else ():
                    name, old, new = (
                        function.name.value,
                        *map(module.code_for_node, (node, changed)),
                    )
                    seen[name, old, new] += 1
                    yield Mutant(path, name, spans[node], old, new, lines, seen[name, old, new])


def _functions(node):
    if isinstance(node, cst.FunctionDef):
        yield node
    elif not isinstance(node, cst.SimpleStatementLine):
        for child in node.children:
            yield from _functions(child)


def _nodes(node, statement):
    """Yield each node that may be changed, with the statement that holds it."""
    # These are left alone by mutmut too. A call of len or isinstance would only crash.
    is_call = isinstance(node, cst.Call) and getattr(node.func, "value", "") in (
        "len",
        "isinstance",
    )
    if is_call or isinstance(node, cst.Annotation | cst.Decorator):
        return
    statement = node if isinstance(node, cst.BaseStatement) else statement
    yield node, statement
    for child in node.children:
        yield from _nodes(child, statement)
