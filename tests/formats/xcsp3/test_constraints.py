"""Each form of each XCSP3 constraint, against its meaning written out in plain Python."""

import math
import re
from itertools import groupby, pairwise, product

import pytest

import cspkit as csp
from cspkit.formats.xcsp3.reader import read

LOW, SIGNED, HIGH = range(4), range(-3, 3), range(1, 5)


def div(a, b):
    return int(a / b)


def mod(a, b):
    return int(math.fmod(a, b))


def distinct(*values):
    return len(set(values)) == len(values)


def tour(*after):
    """The length of the one circuit, or 0."""
    moved = [node for node in range(len(after)) if after[node] != node]
    if sorted(after) != list(range(len(after))) or not moved:
        return 0
    visited = [moved[0]]
    while after[visited[-1]] != moved[0]:
        visited.append(after[visited[-1]])
    return len(moved) if len(visited) == len(moved) else 0


def apart(a, a_lasts, b, b_lasts):
    return a + a_lasts <= b or b + b_lasts <= a


def peak(*tasks):
    return max(sum(h for start, n, h in tasks if start <= t < start + n) for t in range(9))


def load(bins, number):
    return sum(size for size, bin in zip((1, 2, 2, 3), bins, strict=True) if bin == number)


def first_seen(values, among):
    return [value for value in dict.fromkeys(values) if value in among]


def tag(name, attributes="", /, **children):
    """`tag("sum", list="x[]")`. A child's value may be a list of them, or (attributes, text)."""
    inside = ""
    for child, contents in children.items():
        for content in contents if isinstance(contents, list) else [contents]:
            extra, text = content if isinstance(content, tuple) else ("", content)
            inside += f"<{child.strip('_')} {extra}> {text} </{child.strip('_')}>"
    return f"<{name} {attributes}>{inside}</{name}>"


FROM_1 = 'startIndex="1"'
LESS = "<intension> lt(%0,%1) </intension>"

# In the XML, A to D stand for x[0] to x[3].
# fmt: off
EXPRESSIONS = {
    "eq(div(A,B),C)": lambda a, b, c, d: b and div(a, b) == c,
    "eq(mod(A,B),C)": lambda a, b, c, d: b and mod(a, b) == c,
    "eq(div(A,2),mod(B,-2))": lambda a, b, c, d: div(a, 2) == mod(b, -2),
    "eq(div(sub(abs(A),abs(B)),2),C)": lambda a, b, c, d: div(abs(a) - abs(b), 2) == c,
    "eq(mod(add(abs(A),-2),3),C)": lambda a, b, c, d: mod(abs(a) - 2, 3) == c,
    "eq(add(A,B,1),mul(C,D,2))": lambda a, b, c, d: a + b + 1 == c * d * 2,
    "gt(sqr(A),pow(neg(B),3))": lambda a, b, c, d: a * a > (-b) ** 3,
    "ge(dist(A,B),max(C,min(D,1),0))": lambda a, b, c, d: abs(a - b) >= max(c, min(d, 1), 0),
    "eq(A,B,C)": lambda a, b, c, d: a == b == c,
    "ne(A,B,C)": lambda a, b, c, d: distinct(a, b, c),
    "and(in(A,set(-1,2)),notin(B,set(0,C)))": lambda a, b, c, d: a in (-1, 2) and b not in (0, c),
    "or(in(A,set()),le(B,C))": lambda a, b, c, d: b <= c,
    "xor(lt(A,0),lt(B,0),lt(C,0))": lambda a, b, c, d: (a < 0) ^ (b < 0) ^ (c < 0),
    "iff(lt(A,0),lt(B,0),lt(C,0))": lambda a, b, c, d: (a < 0) == (b < 0) == (c < 0),
    "imp(eq(A,1),not(eq(B,C)))": lambda a, b, c, d: a != 1 or b != c,
    "eq(if(lt(A,B),C,div(A,2)),D)": lambda a, b, c, d: (c if a < b else div(a, 2)) == d,
    "eq(if(ne(A,0),div(B,A),2),C)": lambda a, b, c, d: (div(b, a) if a else 2) == c,
    "notin(div(A,B),set(1))": lambda a, b, c, d: b and div(a, b) != 1,
    "or(mod(abs(A),2),mul(lt(B,0),sub(1,lt(C,0))))": lambda a, b, c, d: a % 2 or b < 0 <= c,
    "imp(A,not(B))": lambda a, b, c, d: not a or not b,
    "if(lt(A,0),eq(B,1),0)": lambda a, b, c, d: a < 0 and b == 1,
    "eq(add(lt(A,0),eq(B,C)),D)": lambda a, b, c, d: (a < 0) + (b == c) == d,
}

