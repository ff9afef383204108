"""A model's variables, held in blocks so that an array costs the same at any size."""

from __future__ import annotations

import copy
import math
import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

import numpy as np

from cspkit.errors import ModelError
from cspkit.model.domains import Domain, read_values
from cspkit.model.expressions import Expression, Variable

MAX_VARIABLES = 200_000_000

_FIRST = attrgetter("first")


@dataclass(slots=True)
class Block:
    """One declaration: a variable (its shape is `()`) or an array, with ids from `first` on."""

    name: str
    shape: tuple[int, ...]
    domain: Domain
    first: int
    size: int
    owner: Variables = field(compare=False, repr=False)


class Variables:
    """Every variable of one model, by id and by name. It only ever grows.

    A model and its copy share theirs. Whichever then declares more does so in an `extension`.
    """

    def __init__(self) -> None:
        self.origin = os.urandom(8)  # extensions and pickled copies have the same
        self.shared = False
        self.parent: Variables | None = None
        self.blocks: list[Block] = []
        self.count = 0
        self._named: dict[str, Block] = {}
        self._made: dict[int, Variable] = {}
        self._domains: dict[Any, Domain] = {}
        self._latest = Domain(range(0))  # declarations in a loop mostly repeat their values
        self._element_names: dict[str, list[str]] = {}  # "q" -> variables named like "q[3]"

    def extension(self) -> Variables:
        more = copy.copy(self)
        more.shared, more.parent, more._made = False, self, {}
        more.blocks, more._named, more._domains = [*self.blocks], {**self._named}, {**self._domains}
        more._element_names = {name: [*others] for name, others in self._element_names.items()}
        return more

    def includes(self, other: object) -> bool:
        """Is each of the other's variables one of these?"""
        ancestor: Variables | None = self
        while ancestor is not other and ancestor is not None:
            ancestor = ancestor.parent
        return ancestor is other

    @property
    def domains(self) -> Iterable[Domain]:
        """Each different one."""
        return self._domains.values()

    def declare(self, name: str, shape: tuple[int, ...], values: Iterable[Any]) -> Block:
        if type(name) is not str or name in self._named or name[-1:] == "]":
            self._check_name(name)
        size = math.prod(shape) if shape else 1
        first, domain = self.count, self._latest
        if first + size > MAX_VARIABLES:
            raise ModelError(f"{name} takes the model past {MAX_VARIABLES:,} variables, the limit")
        if type(values) is not range or values != domain.values:
            domain = self._latest = self._domain(_shared(values, shape, name), name)
        block = Block(name, shape, domain, first, size, self)
        if shape:
            for other in self._element_names.get(name, ()):
                if _offset(block, other) is not None and other in self._named:
                    raise ModelError(
                        f"there is already a variable named {other!r}; rename the array"
                    )
        self.blocks.append(block)
        self._named[name] = block
        self.count = first + size
        return block

    def _check_name(self, name: Any) -> None:
        if not isinstance(name, str):
            raise ModelError(f"a variable's name must be a string; write str({name!r})")
        if self.is_name(name):
            raise ModelError(f"there is already a variable named {name!r}; choose another name")
        self._element_names.setdefault(name.rpartition("[")[0], []).append(name)

    def is_name(self, name: Any) -> bool:
        return isinstance(name, str) and (name in self._named or self._element(name) is not None)

    def declare_one(self, name: str, values: Iterable[Any]) -> Variable:
        block = self.declare(name, (), values)
        variable = self._made[block.first] = Variable(self, block.first, name, block.domain)
        return variable

    def _domain(self, values: Iterable[Any], name: str) -> Domain:
        """Equal domains are one object, which lets backends compare their codes directly."""
        listed = read_values(values, name)
        # 1, 1.0 and True are equal, and must each come back as what they were.
        key = listed if isinstance(listed, range) else (listed, tuple(map(type, listed)))
        if (domain := self._domains.get(key)) is None:
            if not isinstance(listed, range) and any(isinstance(v, Expression) for v in listed):
                raise ModelError(
                    f"the values of {name} cannot be variables; to choose one of several "
                    "variables, write csp.element(variables, index)"
                )
            domain = self._domains[key] = Domain(listed)
        return domain

    def block_of(self, id: int) -> Block:
        return self.blocks[bisect_right(self.blocks, id, key=_FIRST) - 1]

    def __getitem__(self, id: int) -> Variable:
        """The variable with this id: made when first asked for, and the same object after."""
        variable = self._made.get(id)
        if variable is None:
            block = self.block_of(id)
            if block.owner is not self:
                return block.owner[id]
            name = block.name
            if len(block.shape) == 1:
                name += f"[{id - block.first}]"
            elif block.shape:
                name += f"[{','.join(map(str, np.unravel_index(id - block.first, block.shape)))}]"
            variable = self._made[id] = Variable(self, id, name, block.domain)
        return variable

    def find(self, name: str) -> Block | Variable:
        """The array or variable with this name; `q[3]` names an array's element."""
        if (block := self._named.get(name)) is not None:
            return block if block.shape else self[block.first]
        if (id := self._element(name)) is None:
            raise KeyError(f"the model has no variable named {name!r}")
        return self[id]

    def _element(self, name: str) -> int | None:
        block = self._named.get(name.rpartition("[")[0]) if name.endswith("]") else None
        offset = None if block is None else _offset(block, name)
        return None if block is None or offset is None else block.first + offset


def _shared(values: Any, shape: tuple[int, ...], name: str) -> Any:
    """The values, having checked that they are not a domain for each variable in turn."""
    if isinstance(values, range | str) or not isinstance(values, Iterable):
        return values
    values = list(values) if isinstance(values, Iterator) else values
    if all(map(_is_domain, values)) and len(values) in {1, math.prod(shape), *shape} - {0}:
        if not shape:
            raise ModelError(
                f"the one value of {name} is itself a collection; drop the brackets, "
                "or if it is meant as a value, make it a tuple"
            )
        raise ModelError(
            "the variables of an array share one domain; for a domain each, write "
            f'csp.Array([model.var(f"{name}[{{i}}]", d) for i, d in enumerate(domains)]), '
            "and for values that are sequences, use tuples"
        )
    return values


def _is_domain(value: Any) -> bool:
    if isinstance(value, tuple):
        return bool(value) and all(map(_is_domain, value))
    return isinstance(value, range | list | set | Iterator) or getattr(value, "ndim", 0) > 0


def _offset(block: Block, name: str) -> int | None:
    """Where in the block the element with this name lies, if it has one."""
    text = name[len(block.name) :]
    if not re.fullmatch(r"\[[0-9]{1,12}(, ?[0-9]{1,12})*\]", text):
        return None
    place = tuple(map(int, text[1:-1].split(",")))
    inside = len(place) == len(block.shape) and all(map(int.__lt__, place, block.shape))
    return int(np.ravel_multi_index(place, block.shape)) if inside else None
