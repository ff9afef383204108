"""FlatZinc's syntax, and the model that a file becomes."""

import json
import warnings

import pytest

import cspkit as csp
from cspkit.formats.flatzinc.reader import FlatModel

RICH = """% a comment; with "marks
predicate fzn_all_different_int(array [int] of var int: x);
int: three = 0x3;
float: unused = 1.5e3;
array [1..2] of set of int: choices = [1..2, {5, 7}];
array [1..2] of int: weights = [1, -1];
var 1..3: a :: var_is_introduced;
var {1, 0o3}: b;
var bool: flag :: output_var :: mzn_path("x;y = %\\"z");
var set of 1..7: s :: output_var;
var 1..2: which;
var 2..9: same :: output_var = a;
var int: fixed :: output_var = -4;
array [1..4] of var int: grid :: output_array([0..1, -1..0]) = [a, three, b, a];
array [1..0] of var int: none :: output_array([1..0]) = [];
constraint int_lin_le(weights, [a, b], -1) :: mzn_constraint_name("a is less") :: domain;
constraint int_eq_reif(grid[1], 2, flag) % another; comment
    :: defines_var(flag);
constraint array_set_element(which, choices, s);
constraint set_in(7, s);
solve :: seq_search([int_search(grid, first_fail, indomain_min, complete)]) satisfy;
"""
SHOWN = """flag = true;
s = {5,7};
same = 2;
fixed = -4;
grid = array2d(0..1, -1..0, [2, 3, 3, 2]);
none = array1d(1..0, []);"""


def flat(text):
    return FlatModel(text, "model.fzn")


@pytest.mark.parametrize(
    "text", [RICH, RICH.replace(",", " ,\n ").replace("::", "\n::"), RICH.rstrip(";\n")]
)
def test_every_kind_of_item(text):
    model = flat(text)
    assert [model.show(each) for each in csp.solutions(model)] == [SHOWN]


def test_the_commands_take_a_file(cli, tmp_path):
    (path := tmp_path / "a.fzn").write_bytes(RICH.replace("\n", "\r\n").encode())
    assert cli("solve", path).stdout == SHOWN + "\n"
    (solution,) = json.loads(cli("solve", path, "--json").stdout)["solutions"]
    assert (solution["grid"], solution["s"], solution["flag"]) == ([[2, 3], [3, 2]], [5, 7], True)
    assert csp.compare(csp.load(path), ["native", "dlx", "cpsat", "textbook"]).agree
    assert cli("trace", path, "-o", tmp_path / "a.html").returncode == 0
    why = cli("explain", path, "--why-not", "grid[1,-1]=1").stdout
    assert "a is less" in why and "line 16" in why


def test_subexpressions_are_put_back():
    model = flat("""
        var 0..9: a :: output_var; var 0..9: b :: output_var;
        var bool: p; var bool: q; var 0..1: n; var 1..5: next;
        constraint bool_clause([p], [q]);
        constraint int_lin_le_reif([1, -1], [a, b], -3, p) :: defines_var(p);
        constraint int_le_reif(next, n, q) :: defines_var(q);
        constraint bool2int(p, n) :: defines_var(n);
        constraint int_lin_eq([1, -1], [a, next], -1) :: defines_var(next);
        solve satisfy;""")
    assert [x.name for x in model.variables] == ["a", "b"]
    assert [each.name for each in model.constraints] == [
        "(a + 3 <= b) | ~(a + 1 <= (a + 3 <= b))",
        "(a + 1).isin(range(1, 6))",
    ]


def test_definitions_in_a_circle():
    model = flat("""
        var 0..9: a; var 0..9: b; var 0..9: c :: output_var;
        constraint int_plus(b, 1, a) :: defines_var(a);
        constraint int_max(a, 4, c) :: defines_var(c);
        constraint int_plus(c, -1, b) :: defines_var(b);
        solve satisfy;""")
    assert sorted(each["c"] for each in csp.solutions(model, model.on)) == [4, 5, 6, 7, 8, 9]


def test_a_long_chain_of_definitions():
    lines = [f"var int: x{n}{' :: output_var' * (n == 3000)};" for n in range(1, 3001)]
    lines += [f"constraint int_plus(x{n}, 1, x{n + 1});" for n in reversed(range(3000))]
    with warnings.catch_warnings(action="error"):  # each has bounds, by its definition
        model = flat("\n".join(["var 0..5: x0;", *lines, "solve maximize x3000;"]))
    assert csp.solve(model).objective == 3005


def test_solutions_that_show_the_same_are_one(cli, tmp_path):
    (path := tmp_path / "a.fzn").write_text(
        "var 1..3: x :: output_var; var 1..9: y; constraint int_lt(x, y); solve satisfy;"
    )
    assert cli("solve", path, "--count").stdout == "3\n"


def test_an_integer_with_no_bounds_has_room_for_the_constants():
    with pytest.warns(UserWarning, match="x has no bounds"):
        model = flat(
            "var int: x :: output_var; constraint int_lt(5000000000, x); solve minimize x;"
        )
    assert csp.solve(model).objective == 5_000_000_001