CASES = [
    *((f"<intension> {text} </intension>", SIGNED, test) for text, test in EXPRESSIONS.items()),
    (tag("intension", function="lt( A , B )"), LOW, lambda a, b, c, d: a < b),
    (tag("extension", list="A B C", supports="(0,*,1) (2, 3, *)(9,9,9)"), LOW,
     lambda a, b, c, d: (a, c) == (0, 1) or (a, b) == (2, 3)),
    (tag("extension", list="x[0..1]", conflicts="(0,*)(1,2)"), LOW,
     lambda a, b, c, d: a != 0 and (a, b) != (1, 2)),
    (tag("extension", list="A", supports="-3 0..1"), SIGNED, lambda a, b, c, d: a in (-3, 0, 1)),
    (tag("extension", list="A", conflicts="1..2"), LOW, lambda a, b, c, d: a in (0, 3)),
    (tag("extension", list="A B", supports=""), LOW, lambda *x: False),
    (tag("extension", list="A B", conflicts=""), LOW, lambda *x: True),
    (tag("extension", list="A B", supports=('id="t"', "(0,1)(1,2)"))
     + tag("extension", list="B C", supports=('as="t"', "")), LOW, lambda *x: x[:3] == (0, 1, 2)),
    (tag("regular", list="x[]", transitions="(p,0,p)(p,1,p)(p,1,q)(q,2,r)", start="p", final="q r"),
     LOW, lambda *x: max(x[:3]) < 2 and (x[3] == 1 or x[2:] == (1, 2))),
    (tag("mdd", list="A B", transitions="(r,0,m)(r,1,n)(m,2,t)(n,0,t)(n,3,t)"), LOW,
     lambda *x: x[:2] in [(0, 2), (1, 0), (1, 3)]),
    ("<allDifferent> A add(B,1) sub(C,D) </allDifferent>", LOW,
     lambda a, b, c, d: distinct(a, b + 1, c - d)),
    (tag("allDifferent", list="x[]", except_="0 2"), LOW,
     lambda *x: x.count(1) < 2 and x.count(3) < 2),
    (tag("allDifferent", list=["A B", "C D"]), LOW, lambda *x: x[:2] != x[2:]),
    (tag("allDifferent", list=["A B", "C D"], except_="(0,1)"), LOW,
     lambda *x: x[:2] != x[2:] or x[:2] == (0, 1)),
    (tag("allDifferent", matrix="(A,B)(C,D)"), LOW,
     lambda a, b, c, d: a != b and c != d and a != c and b != d),
    ("<allEqual> x[1..3] </allEqual>", LOW, lambda a, b, c, d: b == c == d),
    (tag("allEqual", list="x[]", except_="0"), LOW, lambda *x: len(set(x) - {0}) < 2),
    (tag("ordered", list="x[]", operator="ge"), LOW, lambda a, b, c, d: a >= b >= c >= d),
    (tag("ordered", list="A B C", operator="lt"), LOW, lambda a, b, c, d: a < b < c),
    (tag("ordered", list="A B C", lengths="2 -1", operator="gt"), LOW,
     lambda a, b, c, d: a + 2 > b and b - 1 > c),
    (tag("lex", list=["A B", "C D"], operator="gt"), LOW, lambda *x: x[:2] > x[2:]),
    (tag("lex", matrix="(A,B)(C,D)", operator="le"), LOW,
     lambda a, b, c, d: (a, b) <= (c, d) and (a, c) <= (b, d)),
    ("<precedence> x[] </precedence>", LOW,
     lambda *x: first_seen(x, LOW) == list(range(len(set(x))))),
    (tag("precedence", list="x[]", values="2 0"), LOW,
     lambda *x: first_seen(x, (2, 0)) in ([], [2], [2, 0])),
    (tag("precedence", list="x[]", values=('covered="true"', "2 0")), LOW,
     lambda *x: first_seen(x, (2, 0)) == [2, 0]),
    (tag("stretch", list="x[]", values="0 1 2", widths="1..2 2..3 1..1"), range(3),
     lambda *x: all(len(list(run)) in [(1, 2), (2, 3), (1,)][v] for v, run in groupby(x))),
    (tag("sum", list="x[0..2]", coeffs="2x2 -1", condition="(gt,D)"), SIGNED,
     lambda a, b, c, d: 2 * a + 2 * b - c > d),
    (tag("sum", list="A B", coeffs="C D", condition="(in,2..4)"), LOW,
     lambda a, b, c, d: 2 <= a * c + b * d <= 4),
    (tag("sum", list="x[]", condition="(notin,{2,5})"), LOW, lambda *x: sum(x) not in (2, 5)),
    (tag("count", list="A B C", values="1 3", condition="(eq,D)"), LOW,
     lambda *x: x[:3].count(1) + x[:3].count(3) == x[3]),
    (tag("count", list="A B", values="C D", condition="(ne,1)"), LOW,
     lambda a, b, c, d: (a in (c, d)) == (b in (c, d))),
    (tag("nValues", list="A B C", condition="(eq,D)"), LOW, lambda *x: len(set(x[:3])) == x[3]),
    (tag("nValues", list="x[]", except_="0", condition="(eq,2)"), LOW,
     lambda *x: len(set(x) - {0}) == 2),
    (tag("cardinality", list="x[]", values="0 2", occurs="1..2 1"), LOW,
     lambda *x: x.count(0) in (1, 2) and x.count(2) == 1),
    (tag("cardinality", list="A B C", values=('closed="true"', "0 2"), occurs="D 0..2"), LOW,
     lambda *x: set(x[:3]) <= {0, 2} and x[:3].count(0) == x[3] and x[:3].count(2) < 3),
    (tag("cardinality", list="A B", values="C D", occurs="1 0..1"), LOW,
     lambda a, b, c, d: [a, b].count(c) == 1 and [a, b].count(d) < 2),
    (tag("minimum", list="A B C", condition="(eq,D)"), LOW, lambda *x: min(x[:3]) == x[3]),
    (tag("maximum", list=(FROM_1, "A B C"), index=('rank="last"', "D")), LOW,
     lambda *x: x[3] == 3 - x[2::-1].index(max(x[:3]))),
    (tag("minimumArg", 'rank="first"', list="A B C", condition="(eq,D)"), LOW,
     lambda *x: x[3] == x.index(min(x[:3]))),
    (tag("maximumArg", list="A B C", condition="(eq,D)"), LOW,
     lambda *x: x[3] < 3 and x[x[3]] == max(x[:3])),
    (tag("element", list="A B", index="C", value="D"), SIGNED,
     lambda a, b, c, d: c in (0, 1) and (a, b)[c] == d),
    (tag("element", list=(FROM_1, "3 0 2"), index="A", condition="(lt,B)"), LOW,
     lambda a, b, c, d: a > 0 and (3, 0, 2)[a - 1] < b),
    (tag("element", list="A B", index="C", condition="(notin,1..2)"), LOW,
     lambda a, b, c, d: c < 2 and (a, b)[c] in (0, 3)),
    (tag("element", list="A B C", index=('rank="first"', "D"), value="2"), LOW,
     lambda *x: 2 in x[:3] and x.index(2) == x[3]),
    (tag("element", list="A B C", value="D"), LOW, lambda *x: x[3] in x[:3]),
    (tag("element", matrix=('startRowIndex="1"', "(1,2,3)(0,3,1)"), index="A B", value="C"), LOW,
     lambda a, b, c, d: a in (1, 2) and b < 3 and [(1, 2, 3), (0, 3, 1)][a - 1][b] == c),
    ("<channel> x[] </channel>", LOW, lambda *x: all(x[x[i]] == i for i in LOW)),
    (tag("channel", list=(FROM_1, "x[]")), HIGH, lambda *x: all(x[x[i] - 1] == i + 1 for i in LOW)),
    (tag("channel", list=[(FROM_1, "A B"), "C D"]), LOW,
     lambda *x: x in [(0, 1, 1, 2), (1, 0, 2, 1)]),
    (tag("channel", list=["A", "B C D"]), LOW, lambda *x: x[0] < 3 and x[1 + x[0]] == 0),
    (tag("channel", list="A B C", value="D"), range(2),
     lambda *x: x in [(1, 0, 0, 0), (0, 1, 0, 1)]),
    (tag("element", list="5 6 0 7", index=('rank="first"', "A"), condition="(gt,4)"), LOW,
     lambda a, b, c, d: a == 0),
    (tag("element", list="5 6 0 7", index=('rank="last"', "A"), condition="(gt,4)"), LOW,
     lambda a, b, c, d: a == 3),
    (tag("element", list=(FROM_1, "A B C"), index=('rank="last"', "D"), condition="(in,1..2)"), LOW,
     lambda *x: [n + 1 for n in range(3) if x[n] in (1, 2)][-1:] == [x[3]]),
    (tag("minimum", list=(FROM_1, "A B C"), index=('rank="first"', "D"), condition="(gt,0)"), LOW,
     lambda *x: min(x[:3]) > 0 and x.index(min(x[:3])) + 1 == x[3]),
    (tag("maximumArg", 'rank="last"', list=(FROM_1, "A B C"), condition="(le,D)"), LOW,
     lambda *x: max(n + 1 for n in range(3) if x[n] == max(x[:3])) <= x[3]),
    (tag("element", 'reifiedBy="D"', list="A B C", value="1"), range(2),
     lambda a, b, c, d: (1 in (a, b, c)) == d),
    ('<group><allEqual reifiedBy="%2"> %0 %1 </allEqual><args> A B C </args></group>', range(2),
     lambda a, b, c, d: (a == b) == c),
    (tag("allEqual", list=["A B", "C D"], except_="(0,1)"), LOW,
     lambda a, b, c, d: (a, b) == (c, d) or (0, 1) in ((a, b), (c, d))),
    (tag("binPacking", list="x[]", sizes="1 2 2 3", conditions="(le,3) (in,2..4)(ne,A)"), LOW,
     lambda *x: load(x, 0) <= 3 and 2 <= load(x, 1) <= 4 and load(x, 2) != x[0]),
    (tag("binPacking", list="x[]", sizes="1 2 2 3", conditions=(FROM_1, "(eq,3)(ge,1)")), LOW,
     lambda *x: load(x, 1) == 3 and load(x, 2) >= 1),
    (tag("flow", list="x[]", balance="1 0 -1", arcs="(1,2)(2,3)(1,3)(3,1)"), LOW,
     lambda a, b, c, d: a + c - d == 1 and a == b),
    (tag("flow", list="A B C", balance="2 -2", arcs="(0,1)(0,1)(1,0)", weights="1 3 1",
         condition="(le,D)"), range(5),
     lambda a, b, c, d: a + b - c == 2 and a + 3 * b + c <= d),
    (tag("circuit", FROM_1, list="x[]", size="3"), HIGH, lambda *x: tour(*(n - 1 for n in x)) == 3),
    ("<circuit> x[] </circuit>", HIGH, lambda *x: False),
    ("<channel> x[] </channel>", HIGH, lambda *x: False),
    ("<circuit> x[] </circuit>", LOW, tour),
    (tag("circuit", list=(FROM_1, "x[]"), size="3"), HIGH,
     lambda *x: tour(*(after - 1 for after in x)) == 3),
    (tag("noOverlap", origins="A B C", lengths="2 0 1"), LOW, lambda a, b, c, d: apart(a, 2, c, 1)),
    (tag("noOverlap", origins="A B", lengths="C D"), LOW,
     lambda a, b, c, d: not c or not d or apart(a, c, b, d)),
    (tag("noOverlap", 'zeroIgnored="false"', origins="A B", lengths="C D"), LOW,
     lambda a, b, c, d: apart(a, c, b, d)),
    (tag("noOverlap", origins="(A,B)(C,D)", lengths="(2,3)(1,2)"), LOW,
     lambda a, b, c, d: apart(a, 2, c, 1) or apart(b, 3, d, 2)),
    (tag("cumulative", origins="A B C", lengths="2 2 1", heights="1 2 1", condition="(lt,D)"), HIGH,
     lambda a, b, c, d: peak((a, 2, 1), (b, 2, 2), (c, 1, 1)) < d),
    (tag("cumulative", origins="A B", lengths="2 1", ends="C D", heights="1x2", condition="(le,1)"),
     LOW, lambda a, b, c, d: apart(a, 2, b, 1) and (c, d) == (a + 2, b + 1)),
    (tag("binPacking", list="x[]", sizes="1 2 2 3", condition="(le,3)"), LOW,
     lambda *x: all(load(x, bin) <= 3 for bin in x)),
    (tag("binPacking", list="x[]", sizes="1 2 2 3", condition="(ge,3)"), LOW,
     lambda *x: all(load(x, bin) >= 3 for bin in x)),
    (tag("binPacking", list="x[]", sizes="1 2 2 3", limits="5 4"), range(3),
     lambda *x: load(x, 0) <= 5 and load(x, 1) <= 4),
    (tag("binPacking", list="A B", sizes="1 2", loads="C D 0 0"), LOW,
     lambda a, b, c, d: max(a, b) < 2 and (c, d) == (3 - a - 2 * b, a + 2 * b)),
    (tag("binPacking", list="A B", sizes="1 2", loads="C D"), LOW,
     lambda a, b, c, d: (c, d) == ((a == 0) + 2 * (b == 0), (a == 1) + 2 * (b == 1))),
    ("<knapsack><list> A B </list><weights> 2 3 </weights><condition> (le,7) </condition>"
     "<profits> 1 2 </profits><condition> (ge,C) </condition></knapsack>", LOW,
     lambda a, b, c, d: 2 * a + 3 * b <= 7 and a + 2 * b >= c),
    (tag("instantiation", list="A x[2..3]", values="1 3x2"), LOW,
     lambda a, b, c, d: (a, c, d) == (1, 3, 3)),
    ("<clause> A not(B) C </clause>", range(2), lambda a, b, c, d: a or not b or c),
    (f"<block><block><group>{LESS}<args>A B</args><args>add(C,1) 3</args></group></block></block>",
     LOW, lambda a, b, c, d: a < b and c < 2),
    (f"<group>{tag('sum', list='%...', condition='(eq,%0)')}<args> 4 x[1..3] </args></group>", LOW,
     lambda *x: sum(x[1:]) == 4),
    ("<group><intension> eq(%0,add(%...)) </intension><args> x[] </args></group>", LOW,
     lambda *x: x[0] == sum(x[1:])),
    (f"<slide><list> x[] </list>{LESS}</slide>", range(5),
     lambda *x: all(a < b for a, b in pairwise(x))),
    (f'<slide><list offset="2"> x[] </list>{LESS}</slide>', LOW,
     lambda a, b, c, d: a < b and c < d),
    ('<slide circular="true"><list> x[] </list><intension> ne(%0,%1) </intension></slide>', LOW,
     lambda a, b, c, d: a != b != c != d != a),
    ('<slide><list collect="2"> A B C </list><list> C D </list>'
     "<intension> eq(add(%0,%1),%2) </intension></slide>", LOW,
     lambda a, b, c, d: a + b == c and b + c == d),
]

