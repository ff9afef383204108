"""Equivalent puzzles: the same logic and number of solutions, in a grid that looks different."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from cspkit.model.domains import Codes
from cspkit.puzzles.sudoku.batch import Batch
from cspkit.puzzles.sudoku.rules import Cage, Rules


def generator(seed: int | None, *stream: int) -> Generator:
    """Random numbers. Each `stream` of one seed is independent of the others."""
    return np.random.default_rng(None if seed is None else [*stream, int(seed < 0), abs(seed)])


def shuffled(batch: Batch, random: Generator) -> Batch:
    """Each puzzle after its own random moves. A variant gets only the moves that keep its look."""
    rules, number = batch.rules, len(batch)
    if rules.classic:
        sources = _classic_moves(rules, number, random)
    else:
        turned = _turn(rules, random)
        rules, sources = _moved(rules, turned), turned[None, :]
    cells = np.take_along_axis(batch.cells, sources, axis=1)
    if not rules.cages:  # a sum depends on which value is which
        labels = np.zeros((number, rules.size + 1), dtype=np.uint8)
        labels[:, 1:] = 1 + _orders(random, number, rules.size)
        cells = np.take_along_axis(labels, cells, axis=1)
    return Batch(rules, cells, batch.names)


def _orders(random: Generator, *shape: int) -> Codes:
    """Random permutations along the last axis."""
    return random.random(shape).argsort(axis=-1)


def _classic_moves(rules: Rules, number: int, random: Generator) -> Codes:
    """For each puzzle, the cell that each cell takes its value from."""

    def lines(thickness: int) -> Codes:
        """Bands (or stacks) in any order, and the lines within each in any order."""
        bands = rules.size // thickness
        starts = _orders(random, number, bands)[:, :, None] * thickness
        return (starts + _orders(random, number, bands, thickness)).reshape(number, rules.size)

    height, width = rules.box
    sources = lines(height)[:, :, None] * rules.size + lines(width)[:, None, :]
    if height == width or 1 in rules.box:  # transposing would turn any other box on its side
        transposed = random.random(number) < 0.5
        sources[transposed] = sources[transposed].swapaxes(1, 2)
    return sources.reshape(number, -1)


def _turn(rules: Rules, random: Generator) -> Codes:
    """A rotation or reflection, which leaves diagonals and windows where they are."""
    sources = np.arange(rules.size**2).reshape(rules.size, rules.size)
    sources = sources[:: random.choice([1, -1]), :: random.choice([1, -1])]
    if (rules.regions or rules.box[0] == rules.box[1]) and random.random() < 0.5:
        sources = sources.T
    return sources.ravel()


def _moved(rules: Rules, sources: Codes) -> Rules:
    targets = sources.argsort().tolist()
    return replace(
        rules,
        regions=rules.regions and tuple(rules.regions[cell] for cell in sources),
        extra_units=tuple(tuple(targets[cell] for cell in unit) for unit in rules.extra_units),
        cages=tuple(Cage(total, tuple(targets[c] for c in cells)) for total, cells in rules.cages),
    )
