"""The instances of a comparison: finding them in what was given, naming them, reading them."""

import inspect
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from os import PathLike
from os.path import isfile
from pathlib import Path
from typing import Any, TypeVar

from cspkit.errors import InputError, ModelError
from cspkit.files import FilePath
from cspkit.formats import minizinc
from cspkit.formats.statement import Statement, UnknownParameter
from cspkit.formats.unpack import inner_ending
from cspkit.loading import READERS, gallery, locate, read_statement
from cspkit.model.domains import plain
from cspkit.model.model import Model

Family = Callable[..., Model] | FilePath  # a function that builds a model, or a model file
Sizes = Iterable[Any] | Mapping[str, Iterable[Any]]
Value = TypeVar("Value")

MAX_RUNS = 100_000  # instances, with their repeats


@dataclass(frozen=True)
class Instance:
    label: str
    source: Any  # a model, a function that builds one, a file or a gallery name; see `listed`
    parameters: Mapping[str, Any] = field(default_factory=dict)
    arguments: tuple[Any, ...] = ()  # for a function, before the parameters
    size: Any = None  # in a sweep

    @property
    def kind(self) -> str:
        """A file's usual ending; empty if the instance is no model file."""
        return "" if _is_foreign(self.source) else locate(self.source)[1]

    def files(self) -> list[Path]:
        """Those that it is known to depend on before it is read."""
        if not self.kind:
            return [Path(self.source)] if _is_path(self.source) else []
        named = [Path(locate(self.source)[0])]
        if self.kind != "mzn":
            return named
        return minizinc.with_includes([*named, *minizinc.data_files(self.parameters)])

    def seeded(
        self, read: Callable[[Mapping[str, Any]], Value], seed: int | None
    ) -> tuple[Value, bool]:
        """What `read` makes of the parameters, and whether the model took `seed` as one more."""
        if seed is not None and "seed" not in self.parameters:
            if callable(self.source) and "seed" in inspect.signature(self.source).parameters:
                return read({**self.parameters, "seed": seed}), True
            if self.kind in ("py", "mzn"):
                try:
                    return read({**self.parameters, "seed": seed}), True
                except UnknownParameter as error:
                    if error.name != "seed":
                        raise
        return read(self.parameters), False

    def read(self, parameters: Mapping[str, Any], question: str, free: Any = None) -> Statement:
        """`free`, a solver's setting, leaves out MiniZinc's search annotations."""
        if free is not None and self.kind in ("mzn", "fzn"):
            parameters = {**parameters, "free": free}
        if _is_path(self.source):
            return read_statement(self.source, parameters, question=question)
        model = self.source
        if callable(model):
            model = model(*self.arguments, **parameters)
        if not isinstance(model, Model):
            raise ModelError(f"the function must return a csp.Model, not {model!r}")
        return Statement(model)


def sized(
    family: Any, sizes: Any, parameters: Mapping[str, Any], most: int
) -> tuple[str, list[Instance]]:
    """The name of what a sweep varies, and an instance for each size."""
    name = None
    if isinstance(sizes, Mapping) and len(sizes) == 1:
        ((name, sizes),) = sizes.items()
    if isinstance(sizes, str | Mapping) or not isinstance(sizes, Iterable):
        raise ModelError('sizes must be like range(4, 9), or {"n": range(4, 9)} to name them')
    values = [plain(size) for size in islice(sizes, most + 1)]
    if not 0 < len(values) <= most:
        raise ModelError(f"a sweep takes from 1 to {MAX_RUNS:,} models, repeats included")
    if not (_is_path(family) or callable(family)):
        raise ModelError("with sizes, give a function that builds the model from a size")
    if name is None and _is_path(family):
        raise ModelError('name the parameter of the model to vary, as in sizes={"n": range(4, 9)}')
    return name or "size", [
        Instance(f"size={size}", family, parameters, (size,), size)
        if name is None
        else Instance(f"{name}={size}", family, {**parameters, name: size}, (), size)
        for size in dict.fromkeys(values)
    ]


def listed(
    given: Any, parameters: Mapping[str, Any], most: int, anything: bool = False
) -> list[Instance]:
    """From one instance or folder, a list of them, or a dict with their labels as its keys.

    With `anything`, an instance may also be a file or a value that cspkit cannot read.
    """
    if _is_path(given) or _is_pair(given) or not isinstance(given, Iterable):
        given = [given]
    labelled = given.items() if isinstance(given, Mapping) else ((None, each) for each in given)
    found: list[tuple[str, Instance]] = []
    for label, item in labelled:
        source, own = item if _is_pair(item) else (item, {})
        these = [(source, dict(parameters, **own))]
        if not (anything and _is_foreign(source)):
            these = list(islice(_expanded(*these[0]), most + 1))
        for each, values in these:
            shown = {name: values[name] for name in values if name in own or name == "data"}
            short, full = (_label(each, shown, whole) for whole in (False, True))
            if label is not None:
                short = full = f"{label} {short}" if these[1:] else str(label)
            found.append((short, Instance(full, each, values)))
        if len(found) > most:
            break
    if not 0 < len(found) <= most:
        raise ModelError(f"a comparison takes from 1 to {MAX_RUNS:,} instances, repeats included")
    uses = Counter(short for short, _ in found)
    labels = distinct(short if uses[short] == 1 else each.label for short, each in found)
    return [replace(each, label=label) for label, (_, each) in zip(labels, found, strict=True)]


