"""Getting one function out of a student's program, whatever else is wrong with it.

The program is cut into its top-level statements, and only those that the function may depend on are
run, each by itself. So a syntax error in another function, or a test that loops, costs nothing.
"""

import __future__

import ast
import dis
import re
import sys
import textwrap
import traceback
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from cspkit.backends.textbook.endless import Endless
from cspkit.teach.exercises.verdicts import MOST_LINES, watched
from cspkit.teach.grading.submissions import Program

DEFINITIONS = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
STARTS_A_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
NAMES = re.compile(r"^(?:(?:def|class)\s+(\w+)|(\w+)\s*=)", re.MULTILINE)


@dataclass(eq=False)
class Statement:
    place: str  # the file or cell
    line: int
    code: CodeType | SyntaxError
    binds: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)  # names whose values may change later
    imports: set[str] = field(default_factory=set)
    is_definition: bool = True
    is_decorated: bool = False  # so it runs code, which may register it somewhere


def load(program: Program, function: str, modules: Collection[str] = ()) -> tuple[Any, list[str]]:
    """What the program calls by that name, if anything, and what went wrong on the way to it.

    The student's own `modules` may keep state, as a class or a list may.
    """
    module = sys.modules["submission"] = ModuleType("submission")  # dataclasses look it up
    module.__file__ = program.name
    module.__package__ = module.__name__  # for `from .tools import ...`
    module.__path__ = [str(Path(program.name).parent.resolve())]
    statements = [
        each for place, text in program.cells.items() for each in _statements(place, text)
    ]
    for each in statements:
        if each.imports.intersection(modules):
            each.changes |= each.binds
    troubles = [_run(each, vars(module)) for each in _needed(statements, function)]
    return vars(module).get(function), list(filter(None, troubles))


def _run(statement: Statement, names: dict[str, Any]) -> str | None:
    place, line = statement.place, statement.line
    if isinstance(slip := statement.code, SyntaxError):
        return f"{place}, line {slip.lineno or line}: {type(slip).__name__}: {slip.msg}"
    try:
        watched(exec, lines=10 * MOST_LINES)(statement.code, names)
    except Endless:
        return f"{place}, line {line}: this does not stop"
    except (Exception, SystemExit) as error:
        return f"{place}, line {line}: {traceback.format_exception_only(error)[-1].strip():.200}"
    return None


def _needed(statements: list[Statement], function: str) -> list[Statement]:
    """Those that bind a name which the function needs, or may change the value of one."""
    changing = set().union(*(each.changes for each in statements))
    needed, chosen = {function, "*"}, set[Statement]()
    touched = {
        each: _reach(each.reads, statements) & changing
        for each in statements
        if each.is_decorated or not each.is_definition
    }
    while more := [
        each
        for each in statements
        if each not in chosen and (each.binds | touched.get(each, set())) & needed
    ]:
        chosen.update(more)
        needed.update(*(each.reads for each in more))
    return [each for each in statements if each in chosen]


def _reach(names: set[str], statements: list[Statement]) -> set[str]:
    """The names, and those that the functions among them use in turn."""
    called = (each for each in statements if each.is_definition and each.binds & names)
    more = names.union(*(each.reads | each.binds for each in called))
    return names if more == names else _reach(more, statements)


def _statements(place: str, text: str) -> Iterator[Statement]:
    for node in _parsed(place, textwrap.dedent(text)):
        if isinstance(node, Statement):
            yield node
            continue
        try:
            flags = __future__.annotations.compiler_flag
            code: CodeType | SyntaxError = compile(ast.Module([node], []), place, "exec", flags)
        except SyntaxError as error:
            code = error
        statement = Statement(place, node.lineno, code, is_definition=isinstance(node, DEFINITIONS))
        statement.is_decorated = bool(getattr(node, "decorator_list", None))
        if isinstance(code, SyntaxError):
            statement.binds.add(getattr(node, "name", ""))
        else:
            _note_names(statement, node, code)
        yield statement


def _note_names(statement: Statement, node: ast.stmt, code: CodeType) -> None:
    for own in (codes := [code]):
        codes += [each for each in own.co_consts if isinstance(each, CodeType)]
        for step in dis.get_instructions(own):
            if step.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
                statement.reads.add(step.argval)
            elif step.opname == "STORE_GLOBAL":
                statement.changes.add(step.argval)
            elif step.opname == "IMPORT_NAME" and own is code:
                statement.imports.update(step.argval.split("."))
            elif step.opname == "STORE_NAME" and own is code:
                statement.binds.add(step.argval)
    if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
        statement.binds.add("*")
    if not statement.is_definition:
        statement.changes |= statement.binds
        for part in ast.walk(node):  # as in `backtrack.calls = 0`
            if isinstance(part, ast.Attribute) and isinstance(part.ctx, ast.Store):
                statement.binds.add(getattr(part.value, "id", ""))
    elif isinstance(node, ast.ClassDef):
        statement.changes |= statement.binds
    statement.binds |= statement.changes


def _parsed(place: str, text: str) -> Iterator[ast.stmt | Statement]:
    """The statements, with a `Statement` that holds the error for each that is not Python."""
    if not isinstance(whole := _parse(text), SyntaxError):
        yield from whole
        return
    lines = text.split("\n")
    cuts = [
        at
        for at, line in enumerate(lines)
        if not at or (STARTS_A_STATEMENT.match(line) and not lines[at - 1].startswith("@"))
    ] + [len(lines)]
    done = 0
    for number, start in enumerate(cuts[:-1]):
        if start < done:
            continue
        # A string or a bracket may go on over lines that look like the starts of statements.
        for end in cuts[number + 1 :]:
            found = _parse("\n" * start + "\n".join(lines[start:end]))
            if not (isinstance(found, SyntaxError) and re.search("triple-q|never cl", found.msg)):
                break
        if isinstance(found, SyntaxError):
            own = "\n".join(lines[start : cuts[number + 1]])
            error = _parse("\n" * start + own)
            assert isinstance(error, SyntaxError)
            yield Statement(place, start + 1, error, set(map("".join, NAMES.findall(own))))
        else:
            yield from found
            done = end


def _parse(text: str) -> list[ast.stmt] | SyntaxError:
    try:
        return ast.parse(text).body
    except SyntaxError as error:
        return error
