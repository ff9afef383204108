"""Commands as real processes: closed pipes, Ctrl-C, and progress on a terminal only."""

import os
import random
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

pty = pytest.importorskip("pty")

PARITY = """
import cspkit as csp
def build():
    model = csp.Model()
    model.add(csp.Predicate(lambda *bits: sum(bits) == 61, *model.array("x", 60, range(2))))
    return model
"""

ENDLESS = [
    *(
        f"solve queens -p n=24 --count --backend {backend}"
        for backend in ("native", "dlx", "cpsat", "textbook", "python-constraint")
    ),
    "solve parity.py --backend local",
    "compare queens -p n=24 --count",
    "explain parity.py",
    "trace parity.py --max-events 100000000 -o trace.html",
    "queens 24 --count",
    "tile 12x12 --pieces dominoes.txt --all",
    f"sudoku solve {'.' * 81} --count",
    "sudoku generate --number 1000000",
    f"sudoku shuffle {'.' * 81} --number 1000000000 -o out.txt",
    "solve asleep.py -o out.txt",
    "crossword fill open.txt --time-limit 600",
    "crossword layout words.txt --time-limit 600",
    "crossword wordsearch few.txt --number 1000 --size 100x100",
]

TALKATIVE = [
    "--help",
    "models",
    "solve queens -p n=24 --all",
    "compare send_more --backends native,textbook",
    "explain send_more",
    "trace australia",
    "queens 24",
    "tile 12x12 --pieces dominoes.txt --all",
    f"sudoku solve {'.' * 81} --all",
    "sudoku generate --number 1000000",
    "crossword match ??? --words words.txt",
    "crossword wordsearch few.txt",
]


@pytest.fixture
def start(tmp_path):
    letters = random.Random(0).choices
    words = ["".join(letters("aeioustrn", k=3 + at % 6)) for at in range(600)]
    (tmp_path / "words.txt").write_text("\n".join(words))
    (tmp_path / "few.txt").write_text("planet\ncomet\n")
    (tmp_path / "dominoes.txt").write_text("D: any\n##\n")
    (tmp_path / "open.txt").write_text(("." * 9 + "\n") * 9)
    (tmp_path / "asleep.py").write_text("import time\ntime.sleep(600)\n")
    (tmp_path / "parity.py").write_text(PARITY)

    @contextmanager
    def running(command, **streams):
        process = subprocess.Popen(
            [sys.executable, "-m", "cspkit", *command.split()],
            cwd=tmp_path,
            env={**os.environ, "TERM": "xterm"},
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # `&` ignores it
            **streams,
        )
        with process:
            try:
                yield process
            finally:
                process.kill()

    return running


@pytest.mark.parametrize("command", ENDLESS)
def test_long_work_shows_progress_and_stops_at_ctrl_c(start, command, tmp_path):
    screen, terminal = pty.openpty()
    files = set(tmp_path.iterdir())
    with start(command, stdout=subprocess.DEVNULL, stderr=terminal) as process:
        shown, deadline = b"", time.monotonic() + 30
        while "⠋".encode() not in shown:
            assert process.poll() is None and time.monotonic() < deadline, shown[-500:]
            shown += os.read(screen, 9999) if select.select([screen], [], [], 0.1)[0] else b""
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 130
        while select.select([screen], [], [], 0)[0]:
            shown += os.read(screen, 9999)
    os.close(screen)
    os.close(terminal)
    assert b"Traceback" not in shown and set(tmp_path.iterdir()) == files
    assert shown.rfind(b"\x1b[?25h") > shown.rfind(b"\x1b[?25l")  # the cursor is given back


def test_nothing_is_drawn_in_a_pipe(start):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with start("queens 24 --count --time-limit 1.5", **pipes) as process:
        said = process.communicate()[0]
    assert process.returncode == 3
    assert b"\x1b" not in said and b"\r" not in said


@pytest.mark.parametrize("command", TALKATIVE)
def test_a_closed_pipe_ends_a_command_quietly(start, command):
    reader, writer = os.pipe()
    os.close(reader)
    with start(command, stdout=writer, stderr=subprocess.PIPE) as process:
        os.close(writer)
        said = process.communicate(timeout=60)[1]
    assert process.returncode == 141, said
    assert b"Traceback" not in said and b"Broken" not in said


@pytest.mark.parametrize("command", ["solve golomb", "solve no-such-file.py"])
def test_so_does_one_that_takes_the_messages_too(start, command):
    reader, writer = os.pipe()
    os.close(reader)
    with start(command, stdout=writer, stderr=writer) as process:
        os.close(writer)
        assert process.wait(60) == 141


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("both", [False, True])
def test_a_full_disk_under_standard_output(start, both):
    with open("/dev/full", "w") as full:
        streams = {"stdout": full, "stderr": full if both else subprocess.PIPE}
        with start("queens 8", **streams) as process:
            said = process.communicate(timeout=60)[1]
    assert process.returncode == 2
    assert both or said == b"the output cannot be written: No space left on device\n"


def test_a_terminated_command_leaves_no_scratch_file(start, tmp_path):
    files, deadline = set(tmp_path.iterdir()), time.monotonic() + 30
    with start("queens 24 --count -o out.txt") as process:
        while not any(path.suffix == ".txt" for path in set(tmp_path.iterdir()) - files):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        time.sleep(0.05)
        process.terminate()
        assert process.wait(10) == 143
    assert set(tmp_path.iterdir()) == files


def test_a_termination_that_is_swallowed_comes_again(start, tmp_path):
    (tmp_path / "deaf.py").write_text(
        "import contextlib, signal, time\n"
        "with contextlib.suppress(BaseException):\n"
        "    signal.raise_signal(signal.SIGTERM)\n"
        "while True:\n"
        "    time.sleep(0.01)\n"
    )
    with start("solve deaf.py") as process:
        assert process.wait(30) == 143


def test_a_crash_does_not_read_as_no_solution():
    program = "from cspkit.cli import main; main.run = lambda: 1 / 0; main.main()"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert done.returncode == 70 and b"ZeroDivisionError" in done.stderr


def test_one_ctrl_d_ends_a_typed_puzzle(start):
    keyboard, terminal = pty.openpty()
    with start("sudoku solve - --count", stdin=terminal, stdout=subprocess.PIPE) as process:
        os.write(keyboard, b"1... ..2. .3.. ...4\n\x04")
        assert process.communicate(timeout=30)[0] == b"1\n"
    os.close(keyboard)
    os.close(terminal)
