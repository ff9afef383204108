"""Exams. A candidate who knows nothing of cspkit reads each printed question and works it out."""

import re
import shutil
import subprocess
from itertools import pairwise, product

import pytest

import cspkit as csp
from cspkit import teach
from tests.classroom import australia, queens_by_pairs


def mixed():
    """With a table, a wide sum, a unary constraint, and advice that a question must not follow."""
    model = csp.Model()
    a, b, c, d, e = (model.var(name, [3, 0, 1, 2, 5, 4]) for name in "ABCDE")
    model.add(c + a == b, (d < c) | ((d == 4) & ~(c >= 2)), (a > 1).implies(e != d), a != 5)
    model.add(csp.Table([e, b], [(x, y) for x, y in product(range(6), repeat=2) if (x + y) % 3]))
    model.add(abs(a - d) != 1, a // 2 != d, a - 2 * e <= 1)
    model.branch_on([e, d])
    model.prefer(a, {2: 1})
    return model


MODELS = {
    "australia": australia,
    "queens": lambda: csp.load("queens", n=4),
    "predicates": lambda: queens_by_pairs(4),
    "mixed": mixed,
}


def table(text, first):
    """The rows of the table with this first heading."""
    (block,) = (each for each in text.split("\n\n") if each.startswith(f"{first}  "))
    header, *lines = block.splitlines()
    starts = {each[0]: each.start() for each in re.finditer(r"\S+( \S+)*", header)}
    cuts = list(zip(starts, starts.values(), [*list(starts.values())[1:], None], strict=True))
    return [{name: line[a:b].strip() for name, a, b in cuts} for line in lines]


class Candidate:
    def __init__(self, text):
        def value(word):
            return int(word) if word.isdigit() else word

        self.domains = {
            row["Variable"]: [value(word) for word in row["Domain"][1:-1].split(", ")]
            for row in table(text, "Variable")
        }
        self.constraints = [self.read(row["Condition"]) for row in table(text, "Constraint")]

    def read(self, words):
        scope = [x for x in self.domains if re.search(rf"(?<!\w){re.escape(x)}(?!\w)", words)]
        for old, new in [
            *[(" = ", " == "), ("≠", "!="), ("≤", "<="), ("≥", ">="), ("−", "-"), ("×", "*")],
            *[(r"is one of (.*)", r"in [\1]"), (r"is none of (.*)", r"not in [\1]")],
            *[(r".* may be any .*", "True"), (r".* may be none .*", "False")],
            (r"if (.*) then (.*)", r"not (\1) or (\2)"),
            (r"\[(\d)\]", r"\1"),
        ]:
            words = re.sub(old, new, words)
        return scope, eval(f"lambda {', '.join(re.sub(r'[][]', '', x) for x in scope)}: {words}")

    def supported(self, domains, x, constraint):
        scope, holds = constraint
        rows = [row for row in product(*(domains[y] for y in scope)) if holds(*row)]
        return [a for a in domains[x] if any(row[scope.index(x)] == a for row in rows)]

    def ac3(self, start):
        def name(x, constraint):
            others = [y for y in constraint[0] if y != x]
            return f"{x} → " + (others[0] if len(others) == 1 else f"({', '.join(others)})")

        domains, steps = dict(self.domains), []
        queue = [(x, each) for each in self.constraints for x in each[0]]
        start = re.findall(r"\S+ → (?:\(.*?\)|[^,]+)", start)
        assert len(start) == len(queue)
        queue.sort(key=lambda arc: start.index(name(*arc)))
        while queue and all(domains.values()):
            x, constraint = queue.pop(0)
            before, domains[x] = domains[x], self.supported(domains, x, constraint)
            gone = [str(a) for a in before if a not in domains[x]]
            added = [
                (y, each)
                for y in domains
                for each in self.constraints
                if gone and domains[x] and y != x and {x, y} <= set(each[0])
                if each != constraint and (y, each) not in queue
            ]
            queue += added
            arcs = ", ".join(name(*arc) for arc in added)
            steps.append([name(x, constraint), ", ".join(gone) or "–", arcs])
        return steps, domains

    def consistent(self, domains):
        for constraint in self.constraints:
            for x in constraint[0]:
                if (kept := self.supported(domains, x, constraint)) != domains[x]:
                    return self.consistent({**domains, x: kept})
        return domains

    def looked_ahead(self, domains, done, x):
        left = dict(domains)
        for constraint in self.constraints:
            if x in constraint[0] and len(rest := set(constraint[0]) - done) == 1:
                (y,) = rest
                left[y] = self.supported(left, y, constraint)
        return left

    def tree(self, kind, select, order):
        """Each node's parent, assignment and outcome."""
        rows = []

        def rank(x, domains, done):
            degree = sum(x in scope and len(set(scope) - done) > 1 for scope, _ in self.constraints)
            return len(domains[x]) * (select != "first"), -degree * (select == "mrv-degree")

        def search(domains, done, parent):
            x = min((y for y in domains if y not in done), key=lambda y: rank(y, domains, done))
            now = done | {x}
            tried = {a: {**domains, x: [a]} for a in domains[x]}
            ahead = {a: self.looked_ahead(own, now, x) for a, own in tried.items()}
            room = {a: sum(map(len, own.values())) * (order == "lcv") for a, own in ahead.items()}
            for a in sorted(tried, key=lambda a: -room[a]):
                left = {"fc": ahead[a], "backtracking": tried[a]}.get(kind)
                left = left or self.consistent(tried[a])
                complete = [each for each in self.constraints if set(each[0]) <= now]
                alive = all(left.values()) and all(
                    self.supported(left, c[0][0], c) for c in complete
                )
                changed = written({y: left[y] for y in left if left[y] != tried[a][y]})
                whole = len(now) == len(domains)
                outcome = "dead end" if not alive else "a solution" if whole else changed
                rows.append([parent, f"{x} = {a}", outcome])
                if alive and not whole:
                    search(left, now, str(len(rows)))

        start = self.consistent(self.domains) if kind == "mac" else self.domains
        if all(start.values()):
            search(start, set(), "root")
        return rows


def written(domains):
    return "; ".join(f"{x}: {{{', '.join(map(str, left))}}}" for x, left in domains.items())


@pytest.mark.parametrize("name", MODELS)
def test_ac3_is_answered_as_the_question_says(name):
    for seed in range(4):
        exam = teach.exam(MODELS[name](), "ac3", seed=seed)
        question, answer = exam.text(), exam.text(answers=True)
        start = re.search(r"The queue starts as (.*?)\.", " ".join(question.split()))[1]
        steps, domains = Candidate(question).ac3(start)
        columns = "Arc", "Removes", "Adds to the queue"
        assert [[row[each] for each in columns] for row in table(answer, "Step")] == steps
        emptied = [f"The domain of {x} is empty" for x in domains if not domains[x]]
        assert [*emptied, f"The domains are {written(domains)}."][0] in " ".join(answer.split())
        assert sum(removed != "–" for _, removed, _ in steps) >= 2


@pytest.mark.parametrize("kind", ["backtracking", "fc", "mac"])
@pytest.mark.parametrize("name", MODELS)
def test_a_tree_is_answered_as_the_question_says(name, kind, monkeypatch):
    monkeypatch.setattr("cspkit.teach.exams.exam.DRAWS", 16)
    orders = product(["first", "mrv", "mrv-degree"], ["domain", "lcv"])
    for seed, (select, order) in enumerate(orders):
        every = seed % 3 == 2 and kind != "backtracking"
        settings = {"seed": seed, "select": select, "order": order, "all_solutions": every}
        exam = teach.exam(MODELS[name](), kind, **settings)
        rows = Candidate(exam.text()).tree(kind, select, order)
        ends = [at for at, row in enumerate(rows, 1) if row[2] == "a solution" and not every]
        answer = exam.text(answers=True)
        assert [
            [row["Below"], row["Tries"], re.sub("(?<=dead end).*", "", row["What follows"])]
            for row in table(answer, "Node")
        ] == rows[: min(ends, default=None)]
        assert answer.count("Solution: ") == answer.count("  a solution")


@pytest.mark.parametrize("name", MODELS)
def test_a_question_has_the_models_own_solutions_within_its_domains(name):
    model = MODELS[name]()
    exam = teach.exam(model, "fc")
    candidate = Candidate(exam.text())
    for values in product(*candidate.domains.values()):
        given = dict(zip(candidate.domains, values, strict=True))
        printed = all(holds(*map(given.get, scope)) for scope, holds in candidate.constraints)
        assert printed == (not csp.check(model, given))


def test_versions_differ_and_each_comes_again_from_its_seed():
    exam = teach.exam(australia(), "fc", seed=40, versions=6)
    assert len({str(question.model) for question in exam.questions}) == 6
    assert all(any(x.kind == "wipeout" for x in each.trace.events) for each in exam.questions)
    assert teach.exam(australia(), ["ac3", "fc"], seed=43).questions[1].asked() == (
        exam.versions[43][0].asked()
    )


def test_there_are_versions_even_where_the_variables_have_two_values():
    exam = teach.exam(csp.load("knaves"), "fc", versions=8)
    assert len({str(each.model) for each in exam.questions}) == 8


def test_with_no_seed_the_model_is_asked_as_it_is():
    exam = teach.exam(csp.load("queens", n=4), "backtracking", seed=None, select="first")
    assert len(table(exam.text(answers=True), "Node")) == 26
    assert "Solution: q[0] = 1, q[1] = 3, q[2] = 0, q[3] = 2." in exam.text(answers=True)


def chain(names="ABC", values=range(3)):
    model = csp.Model()
    xs = [model.var(name, values) for name in names]
    model.add(a != b for a, b in pairwise(xs))
    return model


@pytest.mark.parametrize(
    ("model", "settings", "words"),
    [
        (lambda: csp.load("zebra"), {}, "25 variables, and the limit is 10; use a smaller model"),
        (lambda: csp.load("queens", n=6), {}, "30 arcs for ac3, and the limit is 24"),
        (lambda: csp.load("send_more"), {}, "on 8 variables, and the limit is 4; split it"),
        (lambda: chain(values=range(10**9)), {}, "A has 1,000,000,000 values"),
        (lambda: chain(values=range(20)), {"seed": None}, "give a seed"),
        (lambda: chain("AB"), {"ask": "ac3"}, "only trivial questions"),
        (lambda: chain("A"), {}, "nothing to ask"),
        (lambda: chain(values=[0, 1]), {"ask": "ac3", "versions": 50}, "different versions"),
        (chain, {"ask": "ac4"}, "one of ac3, backtracking, fc, mac"),
        (chain, {"select": "dom-wdeg"}, "one of first, mrv, mrv-degree"),
    ],
)
def test_what_cannot_be_asked_is_refused(model, settings, words, monkeypatch):
    monkeypatch.setattr("cspkit.teach.exams.exam.DRAWS", 16)
    monkeypatch.setattr("cspkit.teach.exams.exam.MOST_REPEATS", 3)
    with pytest.raises(csp.ModelError, match=words):
        teach.exam(model(), **settings)


AWKWARD = [r"\end{document}", "50% & $x_1$", "[Zoë] #1", "α<β~"]


@pytest.mark.parametrize("ending", [".pdf", ".tex"])
def test_both_sheets_print_and_users_text_stays_text(ending, tmp_path):
    if not all(map(shutil.which, ["pdftotext", *["pdflatex"] * (ending == ".tex")])):
        pytest.skip("pdflatex or pdftotext is not installed")
    exam = teach.exam(chain(AWKWARD, ["a_b", "{", "^"]), title="R&D 100%")
    path = tmp_path / f"final{ending}"
    for sheet in path, exam.save(path, paper="letter"):
        if ending == ".tex":
            command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", sheet.name]
            done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
            assert done.returncode == 0, done.stdout[-2000:]
        read = ["pdftotext", sheet.with_suffix(".pdf"), "-"]
        text = subprocess.run(read, capture_output=True, check=True).stdout.decode(errors="replace")
        assert all(words in text for words in ["R&D 100%", r"\end{document}", "50% & $x", "#1"])
        assert text.count("\f") == 2
        assert ("Answers" in text) == (sheet.name == f"final-answers{ending}")


def test_the_command(cli, tmp_path):
    shown = cli("exam", "queens", "-p", "n=4", "--ask", "mac", "--order", "lcv", "--seed", 3)
    exam = teach.exam(csp.load("queens", n=4), "mac", order="lcv", seed=3)
    assert shown.stdout == f"{exam.text()}\n{exam.text(answers=True)}"
    assert cli("exam", "australia", "--as-is", "-o", tmp_path / "a.pdf").returncode == 0
    assert (tmp_path / "a-answers.pdf").read_bytes().startswith(b"%PDF")
    (tmp_path / "b-answers.tex").mkdir()
    for output, words in [("b.docx", "end the name in one of"), ("b.tex", "is a folder")]:
        refused = cli("exam", "australia", "-o", tmp_path / output)
        assert refused.returncode == 2 and words in refused.stderr
        assert not (tmp_path / output).exists()
