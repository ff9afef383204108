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

    def faults(node: int, tries: Points) -> tuple[Points, Points]:
        """For each place to try, the node's faults there, and its edges' length."""
        own, others = (ends == node).any(axis=1), np.arange(len(points)) != node
        neighbours, far = ends[own].sum(axis=1) - node, points[ends[~own]]
        starts, stops = tries[:, None, None], points[neighbours][:, None]
        under = _meets(starts, stops, points, reach) & others
        under[:, np.arange(len(neighbours)), neighbours] = False
        covered = _meets(far[:, 0], far[:, 1], tries[:, None], reach[node])
        crossed = _crosses(starts, stops, far[:, 0], far[:, 1])
        room = (sizes[node] + sizes[others]) / 2 + 0.6 * gap
        close = np.abs(tries[:, None] - points[others]) < room
        touching = (close[..., 0] & close[..., 1]).sum(axis=1)
        count = 3 * (under.sum(axis=(1, 2)) + covered.sum(axis=1)) + crossed.sum(axis=(1, 2))
        length = np.linalg.norm(starts - stops, axis=3).sum(axis=(1, 2)) / (12 * gap)
        return np.asarray(count + 100 * touching), length

    for stride in (1.0, 0.5, 1.5, 0.3, 1.0, 0.5, 0.25, 0.5):
        for node in range(len(points)):
            offsets = random.normal(size=(40, 2)) * stride * (sizes[node] + gap)
            if faults(node, points[node, None])[0].any():
                tries = np.vstack([points[node], np.clip(points[node] + offsets, low, high)])
                points[node] = tries[np.add(*faults(node, tries)).argmin()]
    return points


def detours(points: Points, sizes: Points, edges: Edges) -> Iterator[tuple[int, int, Points]]:
    """For each edge that would run under a box, the bends of the shortest way round."""
    signs = np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])
    corners = (points[:, None] + signs * (sizes[:, None] / 2 + CLEARANCE)).reshape(-1, 2)
    places, count = np.vstack([points, corners]), len(points)
    reach, edge_ends = sizes / 2 + CLEARANCE / 3, np.array(sorted(edges))
    under = _meets(points[edge_ends[:, :1]], points[edge_ends[:, 1:]], points, reach)
    np.put_along_axis(under, edge_ends, False, axis=1)
    if not (blocked := edge_ends[under.any(axis=1)].tolist()):
        return
    one, other = np.triu_indices(len(places), k=1)
    for box in range(count):  # keep the pairs that no box comes between
        meets = _meets(places[one], places[other], points[box], reach[box])
        clear = ~meets | (one == box) | (other == box)
        one, other = one[clear], other[clear]
    length = np.full((len(places), len(places)), np.inf)
    length[one, other] = length[other, one] = np.linalg.norm(places[one] - places[other], axis=1)
    # Floyd and Warshall's method, by way of corners only: no way may pass through a box.
    onward = np.tile(np.arange(len(places)), (len(places), 1))
    for corner in range(count, len(places)):
        round_it = length[:, corner, None] + length[corner]
        np.copyto(onward, onward[:, corner, None], where=round_it < length - 1e-6)
        np.minimum(length, round_it, out=length)
    uses = np.zeros(len(places))
    for a, b in blocked:
        way = [a]
        while onward[way[-1], b] != b:
            way.append(onward[way[-1], b])
        if (bends := np.array(way[1:])).size:
            lane = 4 * (uses[bends, None] % 4)  # edges round one corner keep apart
            uses[bends] += 1
            yield a, b, places[bends] + lane * signs[(bends - count) % 4]


# These two take x and y apart: NumPy is many times slower along an axis of two.


def _meets(start: Points, stop: Points, centre: Points, reach: Points) -> NDArray[np.bool_]:
    """Does a segment meet a box? It does unless an axis, or its own normal, separates them."""
    half, middle, wide, high = (stop - start) / 2, (start + stop) / 2, reach[..., 0], reach[..., 1]
    dx, dy = half[..., 0], half[..., 1]
    x, y = middle[..., 0] - centre[..., 0], middle[..., 1] - centre[..., 1]
    near = (abs(x) < wide + abs(dx)) & (abs(y) < high + abs(dy))
    return np.asarray(near & (abs(dx * y - dy * x) < wide * abs(dy) + high * abs(dx)))


def _crosses(a: Points, b: Points, c: Points, d: Points) -> NDArray[np.bool_]:
    """Do the segments ab and cd cross, other than at an end?"""

    def side(start: Points, stop: Points, point: Points) -> Points:
        x, y = start[..., 0], start[..., 1]
        return (stop[..., 0] - x) * (point[..., 1] - y) - (stop[..., 1] - y) * (point[..., 0] - x)

    return np.asarray((side(a, b, c) * side(a, b, d) < -1) & (side(c, d, a) * side(c, d, b) < -1))
