"""Pencil puzzles for `learning.py`, with connectivity written by hand as depth labels.

Each generator draws a solved board and reads the clues off it, so every puzzle has a solution.
"""

import random
from itertools import combinations, product

import networkx as nx

import cspkit as csp

STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]


def blocks(size):
    """The 2×2 blocks of a board."""
    corners = product(range(size - 1), repeat=2)
    return [[(r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)] for r, c in corners]


def latin_square(size, rng):
    """Each row is a random matching of the columns to the symbols that they still lack."""
    lacking = {column: list(range(size)) for column in range(size)}
    rows = []
    for _ in range(size):
        edges = [(column, size + symbol) for column in lacking for symbol in lacking[column]]
        rng.shuffle(edges)
        matching = nx.bipartite.hopcroft_karp_matching(nx.Graph(edges), range(size))
        rows.append([matching[column] - size for column in range(size)])
        for column, symbol in enumerate(rows[-1]):
            lacking[column].remove(symbol)
    return rows


def stays_connected(graph, cells):
    return nx.is_connected(graph.subgraph(cells))


def connect(model, chosen, board):
    """One chosen cell is the root. Any other has a chosen neighbour that is nearer to it."""
    size = chosen.shape[0]
    depth = model.array("depth", (size, size), range(size * size))
    root = model.array("root", (size, size), [0, 1])
    model.add(root.sum() == 1)
    for cell in board:
        nearer = csp.any_of(chosen[other] & (depth[other] < depth[cell]) for other in board[cell])
        model.add(root[cell].implies(chosen[cell] & (depth[cell] == 0)))
        model.add(chosen[cell].implies(root[cell] | nearer))


def hitori_numbers(size, rng):
    board = nx.grid_2d_graph(size, size)
    white = set(board)
    for cell in rng.sample(sorted(board), len(board)):
        if white.issuperset(board[cell]) and stays_connected(board, white - {cell}):
            white.remove(cell)
    numbers = latin_square(size, rng)
    for row, column in sorted(set(board) - white):
        r, c = rng.choice([(r, c) for r, c in sorted(white) if r == row or c == column])
        numbers[row][column] = numbers[r][c]
    return numbers


def hitori(size, seed):
    """Shade cells, none side by side, so that no number repeats and the rest are one piece."""
    numbers, board = hitori_numbers(size, random.Random(seed)), nx.grid_2d_graph(size, size)
    model = csp.Model()
    white = model.array("white", (size, size), [0, 1])
    model.add(white[one] | white[other] for one, other in board.edges)
    for line, (i, j) in product(range(size), combinations(range(size), 2)):
        if numbers[line][i] == numbers[line][j]:
            model.add(~(white[line, i] & white[line, j]))
        if numbers[i][line] == numbers[j][line]:
            model.add(~(white[i, line] & white[j, line]))
    connect(model, white, board)
    return model


def nurikabe_clues(size, rng, largest=9):
    """Raise land out of the sea until no pool is left, and start again at a dead end."""
    board = nx.grid_2d_graph(size, size)
    while True:
        land = set()
        for _ in range(2):  # a cell that was refused may be free on the second pass
            for block in rng.sample(blocks(size), (size - 1) ** 2):
                for cell in rng.sample(block, 4):
                    if not land.isdisjoint(block):
                        break
                    island = nx.node_connected_component(board.subgraph(land | {cell}), cell)
                    if len(island) <= largest and stays_connected(board, {*board} - land - {cell}):
                        land.add(cell)
        if not any(land.isdisjoint(block) for block in blocks(size)):
            break
    for cell in rng.sample(sorted(board), len(board)):  # let the islands grow, as setters do
        island = nx.node_connected_component(board.subgraph(land | {cell}), cell)
        if 1 < len(island) <= largest and stays_connected(board, {*board} - land - {cell}):
            land.add(cell)
    islands = sorted(map(sorted, nx.connected_components(board.subgraph(land))))
    return {rng.choice(island): len(island) for island in islands}


def nurikabe(size, seed):
    """Each clue is the size of its island. The sea is one piece, with no 2×2 pool."""
    clues, board = nurikabe_clues(size, random.Random(seed)), nx.grid_2d_graph(size, size)
    model = csp.Model()
    owner = model.array("owner", (size, size), range(len(clues) + 1))  # 0 is the sea
    reach = model.array("reach", (size, size), range(max(clues.values())))
    sea = owner == 0
    for island, (cell, area) in enumerate(clues.items(), 1):
        model.add(owner[cell] == island, reach[cell] == 0, (owner == island).sum() == area)
    model.add(sea[one] | sea[other] | (owner[one] == owner[other]) for one, other in board.edges)
    model.add(~csp.all_of(sea[cell] for cell in block) for block in blocks(size))
    for cell in board:
        if cell not in clues:
            nearer = (~sea[other] & (reach[other] < reach[cell]) for other in board[cell])
            model.add(sea[cell] | csp.any_of(nearer))
    connect(model, sea, board)
    return model


def sight(cell, step, size):
    """The cells in one direction, nearest first."""
    cells = ((cell[0] + step[0] * n, cell[1] + step[1] * n) for n in range(1, size))
    return [(r, c) for r, c in cells if 0 <= r < size and 0 <= c < size]


def hashi_clues(size, rng):
    """Throw bridges from the islands so far, to new islands and now and then to old ones."""
    clues, covered = {(size // 2, size // 2): 0}, set()
    for _ in range(8 * size * size):
        start = rng.choice(list(clues))
        *span, end = sight(start, rng.choice(STEPS), size)[: rng.randint(2, 5)] or [start]
        if not span or end in covered or any(cell in clues or cell in covered for cell in span):
            continue
        crowded = any((end[0] + down, end[1] + across) in clues for down, across in STEPS)
        if crowded or (end in clues and rng.random() < 0.95):
            continue
        covered.update(span)
        planks = rng.randint(1, 2)
        clues[start] += planks
        clues[end] = clues.get(end, 0) + planks
    return dict(sorted(clues.items()))


def hashi(size, seed):
    """Join all the islands by single and double bridges that do not cross."""
    clues = hashi_clues(size, random.Random(seed))
    model = csp.Model()
    bridges, over = {island: {} for island in clues}, {}
    for island, step in product(clues, STEPS[:2]):
        line = sight(island, step, size)
        if other := next((cell for cell in line if cell in clues), None):
            planks = model.var(f"bridge {island} {other}", range(3))
            bridges[island][other] = bridges[other][island] = planks
            for cell in line[: line.index(other)]:
                if over.setdefault(cell, planks) is not planks:
                    model.add((planks == 0) | (over[cell] == 0))
    depth = {island: model.var(f"depth {island}", range(len(clues))) for island in clues}
    model.add(sum(bridges[island].values()) == clue for island, clue in clues.items())
    root, *others = clues
    model.add(depth[root] == 0)
    for island in others:
        ways = bridges[island].items()
        model.add(csp.any_of((planks > 0) & (depth[to] < depth[island]) for to, planks in ways))
    return model


def quasigroup(size, seed):
    """Complete a Latin square with about 1.6 size^1.55 holes, where that is hardest."""
    rng = random.Random(seed)
    solved, cells = latin_square(size, rng), list(product(range(size), repeat=2))
    model = csp.Model()
    square = model.array("square", (size, size), range(size))
    model.add(csp.AllDifferent(line) for line in (*square, *square.T))
    given = rng.sample(cells, len(cells) - round(1.6 * size**1.55))
    model.add(square[row, column] == solved[row][column] for row, column in given)
    return model
