import csv
import json
import sys
from functools import partial

import pytest

import cspkit as csp

SETTINGS = {
    "none": {"inference": "none", "select": "first"},
    "fc": {"inference": "fc", "select": "first"},
}


def test_the_textbook_figures_come_out_of_a_sweep():
    swept = csp.compare("queens", SETTINGS, sizes={"n": [4, 6, 8]}, repeats=2, question="count")
    nodes = {label: [p.value for p in points] for label, points in swept.series().items()}
    assert nodes == {"none": [60, 894, 15720], "fc": [16, 130, 1724]}
    assert swept.agree and swept.complete and "15,720" in str(swept)
    rows = list(csv.DictReader(swept.csv().splitlines()))
    assert len(rows) == 12 and (rows[-1]["size"], rows[-1]["count"]) == ("8", "92")


def test_each_repeat_has_its_own_seed_and_repeats_exactly():
    def nodes():
        family = partial(csp.random_binary, values=5)
        swept = csp.compare(family, iter([SETTINGS["fc"]]), sizes=[9], repeats=4, seed=3)
        return {record["seed"]: record["nodes"] for record in swept.records()}

    alone = {s: csp.solve(csp.random_binary(9, 5, seed=s), **SETTINGS["fc"]) for s in range(3, 7)}
    assert nodes() == nodes() == {seed: result.stats.nodes for seed, result in alone.items()}


def test_runs_that_were_cut_short_are_marked():
    swept = csp.compare("queens", SETTINGS, sizes={"n": [4, 40]}, time_limit=1, question="count")
    assert [point.complete for point in swept.series()["fc"]] == [True, False]
    assert not swept.complete and "cut short" in str(swept)
    assert "cut short" in swept.plot().legends[0].get_texts()[-1].get_text()


def test_the_objective_and_its_bound_are_measures():
    swept = csp.compare("golomb", ["native"], sizes={"n": [4, 5]})
    for measure in "objective", "bound":
        assert [point.value for point in swept.series(measure)["native"]] == [6, 11]
    assert swept.summary()[0]["solved"] == 2 and "| 5 | 11 |" in swept.markdown("objective")
    assert (
        csp.compare("queens", ["native"], sizes={"n": [4]}).series("bound")["native"][0].value
        is None
    )


def test_labels_stay_text(tmp_path):
    label = r"=<b>$\oops$"
    swept = csp.compare("queens", {label: "native"}, sizes={"n": [3, 4]})
    assert [point.value for point in swept.series("solvable")[label]] == [0, 1]
    assert f",'{label}," in swept.csv() and "<b>" not in swept._repr_html_()
    swept.save(tmp_path / "plot.png")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("family", "keywords"),
    [
        (csp.Model(), {"sizes": [1]}),
        (csp.Model(), {"repeats": 2}),
        ("queens", {"sizes": [4]}),
        ("queens", {"sizes": {"size": [4]}}),
        (csp.random_binary, {"sizes": []}),
        (csp.random_binary, {"sizes": range(10**12)}),
        (csp.random_binary, {"sizes": [4], "repeats": 0}),
    ],
)
def test_mistakes(family, keywords):
    with pytest.raises(csp.CspError):
        csp.compare(family, ["native"], **keywords)


def test_the_command(cli, tmp_path):
    model, table, plot = (tmp_path / name for name in ("random.py", "a.csv", "a.svg"))
    model.write_text("from cspkit import random_binary as build")
    done = cli(
        *("compare", model, "-p", "variables=8", "-p", "values=4"),
        *("--sizes", "tightness=0.1..0.7:0.3"),
        *("--setting", "inference=fc,select=mrv", "--backend", "native", "--repeats", 3),
        *("--count", "--json", "-o", table, "-o", plot),
    )
    lines = list(map(json.loads, done.stdout.splitlines()))
    assert [line["size"] for line in lines[::3]] == [0.1, 0.4, 0.7]
    rows = list(csv.DictReader(table.read_text().splitlines()))
    assert len({row["count"] for row in rows[3:6]}) > 1  # each repeat is another model
    assert rows[1]["setting"] == "fc mrv" and "<svg" in plot.read_text()
    assert "fc" in cli("compare", "queens", "--setting", "inference=fc").stdout
    assert "4..8" in cli("compare", "queens", "--sizes", "n=4-8").stderr
    for wrong in ("4..8", "n=8..4", "n=a..b", "n=1..9:0", "n=", "n=0.1..0.5", "n=1..inf"):
        assert cli("compare", "queens", "--sizes", wrong).returncode == 2


def test_outputs_are_checked_before_the_work(cli, tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "cspkit.analysis.comparing.plots", raising=False)
    monkeypatch.setitem(sys.modules, "matplotlib.axes", None)
    for name, cause in [
        ("a.png", "pip install matplotlib"),
        ("a.doc", ".csv"),
        ("no/a.csv", "written"),
    ]:
        done = cli("compare", "queens", "--sizes", "n=4", "-o", tmp_path / name)
        assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr
    assert not list(tmp_path.iterdir())


def test_progress_is_told_of_each_model_however_quick():
    told = []
    csp.compare("queens", ["native"], sizes={"n": [4, 5]}, repeats=2, progress=told.append)
    places = {(stats.details["model"], stats.details["models"]) for stats in told}
    assert places == {(1, 4), (2, 4), (3, 4), (4, 4)}
