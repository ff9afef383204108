import random
from itertools import product

import cspkit as csp
from cspkit.formats.xcsp3.functions import FUNCTIONS, call
from cspkit.model.bounds import bounds, may_be_undefined
from cspkit.model.evaluate import as_function
from cspkit.model.expressions import UNDEFINED, Constant

ARITHMETIC = ["neg", "abs", "sqr", "add", "sub", "mul", "div", "mod", "dist", "min", "max", "lt"]


def test_bounds_hold_every_value():
    model, chance = csp.Model(), random.Random(0)
    x, y = model.var("x", range(-2, 4)), model.var("y", range(4))

    def term(depth):
        if not depth:
            return chance.choice([x, y, y, y**y, Constant(chance.choice([-3, 0, 1, 2, 2**61]))])
        name = chance.choice(ARITHMETIC)
        return call(name, [term(chance.randrange(depth)) for _ in range(FUNCTIONS[name][0] or 2)])

    for _ in range(500):
        each = term(3)
        (low, high), function = bounds(each), as_function(each, [x, y])
        for value in (function(*pair) for pair in product(x.values, y.values)):
            assert may_be_undefined(each) if value is UNDEFINED else low <= value <= high, each
