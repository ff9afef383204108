import csv
import json

import pytest

import cspkit as csp
from cspkit.formats.xcsp3.reader import read

X = '<array id="x" size="[3]"> 0..2 </array>'


def text(variables=X, constraints="", rest=""):
    """The variables are on line 3 and the constraints on line 6."""
    return (
        f'<instance format="XCSP3" type="CSP">\n<variables>\n{variables}\n</variables>\n'
        f"<constraints>\n{constraints}\n</constraints>\n{rest}</instance>"
    )


def model(*arguments):
    return read(text(*arguments), "a.xml", {}).model


def test_variables_that_nothing_mentions_are_dropped():
    declared = X + '<var id="y"> 0..9 </var><var id="ne"> 0..9 </var>'
    annotation = "<annotations><decision> y </decision></annotations>"
    found = model(declared, "<intension> ne(x[0],x[2]) </intension>", annotation)
    assert [variable.name for variable in found.variables] == ["x[0]", "x[2]"]
    assert csp.count(found) == 6


def test_a_variable_that_only_the_objective_mentions_is_kept():
    found = model(X, "", "<objectives><maximize> x[1] </maximize></objectives>")
    assert dict(csp.solve(found)) == {"x[1]": 2}


def test_mixed_domains_holes_and_aliases():
    declared = """
        <array id="m" size="[2][3]">
          <domain for="m[0][0..1] m[1][0]"> 1 4..5 </domain> <domain for="m[][2]"> -1 </domain>
        </array>
        <array id="n" size="[2][3]" as="m"/>
        <array id="p" size="[2]">
          <domain for="p[1]"> 7 </domain> <domain for="others"> 8 </domain>
        </array>
        <var id="a"> 2 3 </var> <var id="b" as="a"/>"""
    found = model(
        declared, "<sum><list>m[][] n[1][] p[] b</list><condition>(ge,0)</condition></sum>"
    )
    assert {variable.name: list(variable.values) for variable in found.variables} == {
        **{name: [1, 4, 5] for name in ("m[0][0]", "m[0][1]", "m[1][0]", "n[1][0]")},
        **{name: [-1] for name in ("m[0][2]", "m[1][2]", "n[1][2]")},
        "p[0]": [8],
        "p[1]": [7],
        "b": [2, 3],
    }


def test_a_matrix_may_be_a_slice_of_a_larger_array():
    cube = '<array id="c" size="[3][2][3]"> 0..2 </array>'
    assert csp.count(model(cube, "<allDifferent><matrix> c[][1][] </matrix></allDifferent>")) == 12


def test_boxes_may_be_a_compact_matrix():
    corners = '<array id="c" size="[2][2]"> 0 1 </array>'
    boxes = "<noOverlap><origins> c[][] </origins><lengths> (1,1)(1,1) </lengths></noOverlap>"
    assert csp.count(model(corners, boxes)) == 4 * 3


def test_an_operator_is_no_mention_of_a_variable():
    total = "<sum><list> x[0] </list><condition> (le,1) </condition></sum>"
    assert csp.count(model(X + '<var id="le"> 0..9 </var>', total)) == 2


def test_symbolic_variables():
    declared = """<var id="a" type="symbolic"> red green blue </var> <var id="b" as="a"/>
        <array id="c" size="[2]" type="symbolic"> blue grey </array>"""
    constraints = """<intension> and(ne(a,red),in(b,set(red,blue))) </intension>
        <allDifferent> a b c[0] </allDifferent> <intension> eq(a,c[1]) </intension>
        <extension><list> b c[1] </list><supports> (red,*)(blue,grey) </supports></extension>
        <extension><list> c[0] </list><conflicts> blue </conflicts></extension>"""
    found = model(declared, constraints)
    assert [found.values(solution) for solution in csp.solutions(found)] == [
        {"a": "blue", "b": "red", "c": ["grey", "blue"]}
    ]


def test_division_truncates():
    declared = '<var id="x"> -3 </var><var id="y"> -9..9 </var>'
    assert csp.solve(model(declared, "<intension> eq(y,div(x,2)) </intension>"))["y"] == -1


def test_a_huge_interval_stays_an_interval():
    found = model('<var id="x"> 0..1000000000000 </var>', "<intension>eq(mul(x,2),10)</intension>")
    assert csp.solve(found)["x"] == 5


