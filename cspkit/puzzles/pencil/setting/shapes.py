"""Random shapes for a first board: loops, rooms and rectangles."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import product
from math import exp
from random import Random

from cspkit.budget import keep_time
from cspkit.puzzles.pencil.grid import CLOCKWISE, Cell, Grid, Pair

Rooms = list[list[Cell]]


def _keeps_one_loop(ring: Sequence[int]) -> bool:
    changes = sum(ring[place] != ring[place - 1] for place in range(8))
    return changes == 2 and 0 < sum(ring[1::2]) < 4


FLIPS = {ring: sum(ring[1::2]) for ring in product((0, 1), repeat=8) if _keeps_one_loop(ring)}


def winding(
    grid: Grid,
    random: Random,
    tension: float = 0.4,
    worth: Callable[[set[Cell], Cell], float] = lambda inside, cell: 0,
) -> set[Cell]:
    """The cells inside a random loop. It is longer with more `tension`, which runs from 0 to 1.

    Cells go in and out by Metropolis's rule, which favours what is of more `worth` near the cell.
    """
    inside = {random.choice(grid.cells)}
    for _ in range(2 * (grid.rows + grid.columns)):
        keep_time()
        for cell in random.choices(grid.cells, k=len(grid.cells)):
            r, c = cell
            beside = FLIPS.get(tuple([(r + y, c + x) in inside for y, x in CLOCKWISE]))
            if beside is not None:
                gain = tension * (4 - 2 * beside) * (-1 if cell in inside else 1)
                gain -= worth(inside, cell)
                inside ^= {cell}
                if random.random() > exp(gain + worth(inside, cell)):
                    inside ^= {cell}
    return inside


def parts_none(grid: Grid, taken: set[Cell], cell: Cell) -> bool:
    """If it is taken too, are the other cells still one piece?"""
    ring = tuple(x in grid and x not in taken for x in grid.ring(cell))
    return ring in FLIPS or len(grid.pieces({*grid.cells} - taken - {cell})) == 1


def line_round(grid: Grid, inside: set[Cell]) -> dict[Pair, int]:
    """The loop through cells' centres round these 2×2 blocks, each named by its first cell."""
    return {
        (u, v): int((u in inside) != ((u[0] - (u[1] < v[1]), u[1] - (u[0] < v[0])) in inside))
        for u, v in grid.pairs
    }


def scattered(grid: Grid, random: Random, most: int) -> list[Cell]:
    """Cells that do not touch."""
    cells: set[Cell] = set()
    for cell in random.sample(grid.cells, len(grid.cells)):
        if len(cells) < most and cells.isdisjoint(grid.touching(cell)):
            cells.add(cell)
    return sorted(cells)


def walls_round(grid: Grid, rooms: Rooms) -> dict[Pair, int]:
    room_of = replace(grid, rooms=rooms).room_of
    return {(u, v): int(room_of[u] != room_of[v]) for u, v in grid.pairs}


def grown(grid: Grid, random: Random, seeds: Iterable[Iterable[Cell]]) -> Rooms:
    """Rooms that spread from the seeds, each at a pace of its own, until they fill the grid."""
    rooms = [list(seed) for seed in seeds]
    taken = {cell for room in rooms for cell in room}
    paces = [random.uniform(0.3, 1) ** 2 for _ in rooms]
    while len(taken) < len(grid.cells):
        (place,) = random.choices(range(len(rooms)), paces)
        if free := [x for cell in rooms[place] for x in grid.neighbours(cell) if x not in taken]:
            rooms[place].append(random.choice(free))
            taken.add(rooms[place][-1])
        else:
            paces[place] = 0
    return sorted(map(sorted, rooms))


def carved(grid: Grid, random: Random, sizes: Sequence[int]) -> Rooms:
    """Rooms whose sizes are drawn from these, but for those that run out of space."""
    free, rooms = set(grid.cells), []

    def hemmed_in(cell: Cell) -> float:
        return random.random() * 2 - len(free.intersection(grid.neighbours(cell)))

    for first in grid.cells:
        if first in free:
            size, room = random.choice(sizes), list[Cell]()
            while len(room) < size and (
                beside := [x for cell in room for x in grid.neighbours(cell) if x in free]
                if room
                else [first]
            ):
                room.append(max(beside, key=hemmed_in))
                free.remove(room[-1])
            rooms.append(sorted(room))
    return rooms


def rectangles(grid: Grid, random: Random, weight: Callable[[int, int], float]) -> Rooms:
    """Rectangles, drawn by the weight of their height and width. It is the least bad of a few."""

    def attempt() -> Rooms:
        """The most hemmed-in corner is filled first, so that few scraps are left."""
        free, rooms = set(grid.cells), []
        hemmed = {cell: random.random() + len(grid.neighbours(cell)) for cell in grid.cells}
        while hemmed:
            keep_time()
            r, c = min(hemmed, key=hemmed.__getitem__)
            y, x = 1 if (r + 1, c) in free else -1, 1 if (r, c + 1) in free else -1
            shapes, reach = [], 9
            for high in range(1, 10):
                row = r + y * (high - 1)
                reach = next((n for n in range(reach) if (row, c + x * n) not in free), reach)
                shapes += [(high, wide) for wide in range(1, reach + 1)]
            ((high, wide),) = random.choices(shapes, [weight(*each) + 1e-9 for each in shapes])
            rooms.append(sorted(product(range(r, r + y * high, y), range(c, c + x * wide, x))))
            free.difference_update(rooms[-1])
            for cell in rooms[-1]:
                del hemmed[cell]
                for other in free.intersection(grid.neighbours(cell)):
                    hemmed[other] -= 1
        return sorted(rooms)

    return min((attempt() for _ in range(8)), key=lambda rooms: [*map(len, rooms)].count(1))


def halved(grid: Grid, random: Random, cell: Cell) -> Rooms:
    """The rooms, with about half of this cell's own, from the cell outwards, as a new one."""
    room = grid.rooms[grid.room_of[cell]]
    part = [cell]
    while len(part) < len(room) // 2:
        beside = [y for x in part for y in grid.neighbours(x) if y in room and y not in part]
        part.append(random.choice(beside))
    rest = max(grid.pieces(x for x in room if x not in part), key=len)
    others = (each for each in grid.rooms if each != room)
    return sorted(map(sorted, [*others, rest, {*room} - {*rest}]))


def shifted(grid: Grid, random: Random, cell: Cell, anchors: set[Cell]) -> Rooms | None:
    """The rooms, with this cell given to a neighbour's. What that cuts off from its room goes
    with it, and no anchor may.
    """
    own = grid.room_of[cell]
    pieces = grid.pieces(x for x in grid.rooms[own] if x != cell)
    anchored = [piece for piece in pieces if anchors.intersection(piece)]
    if not pieces or cell in anchors or len(anchored) > 1:
        return None
    kept = anchored[0] if anchored else max(pieces, key=len)
    moved = [x for x in grid.rooms[own] if x not in kept]
    others = [n for x in moved for y in grid.neighbours(x) if (n := grid.room_of[y]) != own]
    if not others:
        return None
    rooms, other = [list(room) for room in grid.rooms], random.choice(others)
    rooms[own], rooms[other] = kept, sorted(rooms[other] + moved)
    return sorted(rooms)
