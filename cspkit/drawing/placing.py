"""Where to draw a graph's nodes, so that neighbours are near, no two overlap, and no edge runs
under one."""

import math
from collections.abc import Collection, Iterator

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]  # a row of x and y, or of width and height, for each node
Edges = Collection[tuple[int, int]]

CLEARANCE = 9  # between an edge and a box that it passes


def is_dense(count: int, edges: Edges) -> bool:
    return count > 2 and len(edges) > 0.7 * math.comb(count, 2)


def arrange(count: int, edges: Edges) -> Points:
    """A drawing with edges of about unit length. A dense graph has no shape, and makes a ring."""
    if is_dense(count, edges):
        angles = 2 * np.pi * (np.arange(count) - 0.5) / count
        return np.column_stack([np.sin(angles), -np.cos(angles)])
    return _by_distance(count, edges)


def _by_distance(count: int, edges: Edges) -> Points:
    """Stress majorisation (Gansner, Koren and North, 2004): the distance between two points is
    made to follow the number of edges between them. networkx's own needs SciPy."""
    import networkx as nx

    graph = nx.empty_graph(count)
    graph.add_edges_from(sorted(edges))
    wanted = nx.floyd_warshall_numpy(graph)
    connected = np.isfinite(wanted)
    wanted[~connected] = max(1.2, 0.7 * wanted[connected].max())
    weights = np.where(connected, 1.0, 0.4) / np.maximum(wanted, 1) ** 2 * (1 - np.eye(count))
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    random, attempts = np.random.default_rng(0), []
    for _ in range(8 if count <= 64 else 1):
        points = random.normal(size=(count, 2))
        for _ in range(100):
            apart = np.linalg.norm(points[:, None] - points, axis=2)
            pull = weights * wanted / np.maximum(apart, 1e-9)
            points = inverse @ (np.diag(pull.sum(axis=1)) - pull) @ points
        attempts.append(((weights * (apart - wanted) ** 2).sum().round(3), points))
    points = min(attempts, key=lambda attempt: attempt[0])[1]
    points = points @ np.linalg.svd(points, full_matrices=False)[2].T  # the long way across
    # As people list things: the first on the left, and the earlier above the later.
    flipped = [points[0, 0] > 0, np.arange(count) @ points[:, 1] < 0]
    return np.asarray(points * np.where(flipped, -1, 1))


def spread(points: Points, sizes: Points, gap: float) -> Points:
    """Scale the drawing to suit boxes of these sizes."""
    nearest = np.sort(np.linalg.norm(points[:, None] - points, axis=2), axis=1)[:, 1]
    pitch = sizes.mean(axis=0) + 1.4 * gap
    points = points / max(float(np.median(nearest)), 0.25) * np.maximum(pitch, 0.75 * pitch[0])
    return _pushed_apart(points, sizes, gap)


def fill(points: Points, sizes: Points, gap: float, aspect: float) -> Points:
    """Stretch the drawing over a rectangle of this shape, with little room to spare."""
    height = math.sqrt(1.25 * (sizes + gap).prod(axis=1).sum() / aspect)
    extent = np.maximum(np.ptp(points, axis=0), 1e-9)
    ranks = points.argsort(axis=0).argsort(axis=0) / len(points)  # these even out the crowding
    return _pushed_apart((points / extent + ranks) / 2 * (aspect * height, height), sizes, gap)


def _pushed_apart(points: Points, sizes: Points, gap: float) -> Points:
    room = (sizes[:, None] + sizes) / 2 + 0.7 * gap
    for _ in range(100):
        touching = np.triu((room - np.abs(points[:, None] - points)).min(axis=2) > 1, k=1)
        if not touching.any():
            break
        for a, b in np.argwhere(touching):
            offset = points[b] - points[a]
            overlap = np.maximum(room[a, b] - np.abs(offset), 0)
            axis = overlap.argmin()
            push = math.copysign(overlap[axis] / 2, offset[axis])
            points[a, axis] -= push
            points[b, axis] += push
    return np.asarray(points)