@pytest.mark.parametrize(
    ("steps", "roots"),
    [
        ("int_times(x, x, a) :: defines_var(a); constraint int_times(a, x, -27)", [-3]),
        ("int_pow(x, 3, -27)", [-3]),
        ("int_pow(x, 4, a) :: defines_var(a); constraint int_le(a, 16)", [-2, -1, 0, 1, 2]),
    ],
)
def test_products_of_integers_with_no_bounds_do_not_overflow(steps, roots):
    with pytest.warns(UserWarning, match="no bounds"):
        model = flat(f"var int: x :: output_var; var int: a; constraint {steps}; solve satisfy;")
    assert sorted(each["x"] for each in csp.solutions(model, model.on)) == roots


def test_a_product_keeps_the_bounds_that_it_was_given():
    model = flat("""var 1..99999999: x :: output_var; var 1..100: square;
        constraint int_times(x, x, square) :: defines_var(square);
        constraint int_times(square, square, 81); solve satisfy;""")
    assert [each["x"] for each in csp.solutions(model, model.on)] == [3]


@pytest.mark.parametrize("goal", ["minimize 7", "maximize true", "maximize seven"])
def test_a_constant_objective(goal):
    result = csp.solve(flat(f"int: seven = 7; var 1..3: x; solve {goal};"))
    assert (result.status, result.objective) == ("optimal", 1 if "true" in goal else 7)


@pytest.mark.parametrize(
    ("annotation", "first"),
    [
        ("int_search([x, 3, y], input_order, indomain_max, complete)", "x = 4; y = 3; s = {};"),
        ("int_search([y, x], first_fail, indomain_min, complete)", "x = 2; y = 1; s = {};"),
        ("warm_start([x, y], [3, 2]) :: warm_start([s], [{2}])", "x = 3; y = 2; s = 2..2;"),
        (
            "restart_luby(5) :: seq_search([set_search([s], input_order, indomain_max, complete),"
            " int_search([y, x], largest, indomain_reverse_split, complete)])",
            "x = 3; y = 4; s = 2..2;",
        ),
    ],
)
def test_search_annotations(annotation, first):
    model = flat(f"""
        var 1..4: x :: output_var; var 1..4: y :: output_var; var set of 1..2: s :: output_var;
        var 0..1: size;
        constraint int_ne(x, y); constraint set_card(s, size) :: defines_var(size);
        solve :: {annotation} :: set_search([s], input_order, outdomain_min, complete) satisfy;""")
    assert model.show(csp.solve(model)).replace("\n", " ") == first


def test_an_unknown_annotation_is_named():
    with pytest.warns(UserWarning, match="impact"):
        flat("var 1..2: x; solve :: int_search([x], impact, indomain, complete) satisfy;")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("var float: f;", "no floats"),
        ("var 0.0..1.0: f;", "no floats"),
        ("constraint float_le(1.0, 2.0);", "no floats"),
        ("constraint int_le(x, 2.5);", "no floats"),
        ("constraint int_le(x, y);", "y is not declared"),
        ("constraint int_le(x);", "takes 2 arguments"),
        ("constraint int_le(x, true);", "expected an integer"),
        ("constraint int_le(x, [x]);", "not an array"),
        ("constraint int_le(x, 1 2);", "not '1 2'"),
        ("constraint int_lin_le([x], [x], 1);", "an integer that is fixed, not x"),
        ("constraint int_lin_le([1, 2], [x], 1);", "2 coefficients for 1"),
        ("constraint int_lin_le([1, [x], 1);", "brackets do not match"),
        ("constraint gecode_thing(x);", "--solver cspkit"),
        ("constraint x > 1;", r"\.mzn"),
        ("constraint int_le(x, 2)", "lacks its `;`"),
        ("var 1..3: x;", "declared twice"),
        ("var set of int: s;", "what the set s may hold"),
        ("var set of 1..99999999999: s;", "the limit"),
        ("array [1..9999999999] of var bool: b;", "the limit"),
        ("array [1..2] of int: a = [1];", "an array of 2"),
        ("array [0..1] of int: a = [1, 2];", "like 1..8"),
        ("array [1..1] of var int: a :: output_array([1..2]) = [x];", "room for 2"),
        ('var bool: b :: name("open;', "not closed"),
        (f"constraint int_le({'[' * 500}{']' * 500}, x);", "nested over 100"),
    ],
)
def test_bad_input_gets_its_line_and_cause(line, cause):
    with pytest.raises(csp.InputError, match=cause) as error:
        flat(f"var 1..3: x;\n\n{line}\nsolve satisfy;\n")
    assert (error.value.source, error.value.line) == ("model.fzn", 3)


def test_a_file_cut_anywhere_is_refused():
    text = RICH.replace("satisfy", "minimize fixed").rstrip()
    for end in range(len(text)):
        with pytest.raises(csp.InputError, match=r"cut short|not closed"):
            flat(text[:end])