def test_constraints_have_the_files_notes_and_lines():
    group = """<group note="rising"><intension> lt(%0,%1) </intension>
        <args> x[0] x[1] </args>
        <args> x[1] x[2] </args></group> <intension> ne(x[0],1) </intension>"""
    assert list(map(repr, model(X, group).constraints)) == [
        "rising (a.xml, line 7)",
        "rising (a.xml, line 8)",
        "x[0] != 1 (a.xml, line 8)",
    ]


def test_the_command_prints_the_files_names(cli, tmp_path):
    path = tmp_path / "a.xml"
    declared = X + '<array id="m" size="[2][2]"> 5 </array><var id="unused"> 1 </var>'
    constraints = """<ordered><list> x[] </list><operator> lt </operator></ordered>
        <allEqual> m[0][] m[1][1] </allEqual>"""
    path.write_text('<?xml version="1.0" encoding="UTF-8"?>\n' + text(declared, constraints))
    assert cli("solve", path).stdout == "x = [0, 1, 2]\nm =\n  [5, 5]\n  [*, 5]\n"
    assert json.loads(cli("solve", path, "--json").stdout)["solutions"] == [
        {"x": [0, 1, 2], "m": [[5, 5], [None, 5]]}
    ]


def intension(expression):
    return f"<intension> {expression} </intension>"


BAD_CONSTRAINTS = {
    "<allDistant> x[] </allDistant>": "the constraint <allDistant> is not supported",
    f"<not>{intension('eq(x[0],1)')}</not>": "the constraint <not> is not supported",
    '<allEqual hreifiedTo="b"> x[] </allEqual>': '<allEqual hreifiedTo="b"> is not supported',
    '<allEqual reifiedBy="x[]"> x[] </allEqual>': "reifiedBy must name one variable",
    "<flow><list>x[0]</list><balance>0 0</balance><arcs>(1,3)</arcs></flow>": "node from 1 to 3",
    "<flow><list>x[]</list><balance>0 0</balance><arcs>(1,2)</arcs></flow>": "each of the 3",
    "<circuit><list> x[] </list><cost> 3 </cost></circuit>": "<cost> in this <circuit> is not",
    '<allEqual><list startIndex="1"> x[] </list></allEqual>': '<list startIndex="1"> is not',
    "<sum><list> x[] </list></sum>": "<sum> needs <condition>",
    "<sum><list>x[]</list><condition>(le)</condition></sum>": "write a condition like",
    "<sum><list>x[]</list><condition>(on,1)</condition></sum>": "cannot compare by on",
    "<sum><list>x[]</list><coeffs>1</coeffs><condition>(le,1)</condition></sum>": "needs 3",
    "<extension><list>x[]</list><supports>(1,2)</supports></extension>": "must have 3 values",
    "<extension><list>x[]</list><supports>(1,2,≠1)</supports></extension>": "'≠1' in a tuple",
    "<extension><list>x[]</list><supports>({1,2},1,1)</supports></extension>": "sets inside",
    f"<group>{intension('eq(%0,%1)')}<args> x[] </args></group>": "takes 2 arguments, not 3",
    "<allEqual> 0x999999999999 </allEqual>": "the limit",
    "<allEqual> 0..999999999999 </allEqual>": "takes variables or values here, not 0..9999",
    "<extension><list>x[0..1]</list><supports>(1 2,0)</supports></extension>": "needs a comma",
    f"<slide><list>x[]</list><list>x[0..1]</list>{intension('lt(%0,%1)')}</slide>": "windows",
    f"<group>{intension('eq(%0,1)')}<args cost='2'> x[0] </args></group>": '<args cost="2">',
    "<allEqual id='a'> x[] </allEqual><allEqual as='a'> x[0] </allEqual>": "content of its own",
    intension("or(x[0],eq(x[1],1))"): "x[0] is used as a condition, and may be neither 0 nor 1",
    intension("add(eq(x[0],1),eq(x[1],1))"): "may be neither 0 nor 1",
    "<block>" * 200 + "</block>" * 200: "nested more than 100 deep",
    "<allEqual> x[] </sum>": "is not well-formed XML: mismatched tag",
    "<allEqual> &secret; </allEqual>": "is not well-formed XML: undefined entity",
    intension("eq(sqrt(x[0]),1)"): "the function sqrt() is not supported",
    intension("eq(x[0],y)"): "'y' is not a declared variable",
    intension("eq(x[3],1)"): "x[3] is outside x, of size [3]",
    intension("eq(x[-1],1)"): "x[-1] is outside x",
    intension("eq(x,1)"): "write x[] for the whole of it",
    intension("eq(x[0],1"): "eq( is never closed",
    intension("eq(x[0],1))"): "a ) closes nothing",
    intension("eq(sub(x[0]),1)"): "sub() takes 2 operands, not 1",
    intension("eq(%0,1)"): "%0 has no argument",
    intension("not(" * 2000 + "x[0]" + ")" * 2000): "nested over 1000 deep",
}