def distinct(labels: Iterable[str]) -> list[str]:
    """The second `a` becomes `a (2)`."""
    taken: dict[str, int] = {}
    for label in labels:
        unique = label
        while unique in taken:
            taken[label] += 1
            unique = f"{label} ({taken[label]})"
        taken[unique] = 1
    return list(taken)


def is_folder(path: FilePath) -> bool:
    """A gallery's name is the gallery's, even beside a folder of that name; write `./queens`."""
    return Path(path).is_dir() and path not in gallery()


def _is_path(source: Any) -> bool:
    return isinstance(source, str | PathLike)


def _is_foreign(source: Any) -> bool:
    """Is it no path at all, or a file of a kind that cspkit does not read?"""
    return not _is_path(source) or (isfile(source) and inner_ending(source) not in READERS)


def _is_pair(item: Any) -> bool:
    return isinstance(item, tuple) and len(item) == 2 and isinstance(item[1], Mapping)


def _expanded(source: Any, parameters: dict[str, Any]) -> Iterator[tuple[Any, dict[str, Any]]]:
    """A folder, of models or of a model's data, stands for each file in it."""
    if not _is_path(source):
        if not (callable(source) or isinstance(source, Model)):
            raise ModelError(
                "an instance is a file, a folder, a gallery name, a model, a function, or a pair "
                f'like ("queens", {{"n": 8}}), not {source!r}'
            )
        if parameters and not callable(source):
            raise ModelError("a model that is already built takes no parameters")
        yield source, parameters
    elif source == "-":
        raise InputError("each run reads the model again; save it to a file", "standard input")
    elif is_folder(source):
        yield from ((path, own | parameters) for path, own in _in_folder(Path(source)))
    else:
        path, kind = locate(source)
        data = minizinc.data_files(parameters) if kind == "mzn" else []
        for file in (path, *data):
            if not Path(file).exists():
                raise InputError("cannot be read: No such file or directory", file)
        if not (folders := [file for file in data if file.is_dir()]):
            yield source, parameters
        for folder in folders:
            if not (files := data_in(folder)):
                raise InputError("holds no .dzn or .json file", folder)
            shared = [file for file in data if file not in folders]
            yield from ((source, parameters | {"data": [*shared, file]}) for file in files)


def _in_folder(folder: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    """A data file goes with the MiniZinc models of the nearest folder above it that has any."""
    if not (models := models_in(folder)):
        raise InputError(f"holds no model file ({', '.join(f'.{x}' for x in READERS)})", folder)
    data: dict[Path, list[Path]] = {x.parent: [] for x in models if inner_ending(x) == "mzn"}
    for file in data_in(folder):
        data.get(next((x for x in file.parents if x in data), file), []).append(file)
    for path in models:
        files = data[path.parent] if inner_ending(path) == "mzn" else []
        yield from [(path, {"data": [file]}) for file in files] or [(path, {})]


def models_in(folder: Path) -> list[Path]:
    """Not the files that only serve others: modules with no `build`, includes and checkers."""
    files = [path for path in _files_in(folder) if inner_ending(path) in READERS]
    included = {
        each.resolve()
        for path in files
        if path.suffix == ".mzn"
        for each in minizinc.with_includes([path])[1:]
    }
    return [
        path
        for path in files
        if path.resolve() not in included and not path.name.endswith(".mzc.mzn")
        if path.suffix != ".py" or _DEFINES_BUILD.search(path.read_bytes())
    ]


_DEFINES_BUILD = re.compile(rb"^(\xef\xbb\xbf)?(def +|from .*\b)?build\b", re.MULTILINE)


def data_in(folder: Path) -> list[Path]:
    return [path for path in _files_in(folder) if path.suffix.lower() in (".dzn", ".json")]


def _files_in(folder: Path) -> list[Path]:
    """At any depth, with a9 before a10. Hidden files are left out."""

    def order(path: Path) -> list[Any]:
        parts = re.split(r"([0-9]+)", path.as_posix())
        return [int(part) if place % 2 else part for place, part in enumerate(parts)]

    return [
        path
        for path in sorted(folder.rglob("*"), key=order)
        if not any(part.startswith((".", "__")) for part in path.relative_to(folder).parts)
        if path.is_file()
    ]


def _label(source: Any, parameters: Mapping[str, Any], whole: bool) -> str:
    """Such as `queens n=8` or `jobshop ft06`; if `whole`, with the files' paths."""

    def named(path: FilePath) -> str:
        name, ending = Path(path).name, inner_ending(path)
        end = name.lower().rfind(f".{ending}") if ending else None
        return Path(path).as_posix() if whole else name[:end]

    if not _is_path(source):
        words = [getattr(getattr(source, "func", source), "__name__", "model")]
    elif inner_ending(source) == "mzn":
        words = list(map(named, [source, *minizinc.data_files(parameters)]))
        parameters = {name: value for name, value in parameters.items() if name != "data"}
    else:
        words = [named(source)]
    texts = (f"{name}={value}" for name, value in parameters.items())
    return " ".join([*words, *(text if len(text) <= 30 else f"{text[:27]}..." for text in texts)])
