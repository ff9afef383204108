"""The models of `learning.py`, written as a user would write them, with no advice to the search.

`MODELS` maps each instance's name to a function that builds it, so one can be profiled alone:

    csp.solve(MODELS["job-shop-10-a"]())
"""

import math
import random
from functools import partial
from itertools import combinations, pairwise

import networkx as nx
import numpy as np
from learning_puzzles import hashi, hitori, nurikabe, quasigroup

import cspkit as csp

# The sides of Duijvestijn's perfect squared square, which has a side of 112.
SQUARES = [50, 42, 37, 35, 33, 29, 27, 25, 24, 19, 18, 17, 16, 15, 11, 9, 8, 7, 6, 4, 2]


def apart(start, length, other_start, other_length):
    return (start + length <= other_start) | (other_start + other_length <= start)


def perfect_square(by_pairs):
    model = csp.Model()
    x = [model.var(f"x{side}", range(112 - side + 1)) for side in SQUARES]
    y = [model.var(f"y{side}", range(112 - side + 1)) for side in SQUARES]
    if by_pairs:
        for (i, one), (j, other) in combinations(enumerate(SQUARES), 2):
            model.add(apart(x[i], one, x[j], other) | apart(y[i], one, y[j], other))
        model.add(csp.Cumulative(starts, SQUARES, SQUARES, 112) for starts in (x, y))
    else:
        model.add(csp.NoOverlap2D(x, y, SQUARES, SQUARES))
    return model


def tour(cities, seed, symmetric=True):
    rng = random.Random(seed)
    places = [(rng.randrange(1000), rng.randrange(1000)) for _ in range(cities)]
    distance = [
        [round(math.dist(a, b) * (1 if symmetric else rng.uniform(1, 1.5))) for b in places]
        for a in places
    ]
    model = csp.Model()
    after = model.array("after", cities, range(cities))
    model.add(csp.Circuit(after))
    model.minimize(sum(csp.element(distance[city], after[city]) for city in range(cities)))
    return model


