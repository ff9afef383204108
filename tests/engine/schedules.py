"""Seeded models of tasks and boxes that are tight enough for every rule to have work."""

import random
from itertools import combinations

import cspkit as csp


class Maker:
    """Times are multiples of `unit`, give or take, so domains are one word, several, or a range."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.model, self.made = csp.Model(), []
        self.unit, self.origin = rng.choice([1, 1, 1, 9, 25]), rng.choice([0, 0, -7])
        self.varied = rng.choice([0, 0, 0.3])

    def var(self, values):
        self.made.append(self.model.var(f"v{len(self.made)}", values))
        return self.made[-1]

    def starts(self, count, horizon):
        rng, found = self.rng, []
        for _ in range(count):
            low, high = rng.choice([0, 0, 1, horizon // 3]), horizon - rng.choice([0, 1, 2, 3])
            steps = range(self.origin + low, self.origin + max(high, low) + 1)
            if found and rng.random() < 0.03:
                found.append(rng.choice(found))
            elif self.unit == 9 and rng.random() < 0.5:
                found.append(self.var([9 * step + rng.choice([0, 0, 1]) for step in steps]))
            else:
                found.append(self.var(range(self.unit * steps[0], self.unit * steps[-1] + 1)))
        return found

    def sizes(self, count, most, unit=1):
        """The sizes, and the least that each can be, in units."""
        rng = self.rng
        least = [rng.randint(rng.random() < 0.9, most) for _ in range(count)]
        sizes = [
            self.var([unit * n, unit * (n + 1), unit * (n + 2)])
            if rng.random() < self.varied
            else unit * n
            for n in least
        ]
        return sizes, least

    def finish(self, starts, lengths):
        rng = self.rng
        for _ in range(rng.randint(0, 2)):
            one, other = rng.sample(range(len(starts)), 2)
            self.model.add(starts[one] + lengths[one] <= starts[other] + self.unit)
        sizes = [x for x in self.made if len(x.values) == 3]
        ends = csp.Maximum([a + b for a, b in zip(starts, lengths, strict=True)])
        if self.unit == 1 and rng.random() < 0.5:
            ends = sum(rng.choice([-1, 1, 2]) * x for x in starts)
        self.model.minimize(ends - sum(sizes[:3]))
        return self.model, [x for x in self.made if len(x.values) < 30][:2]


def resource(seed, most=6):
    maker = Maker(seed)
    rng = maker.rng
    count, capacity = rng.randint(3, most), rng.randint(3, 6)
    (lengths, long), (demands, tall) = maker.sizes(count, 4, maker.unit), maker.sizes(count, 3)
    area = sum(a * b for a, b in zip(long, tall, strict=True))
    starts = maker.starts(count, area // capacity + rng.randint(0, 3))
    if rng.random() < maker.varied:
        capacity = maker.var(range(capacity - 2, capacity + 2))
        maker.model.add(capacity * maker.unit + starts[0] <= starts[1] + 6 * maker.unit)
    maker.model.add(csp.Cumulative(starts, lengths, demands, capacity))
    return maker.finish(starts, lengths)


def crowd(seed, most=6):
    """Short tasks in a window that is to be chosen, of which few have a compulsory part."""
    maker = Maker(seed)
    rng, unit = maker.rng, maker.unit
    count, capacity = most + 2, rng.randint(2, 4)
    (lengths, long), (demands, tall) = (
        maker.sizes(count, 2, unit),
        maker.sizes(count, capacity // 2),
    )
    horizon = sum(a * b for a, b in zip(long, tall, strict=True)) // capacity
    starts = maker.starts(count, horizon + 4)
    release, deadline = (maker.var(range(maker.origin, maker.origin + horizon + 8)) for _ in "ab")
    maker.model.add(start >= unit * release for start in starts)
    maker.model.add(a + b <= unit * deadline for a, b in zip(starts, lengths, strict=True))
    maker.model.add(csp.Cumulative(starts, lengths, demands, capacity))
    maker.model.minimize(deadline - release)
    return maker.model, [release, deadline]


def machine(seed, most=6):
    """Declared as one constraint, or by pairs with a time to set up between."""
    maker = Maker(seed)
    count = maker.rng.randint(3, most)
    lengths, long = maker.sizes(count, 4, maker.unit)
    starts = maker.starts(count, sum(long) + maker.rng.randint(-1, 3))
    if maker.rng.random() < 0.3:
        for (a, a_lasts), (b, b_lasts) in combinations(zip(starts, lengths, strict=True), 2):
            set_up = maker.rng.choice([0, 0, 1])
            maker.model.add((a + (a_lasts + set_up) <= b) | (a > b + (b_lasts - 1)))
    else:
        maker.model.add(csp.NoOverlap(starts, lengths))
    return maker.finish(starts, lengths)


def pieces(rng, count, width, height):
    """The sizes of the boxes that a rectangle falls into, if the largest is cut again and again."""
    boxes = [(width, height)]
    while len(boxes) < count:
        boxes.sort(key=lambda box: box[0] * box[1])
        w, h = boxes.pop()
        cut = rng.randint(1, max(w, h) - 1)
        boxes += [(cut, h), (w - cut, h)] if w >= h else [(w, cut), (w, h - cut)]
    return rng.sample(boxes, count)


def jigsaw(seed, most=6):
    """Boxes that fill their frame, or tasks that fill their resource. One may be turned round."""
    maker = Maker(seed)
    rng, model, unit = maker.rng, maker.model, min(maker.unit, 14)
    width, height = rng.randint(4, 7), rng.randint(3, 5)
    boxes = pieces(rng, rng.randint(4, most), width, height)
    if rng.random() < 0.3 and boxes[0][0] <= height and boxes[0][1] <= width:
        boxes[0] = boxes[0][::-1]
    widths, heights = [unit * w for w, _ in boxes], [h for _, h in boxes]
    step = rng.choice([1, unit])
    xs = [maker.var(range(maker.origin, maker.origin + unit * width - w + 1, step)) for w in widths]
    if rng.random() < 0.5:
        model.add(csp.Cumulative(xs, widths, heights, height))
    else:
        ys = [maker.var(range(height - h + 1)) for h in heights]
        model.add(csp.NoOverlap2D(xs, ys, widths, heights))
    model.minimize(sum(rng.choice([-1, 1, 2]) * x for x in xs[:3]))
    return model, xs[:2]


def packing(seed, most=5):
    maker = Maker(seed)
    count, side = maker.rng.randint(2, most), maker.rng.randint(2, 4)
    (widths, wide), (heights, tall) = (maker.sizes(count, 3, maker.unit) for _ in "xy")
    area = sum(a * b for a, b in zip(wide, tall, strict=True))
    xs, ys = maker.starts(count, area // side + 1), maker.starts(count, side)
    maker.model.add(csp.NoOverlap2D(xs, ys, widths, heights))
    return maker.finish(xs, widths)
