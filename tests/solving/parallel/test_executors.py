"""Real processes: our own pool, the standard library's, and a Dask cluster on loopback."""

import atexit
import json
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import psutil
import pytest

import cspkit as csp
from cspkit.budget import Budget
from cspkit.puzzles import queens
from cspkit.solving.parallel import optimising, scheduler
from cspkit.solving.parallel.workers import ordered_map, stop_if_dismissed

CSPKIT = [sys.executable, "-m", "cspkit"]

# It is slow by sleeping, so that it outlasts the start of the workers on a machine of any speed.
SLOW_MODEL = """
import os, time
import cspkit as csp

def build(pause=0.002, fail=False):
    model, parent = csp.Model(), os.getpid()
    digits = model.array("digits", 5, range(10))

    def allowed(*values):
        if sum(values) % 100 == 40:
            time.sleep(pause)
            if fail and values[0] == 9:
                return 1 / 0
        return sum(values) % 2 == 0

    model.add(csp.Predicate(allowed, *digits))
    return model
"""


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def all_gone(processes):
    def gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(gone, processes))


def busy_family(command):
    """A command in a process group of its own, as in a terminal, once its workers are born."""
    started = subprocess.Popen(command, stdout=-1, stderr=-1, text=True, start_new_session=True)
    atexit.register(started.kill)  # or a test that fails leaves it counting for hours
    children = psutil.Process(started.pid).children

    def workers():
        return [each for each in children() if "resource_tracker" not in " ".join(each.cmdline())]

    until(lambda: len(workers()) == 2)
    return started, workers()