def untangle(points: Points, sizes: Points, edges: Edges, gap: float) -> Points:
    """Move one box at a time, within the drawing's bounds, to where fewer edges run under boxes
    or cross. A box that has no part in either stays."""
    points, ends = points.copy(), np.array(sorted(edges))
    low, high, reach = points.min(axis=0), points.max(axis=0), sizes / 2 + CLEARANCE
    random = np.random.default_rng(0)
    for stride in (1.0, 0.5, 1.5, 0.3, 1.0, 0.5, 0.25, 0.5):
        for node in range(len(points)):
            own, others = (ends == node).any(axis=1), np.arange(len(points)) != node
            neighbours, far = ends[own].sum(axis=1) - node, points[ends[~own]]
            offsets = random.normal(size=(40, 2)) * stride * (sizes[node] + gap)
            tries = np.vstack([points[node], np.clip(points[node] + offsets, low, high)])
            starts, stops = tries[:, None, None], points[neighbours][:, None]
            under = _meets(starts, stops, points, reach) & others
            under[:, np.arange(len(neighbours)), neighbours] = False
            covered = _meets(far[:, 0], far[:, 1], tries[:, None], reach[node])
            crossed = _crosses(starts, stops, far[:, 0], far[:, 1])
            faults = 3 * (under.sum(axis=(1, 2)) + covered.sum(axis=1)) + crossed.sum(axis=(1, 2))
            room = (sizes[node] + sizes[others]) / 2 + 0.6 * gap
            touching = (np.abs(tries[:, None] - points[others]) < room).all(axis=2).sum(axis=1)
            length = np.linalg.norm(starts - stops, axis=3).sum(axis=(1, 2)) / (12 * gap)
            if faults[0] or touching[0]:
                points[node] = tries[(faults + 100 * touching + length).argmin()]
    return points


def detours(points: Points, sizes: Points, edges: Edges) -> Iterator[tuple[int, int, Points]]:
    """For each edge that would run under a box, the bends of the shortest way round."""
    import networkx as nx

    signs = np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])
    corners = (points[:, None] + signs * (sizes[:, None] / 2 + CLEARANCE)).reshape(-1, 2)
    places, count = np.vstack([points, corners]), len(points)
    boxes = zip(points, sizes / 2 + CLEARANCE / 3, strict=True)
    blocked = np.dstack([_meets(places[:, None], places, *box) for box in boxes])
    blocked[range(count), :, range(count)] = blocked[:, range(count), range(count)] = False
    sight = nx.from_numpy_array(
        np.linalg.norm(places[:, None] - places, axis=2) * ~blocked.any(axis=2),
        create_using=nx.DiGraph,
    )
    # A way may end at a box, and start from its own, but not pass through one.
    exits = {a: list(sight.out_edges(a, data=True)) for a in range(count)}
    sight.remove_edges_from([edge for out in exits.values() for edge in out])
    uses = np.zeros(len(places))
    for a in range(count):
        if ends := [b for start, b in sorted(edges) if start == a and blocked[a, b].any()]:
            sight.add_edges_from(exits[a])
            ways = nx.single_source_dijkstra_path(sight, a)
            sight.remove_edges_from(exits[a])
            for b in filter(ways.__contains__, ends):
                bends = np.array(ways[b][1:-1])
                lane = 4 * (uses[bends, None] % 4)  # edges round one corner keep apart
                uses[bends] += 1
                yield a, b, places[bends] + lane * signs[(bends - count) % 4]


def _turn(a: Points, b: Points) -> Points:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def _meets(start: Points, stop: Points, centre: Points, reach: Points) -> NDArray[np.bool_]:
    """Does a segment meet a box? It does unless an axis, or its own normal, separates them."""
    half, offset = (stop - start) / 2, (start + stop) / 2 - centre
    near = (np.abs(offset) < reach + np.abs(half)).all(axis=-1)
    return np.asarray(
        near & (np.abs(_turn(half, offset)) < (reach * np.abs(half[..., ::-1])).sum(-1))
    )


def _crosses(a: Points, b: Points, c: Points, d: Points) -> NDArray[np.bool_]:
    """Do the segments ab and cd cross, other than at an end?"""
    astride = _turn(b - a, c - a) * _turn(b - a, d - a) < -1
    return np.asarray(astride & (_turn(d - c, a - c) * _turn(d - c, b - c) < -1))