def roster(nurses, days, seed, matrix, overfull=False):
    """Three shifts a day. An overfull roster needs one shift more than the nurses may work."""
    rng = random.Random(seed)
    most = [rng.randint(days * 4 // 7, days * 5 // 7) for _ in range(nurses)]
    wanted = sum(most) + 1 if overfull else sum(most) * 9 // 10
    need = np.full(days * 3, wanted // (days * 3))
    need[rng.sample(range(days * 3), wanted % (days * 3))] += 1
    model = csp.Model()
    if matrix:
        works = model.array("works", (nurses, days, 3), [0, 1])
    else:
        shift = model.array("shift", (nurses, days), ["off", "early", "late", "night"])
        works = np.stack([shift == each for each in ("early", "late", "night")], axis=2)
    on_duty = works.sum(axis=2)
    model.add(works.sum(axis=0) >= need.reshape(days, 3), name="cover")
    model.add(on_duty <= 1, name="one shift a day")
    model.add(on_duty.sum(axis=1) <= most, name="contracts")
    model.add(~(works[:, :-1, 2] & works[:, 1:, 0]), name="no morning after a night")
    model.add(on_duty[:, day : day + 6].sum(axis=1) <= 5 for day in range(days - 5))
    if not overfull:
        dislike = np.array(rng.choices([0, 1, 2, 5], [2, 3, 3, 2], k=works.size))
        model.minimize(works.ravel() @ dislike)
    return model


def thin_roster(nurses, days):
    """Someone must be on each shift, and the days off that are owed leave too few to do it."""
    model = csp.Model()
    shift = model.array("shift", (nurses, days), range(4))  # 0 is a day off
    model.add(csp.Count(day, kind) >= 1 for day in shift.T for kind in (1, 2, 3))
    model.add(csp.Count(nurse, 0) >= days - (3 * days - 1) // nurses for nurse in shift)
    model.add((shift[:, :-1] == 3).implies(shift[:, 1:] != 1), name="no morning after a night")
    return model


def one_at_a_time(model, starts, lengths, by_pairs=False):
    if by_pairs:
        tasks = zip(starts, lengths, strict=True)
        model.add(apart(*one, *other) for one, other in combinations(tasks, 2))
    else:
        model.add(csp.NoOverlap(starts, lengths))


def shop(size, rng):
    """Each job has a task on each machine, of a length from 1 to 99 as in Taillard's instances."""
    length = [[rng.randint(1, 99) for _ in range(size)] for _ in range(size)]
    model = csp.Model()
    start = model.array("start", (size, size), range(sum(map(sum, length))))
    model.minimize((start + np.array(length)).max())
    return model, start, length


def job_shop(size, seed, by_pairs=False):
    rng = random.Random(seed)
    model, start, length = shop(size, rng)
    for job in range(size):
        for machine, following in pairwise(rng.sample(range(size), size)):
            model.add(start[job, machine] + length[job][machine] <= start[job, following])
    for machine in range(size):
        one_at_a_time(model, start[:, machine], [row[machine] for row in length], by_pairs)
    return model


def open_shop(size, seed):
    model, start, length = shop(size, random.Random(seed))
    for each in range(size):
        one_at_a_time(model, start[each], length[each])
        one_at_a_time(model, start[:, each], [row[each] for row in length])
    return model


def project(tasks, seed, strength=0.3):
    """RCPSP in PSPLIB's ranges. `strength` puts each capacity between the largest demand (0)
    and the peak of the schedule that ignores resources (1).
    """
    rng = random.Random(seed)
    length = [rng.randint(1, 10) for _ in range(tasks)]
    before = [
        rng.sample(range(max(task - 20, 0), task), rng.randint(1, 3)) if task >= 3 else []
        for task in range(tasks)
    ]
    earliest = []
    for task in range(tasks):
        earliest.append(max((earliest[other] + length[other] for other in before[task]), default=0))
    model = csp.Model()
    start = model.array("start", tasks, range(sum(length)))
    for task in range(tasks):
        model.add(start[other] + length[other] <= start[task] for other in before[task])
    for _ in range(4):
        demand = [rng.randint(1, 10) if rng.random() < 0.6 else 0 for _ in range(tasks)]
        use = np.zeros(sum(length), dtype=int)
        for begins, lasts, amount in zip(earliest, length, demand, strict=True):
            use[begins : begins + lasts] += amount
        capacity = max(demand) + round(strength * (use.max() - max(demand)))
        model.add(csp.Cumulative(start, length, demand, capacity))
    model.minimize((start + np.array(length)).max())
    return model


def golfers(groups, size, weeks):
    players = groups * size
    model = csp.Model()
    group = model.array("group", (weeks, players), range(groups))
    model.add(csp.Cardinality(week, dict.fromkeys(range(groups), size)) for week in group)
    model.add((group[:, a] == group[:, b]).sum() <= 1 for a, b in combinations(range(players), 2))
    model.add(group[0] == np.arange(players) // size)
    return model


def bin_packing(items, seed, matrix):
    """Weights from 20 to 100 in bins of 150, as in Falkenauer's instances."""
    rng = random.Random(seed)
    weight = np.array([rng.randint(20, 100) for _ in range(items)])
    bins = math.ceil(weight.sum() / 150) + 3
    model = csp.Model()
    if matrix:
        inside = model.array("inside", (items, bins), [0, 1])
        used = model.array("used", bins, [0, 1])
        model.add(inside.sum(axis=1) == 1, weight @ inside <= 150 * used)
        model.minimize(used.sum())
    else:
        place = model.array("place", items, range(bins))
        model.add(weight @ (place == each) <= 150 for each in range(bins))
        model.minimize(place.max() + 1)
    return model


def knapsack(items, limits, seed):
    """Values follow the weights loosely, and half of the total weight fits."""
    rng = random.Random(seed)
    weight = np.array([[rng.randint(1, 1000) for _ in range(items)] for _ in range(limits)])
    value = weight.sum(axis=0) // limits + [rng.randint(1, 500) for _ in range(items)]
    model = csp.Model()
    take = model.array("take", items, [0, 1])
    model.add(weight @ take <= weight.sum(axis=1) // 2)
    model.maximize(value @ take)
    return model


def colouring(nodes, density, seed):
    graph = nx.gnp_random_graph(nodes, density, seed)
    model = csp.Model()
    colour = model.array("colour", nodes, range(max(degree for _, degree in graph.degree) + 1))
    model.add(colour[one] != colour[other] for one, other in graph.edges)
    model.minimize(colour.max() + 1)
    return model


def models(shift=0):
    """Each name with its builder. Another `shift` gives other instances of the same kinds."""
    a, b = 2 * shift + 1, 2 * shift + 2
    return {
        "hitori-8": partial(hitori, 8, a),
        "hitori-12": partial(hitori, 12, a),
        "hitori-20": partial(hitori, 20, a),
        "nurikabe-10-a": partial(nurikabe, 10, a),
        "nurikabe-10-b": partial(nurikabe, 10, b),
        "hashi-25-a": partial(hashi, 25, a),
        "hashi-25-b": partial(hashi, 25, b),
        "quasigroup-35": partial(quasigroup, 35, a),
        "square-21-pairs": partial(perfect_square, by_pairs=True),
        "square-21-boxes": partial(perfect_square, by_pairs=False),
        "tour-25-a": partial(tour, 25, a),
        "tour-25-b": partial(tour, 25, b),
        "tour-50": partial(tour, 50, a),
        "tour-35-asymmetric": partial(tour, 35, b, symmetric=False),
        "roster-overfull-matrix": partial(roster, 12, 14, a, matrix=True, overfull=True),
        "roster-overfull-shifts": partial(roster, 12, 14, b, matrix=False, overfull=True),
        "roster-overfull-thin": partial(thin_roster, 5, 28),
        "roster-best-matrix": partial(roster, 12, 14, b, matrix=True),
        "roster-best-shifts": partial(roster, 12, 14, a, matrix=False),
        "job-shop-10-a": partial(job_shop, 10, a),
        "job-shop-10-b": partial(job_shop, 10, b),
        "job-shop-10-pairs": partial(job_shop, 10, a, by_pairs=True),
        "job-shop-12-a": partial(job_shop, 12, a),
        "job-shop-12-b": partial(job_shop, 12, b),
        "open-shop-7": partial(open_shop, 7, a),
        "open-shop-10": partial(open_shop, 10, b),
        "rcpsp-60-a": partial(project, 60, a),
        "rcpsp-60-b": partial(project, 60, b),
        "golfers-5-3-6": partial(golfers, 5, 3, 6),
        "golfers-8-4-5": partial(golfers, 8, 4, 5),
        "bins-40-matrix": partial(bin_packing, 40, a, matrix=True),
        "bins-30-places": partial(bin_packing, 30, b, matrix=False),
        "knapsack-100": partial(knapsack, 100, 1, a),
        "knapsack-30-by-5": partial(knapsack, 30, 5, b),
        "colouring-50": partial(colouring, 50, 0.5, a),
        "colouring-80": partial(colouring, 80, 0.2, b),
    }


MODELS = models()