BAD_VARIABLES = {
    '<array id="x" size="[100000][100000]"> 0 1 </array>': "more than 5,000,000 variables",
    '<array id="x" size="9"> 0 1 </array>': "needs a size such as",
    '<var id="x"> 0..5 7..99999999999 </var>': "the limit",
    '<var id="x"> 0..+infinity </var>': "unbounded domain",
    '<var id="x" type="real"> [0,1] </var>': '<var type="real"> is not supported',
    '<var id="x"> 1.5 </var>': "expected an integer",
    '<var id="x" as="y"/>': "names no earlier element",
    '<array id="x" size="[2]"> 1 <domain for="x[0]"> 2 </domain></array>': "the text '1' in",
    '<array id="x" size="[2]"><domain for="x[]" type="real"> 2 </domain></array>': "<domain type",
    '<array id="x" size="[2]"><domain for="x[]"> 2 <min/></domain></array>': "<min> in <domain>",
    '<array id="x" size="[2]"><domain for="x[]">1</domain><domain for="x[0]">2</domain></array>': (
        "x[0] is given a second domain"
    ),
    '<array id="x" size="[2]" startIndex="1"> 2 </array>': '<array startIndex="1"> is not',
    X + X: "needs an id that is a new name",
}

TWO_GOALS = "<objectives><minimize> x[0] </minimize><maximize> x[1] </maximize></objectives>"


@pytest.mark.parametrize(
    ("document", "line", "cause"),
    [
        *((text(X, bad), 6, cause) for bad, cause in BAD_CONSTRAINTS.items()),
        *((text(bad), 3, cause) for bad, cause in BAD_VARIABLES.items()),
        (text(X.replace("3", "4000000"), f"<allEqual>{' x[]' * 9}</allEqual>"), 6, "the limit"),
        (text(X, intension("x" + "[0]" * 9999)), 6, "wrong number of indices"),
        (text(X, "", TWO_GOALS), 8, "a second objective is not supported"),
        (text(X, "", "<objectives> x[0] </objectives>"), 8, "the text 'x[0]' in <objectives>"),
        (text(X + "y"), 2, "the text 'y' in <variables>"),
        (text().replace('"CSP"', '"CSP" ub="3"'), 1, '<instance ub="3"> is not supported'),
        (text().replace('"CSP"', '"WCSP"'), 1, '<instance type="WCSP"> is not supported'),
        ('<!DOCTYPE a [<!ENTITY b "c"><!ENTITY d "&b;&b;">]>' + text(X, "&d;"), 1, "no DOCTYPE"),
        ("<instance><presentation/></instance>", 1, "is not XCSP3"),
        ("", 1, "is not well-formed XML"),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_refusals_give_the_line_and_the_cause(document, line, cause):
    with pytest.raises(csp.InputError) as refusal:
        read(document, "a.xml", {})
    assert str(refusal.value).startswith(f"a.xml, line {line}: ")
    assert cause in str(refusal.value)[:300]


# Left to benchmarks/xcsp3.py, which runs them all.
SLOW = ("CostasArray", "Eternity", "Knights", "PizzaVoucher", "QueenAttacking")


def test_published_instances(data):
    with open(data / "xcsp3" / "expected.tsv") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    expected, found = {}, {}
    for row in rows:
        if not (name := row["file"]).startswith(SLOW):
            solver = csp.Solver(csp.load(data / "xcsp3" / name), time_limit=120)
            expected[name] = int(row["optimum"] or row["count"])
            found[name] = solver.solve().objective if row["optimum"] else solver.count()
    assert found == expected