OBJECTIVES = [
    ("", "sub(A,mul(B,C))", lambda a, b, c, d: a - b * c),
    ("", "D", lambda a, b, c, d: d),
    ('type="sum"', "<list> A lt(B,C) </list><coeffs> 3 -2 </coeffs>",
     lambda a, b, c, d: 3 * a - 2 * (b < c)),
    ('type="product"', "x[]", lambda *x: math.prod(x)),
    ('type="minimum"', "x[]", min),
    ('type="maximum"', "<list> A B </list><coeffs> 2 -3 </coeffs>",
     lambda a, b, c, d: max(2 * a, -3 * b)),
    ('type="nValues"', "x[]", lambda *x: len(set(x))),
    ('type="lex"', "B A", lambda a, b, c, d: 6 * b + a),
]
# fmt: on


def document(constraints, values, objectives=""):
    """A sum that always holds mentions every variable."""
    text = (
        f"<constraints>{constraints}{tag('sum', list='x[]', condition='(le,99)')}</constraints>"
        f"{objectives}"
    )
    for place, letter in enumerate("ABCD"):
        text = re.sub(rf"\b{letter}\b", f"x[{place}]", text)
    return (
        f'<instance format="XCSP3" type="{"COP" if objectives else "CSP"}"><variables>'
        f'<array id="x" size="[4]"> {values[0]}..{values[-1]} </array></variables>{text}</instance>'
    )


@pytest.mark.parametrize(("constraints", "values", "holds"), CASES)
def test_the_solutions_are_those_of_the_definition(constraints, values, holds):
    model = read(document(constraints, values), "case.xml", {}).model
    found = sorted(tuple(solution["x"].tolist()) for solution in csp.solutions(model))
    assert found == [x for x in product(values, repeat=4) if holds(*x)]


@pytest.mark.parametrize(("attributes", "content", "value"), OBJECTIVES)
@pytest.mark.parametrize(("goal", "best"), [("minimize", min), ("maximize", max)])
def test_objectives(attributes, content, value, goal, best):
    objectives = f"<objectives><{goal} {attributes}> {content} </{goal}></objectives>"
    text = document("<intension> eq(add(A,B,C),D) </intension>", SIGNED, objectives)
    expected = best(value(*x) for x in product(SIGNED, repeat=4) if sum(x[:3]) == x[3])
    assert csp.solve(read(text, "case.xml", {}).model).objective == expected