def test_a_plain_solve_imports_none_of_it():
    code = (
        "import sys; from cspkit.cli.main import run; run(['queens', '6', '--count']);"
        "assert not [m for m in sys.modules if m.startswith(('cspkit.solving.par', 'loky'))]"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


def test_a_script_with_lambdas_and_its_own_module_needs_no_guard(tmp_path):
    (tmp_path / "settings.py").write_text("GAP = 0\ndef far(a, b): return abs(a - b) > GAP\n")
    (tmp_path / "script.py").write_text("""
import multiprocessing, settings, cspkit as csp
from cspkit.solving.parallel import scheduler
multiprocessing.set_start_method("spawn")
scheduler.BEFORE_STARTING, scheduler.HEDGE, settings.GAP = -1, 100, 2
model = csp.Model()
x, y, z = model.array("v", 3, range(10))
model.add(csp.Predicate(settings.far, x, y), csp.Predicate(lambda y, z: y != z, y, z))
solver = csp.Solver(model, workers=2)
print(solver.count(), solver.stats.details["split"]["parts"] > 2)
""")
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (f"{56 * 9} True\n", "")


def test_the_standard_pool_under_spawn(monkeypatch):
    monkeypatch.setattr(scheduler, "BEFORE_DIVIDING", -1)
    monkeypatch.setattr(optimising, "WARMING", (-1, -1))
    model = queens.model(8)
    model.add(csp.Predicate(lambda first: first < 4, model["q"][0]))
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert csp.count(model, executor=pool) == 46
        assert csp.solve(csp.load("golomb", n=7), executor=pool).objective == 25
        lock = threading.Lock()
        model.add(csp.Predicate(lambda first: bool(lock), model["q"][0]))
        with pytest.raises(csp.ModelError, match="cannot be sent"):
            csp.count(model, executor=pool)


NESTED = """
import multiprocessing, sys
import loky
import cspkit as csp
from cspkit.puzzles import queens, sudoku
from cspkit.solving.parallel import backend, optimising, scheduler

def answers():
    backend.BEFORE_STARTING = scheduler.BEFORE_STARTING = -1
    optimising.WARMING = -1, -1
    return (
        csp.count(queens.model(8), workers=2),
        csp.solve(csp.load("golomb", n=8), workers=2).objective,
        len(list(sudoku.solve_many(["1234" + "." * 12] * 600, workers=2))),
    )

fork = multiprocessing.get_context("fork")
with fork.Pool(1) as pool:
    print(pool.apply(answers))
with loky.ProcessPoolExecutor(1, context=fork) as pool:
    print(pool.submit(answers).result())
"""


def test_workers_inside_a_worker_of_another_pool():
    done = subprocess.run([sys.executable, "-c", NESTED], capture_output=True, text=True)
    assert done.stdout == "(92, 34, 600)\n" * 2, done.stderr


@pytest.mark.parametrize("kind", [ProcessPoolExecutor, ThreadPoolExecutor])
def test_a_users_pool_still_hears_ctrl_c(kind):
    with kind(1) as pool:
        assert csp.count(queens.model(6), executor=pool) == 4
        assert (
            signal.SIGINT not in pool.submit(signal.pthread_sigmask, signal.SIG_BLOCK, []).result()
        )


@pytest.mark.parametrize("kind", [ProcessPoolExecutor, ThreadPoolExecutor])
@pytest.mark.parametrize("calls", [1, 6])
def test_a_pool_that_is_shut_down_ends_the_wait(kind, calls):
    """With one call nothing is queued, so nothing is cancelled."""

    def endless(_):
        while True:
            stop_if_dismissed()
            time.sleep(0.01)

    pool = kind(1)
    (timer := threading.Timer(0.5, pool.shutdown, kwargs={"cancel_futures": True})).start()
    with pytest.raises(csp.LimitReached, match="executor cancelled"):
        list(ordered_map(endless, range(calls), 1, pool, tick=Budget(20).check))
    timer.join()


def test_a_fault_in_a_worker_is_blamed_on_its_line(tmp_path, cli):
    (path := tmp_path / "model.py").write_text(SLOW_MODEL)
    done = cli("solve", path, "--count", "--workers", 2, "-p", "fail=True")
    assert done.returncode == 2 and "line 13: ZeroDivisionError" in done.stderr


def test_ctrl_c_leaves_no_worker():
    started, workers = busy_family([*CSPKIT, "queens", "19", "--count", "--workers", "2"])
    os.killpg(started.pid, signal.SIGINT)
    output, errors = started.communicate(timeout=30)
    assert (started.returncode, output, errors.strip()) == (130, "", "interrupted")
    assert all_gone(workers)


def test_a_lost_worker_cuts_the_count_short():
    started, workers = busy_family([*CSPKIT, "solve", "queens", "-pn=19", "--count", "--workers=2"])
    workers[0].kill()
    output, errors = started.communicate(timeout=30)
    assert started.returncode == 3 and output.startswith("at least") and "worker died" in errors


def test_a_killed_count_resumes_and_leaves_no_worker(tmp_path, cli):
    (model := tmp_path / "model.py").write_text(SLOW_MODEL)
    path = tmp_path / "count"
    arguments = ["solve", str(model), "-p", "pause=0.02", "--count", "--checkpoint", str(path)]
    started, workers = busy_family([*CSPKIT, *arguments, "--workers", "2"])
    until(lambda: json.loads(path.read_text())["found"] != ["0x0"])
    started.kill()
    started.communicate(timeout=30)
    until(lambda: all_gone(workers))
    assert json.loads(path.read_text())["parts"]
    assert cli(*arguments).stdout == "50000\n"


def test_a_dask_cluster_survives_a_kill_and_stops_when_asked(tmp_path, cli):
    distributed = pytest.importorskip("distributed", reason="Dask is not installed")
    (path := tmp_path / "model.py").write_text(SLOW_MODEL)
    local = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    local["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        distributed.Client(cluster) as client,
    ):
        victims = list(client.run(os.getpid).values())[:1]

        def kill_one(stats):
            if victims and stats.details.get("split", {}).get("parts", 0) > 3:
                os.kill(victims.pop(), signal.SIGKILL)

        model = csp.load(path, pause=0.02)
        executor = client.get_executor()
        assert csp.count(model, executor=executor, progress=kill_one, time_limit=150) == 50_000
        assert not victims

        address = cluster.scheduler_address
        assert (
            cli("queens", 11, "--count", "--scheduler", address, "--time-limit", 60).stdout
            == "2680\n"
        )

        pigeons = csp.Model()  # a search for one solution, which would never end by itself
        holes = pigeons.array("hole", 15, range(14))
        pigeons.add(csp.Predicate(lambda *values: False, *holes))
        assert csp.solve(pigeons, executor=client, time_limit=1).status == "unknown"
        until(
            lambda: not any(client.run(lambda dask_worker: len(dask_worker.active_keys)).values())
        )

        assert csp.solve(csp.load("golomb", n=9), executor=client, time_limit=60).objective == 44

        task = client.submit(lambda: csp.count(queens.model(12), workers=2))
        assert task.result(60) == 14_200

        with pytest.raises(csp.LimitReached, match="scheduler"):
            closing = {"executor": executor, "progress": lambda _: client.close()}
            csp.count(queens.model(18), time_limit=60, **closing)
