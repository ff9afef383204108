"""A study's plots. matplotlib is optional, so import this module only to draw."""

import io
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any

from cspkit.analysis.comparing.measures import Point
from cspkit.analysis.comparing.runs import Row
from cspkit.errors import CspError
from cspkit.files import FilePath, replacing

try:
    from matplotlib import rc_context
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D
    from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, PercentFormatter
except ModuleNotFoundError:
    raise CspError("plots need matplotlib: pip install matplotlib") from None

Times = Sequence[float | None]  # None where a run was not solved

# Okabe and Ito's colours, and a marker for each, so that no one needs colour vision.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "os^DvPX*"


class Plot(Figure):
    """A figure that a notebook shows without pyplot."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png")
        return picture.getvalue()


def save(figure: Figure, *paths: FilePath) -> None:
    """With TrueType fonts, as publishers refuse matplotlib's default kind."""
    for path in paths:
        with replacing(path) as scratch, rc_context({"pdf.fonttype": 42}):
            figure.savefig(scratch, format=Path(path).suffix[1:].lower(), dpi=150)


def sweep(parameter: str, panels: Mapping[str, Mapping[str, Sequence[Point]]]) -> Figure:
    figure = Plot(figsize=(2.2 + 4 * len(panels), 3.8), layout="constrained")
    keys: dict[str, Line2D] = {}
    cut_short = False
    for place, (measure, series) in enumerate(panels.items(), start=1):
        axes = figure.add_subplot(1, len(panels), place)
        for number, (label, points) in enumerate(series.items()):
            keys[label] = _line(axes, number, points)
            cut_short |= any(p.value is not None and not p.complete for p in points)
        _label(axes, parameter, measure, [point for each in series.values() for point in each])
    if cut_short:
        keys["hollow: cut short"] = Line2D([], [], color="grey", marker="o", mfc="white", ls="")
    return _with_legend(figure, keys)


def cactus(times: Mapping[str, Times], limit: float, unit: str) -> Figure:
    figure, axes = _single(6.6, 4)
    keys = {}
    for number, (label, each) in enumerate(times.items()):
        solved = sorted(seconds for seconds in each if seconds is not None)
        style = _style(number, markersize=4, markevery=max(len(solved) // 40, 1))
        (line,) = axes.plot(range(1, len(solved) + 1), solved, **style)
        keys[f"{label} ({len(solved)})"] = line
    keys["time limit"] = axes.axhline(limit, color="grey", linestyle=":")
    runs = max(map(len, times.values()))
    axes.set(xlabel=f"runs solved, of {runs:,}", ylabel=unit, xlim=(0, runs * 1.02 + 0.1))
    axes.set(yscale="log", ylim=_span(times.values(), limit))
    axes.xaxis.set_major_locator(_whole_numbers())
    _plain_numbers(axes.yaxis)
    return _with_legend(figure, keys)


def scatter(one: tuple[str, Times], other: tuple[str, Times], limit: float, unit: str) -> Figure:
    """A run that a solver did not solve is hollow, and lies on that solver's limit."""
    figure, axes = _single(4.6, 4.8)
    pairs, span = list(zip(one[1], other[1], strict=True)), _span([one[1], other[1]], limit)
    keys = {}
    for label, solved in ("solved by both", True), ("not solved, set at the limit", False):
        points = [(x or limit, y or limit) for x, y in pairs if bool(x and y) == solved]
        if points:
            style = _style(not solved, mfc=None if solved else "none", ls="", alpha=0.8)
            (keys[label],) = axes.plot(*zip(*points, strict=True), **style)
    axes.plot(span, span, color="grey", linewidth=1)
    for factor in 10, 0.1:
        ends = [factor * end for end in span]
        (keys["10 times as long"],) = axes.plot(span, ends, color="grey", linewidth=0.6, ls="--")
    for line in axes.axhline, axes.axvline:
        keys["time limit"] = line(limit, color="grey", linestyle=":")
    axes.set(xscale="log", yscale="log", xlim=span, ylim=span, aspect="equal")
    for axis, (label, _) in (axes.xaxis, one), (axes.yaxis, other):
        axis.set_label_text(f"{label}, {unit}", parse_math=False)
        _plain_numbers(axis)
    return _with_legend(figure, keys, "outside lower center", 2)


def objective(instance: str, rows: Mapping[str, Sequence[Row]]) -> Figure:
    """A line for each seed, with a marker at each solution, until the run's end."""
    figure, axes = _single(6.6, 4)
    keys, bounds = {}, []
    for number, (label, each) in enumerate(rows.items()):
        for row in each:
            style = _style(number, drawstyle="steps-post")
            end = max([row.seconds, *(moment.seconds for moment in row.history)])
            if steps := _steps(row, "objective", end):
                marked = list(range(0, len(steps[0]) - 1, len(steps[0]) // 40 + 1))
                (keys[label],) = axes.plot(*steps, **style, markersize=4, markevery=marked)
                if row.status == "optimal":
                    axes.plot(steps[0][-1], steps[1][-1], "*", ms=13, color=style["color"])
            if steps := _steps(row, "bound", end):
                bounds.append(
                    (steps, _style(number, drawstyle="steps-post", marker="", ls="--", lw=1))
                )
        if label not in keys:
            keys[f"{label} (no solution)"] = Line2D([], [], **_style(number))
    low, high = axes.get_ylim()
    reach = max(abs(low), abs(high), high - low)  # a bound further off would flatten the rest
    near = [x for steps, _ in bounds for x in steps[1] if low - reach <= x <= high + reach]
    low, high = min([low, *near]), max([high, *near])
    for steps, style in bounds:
        axes.plot(*steps, **style)
    axes.set_ylim(low - (high - low) / 20, high + (high - low) / 20)
    if bounds:
        keys["bound"] = Line2D([], [], color="grey", ls="--", linewidth=1)
    if any(row.status == "optimal" for each in rows.values() for row in each):
        keys["proved optimal"] = Line2D([], [], color="grey", marker="*", ms=13, ls="")
    axes.set(xlabel="seconds", ylabel="objective", xscale="log")
    axes.set_title(instance, parse_math=False)
    axes.yaxis.set_major_locator(_whole_numbers())
    axes.yaxis.set_major_formatter("{x:,.12g}")
    _plain_numbers(axes.xaxis)
    return _with_legend(figure, keys)


def _steps(row: Row, name: str, end: float) -> tuple[list[float], list[float]] | None:
    """The times at which the objective or the bound took each value, and last the run's end."""
    firsts: dict[float, float] = {}
    for moment in row.history:
        if (value := getattr(moment, name)) is not None:
            firsts.setdefault(float(value), moment.seconds)
    if not firsts:
        return None
    times, values = list(firsts.values()), list(firsts)
    return [*times, end], [*values, values[-1]]


def _single(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Plot(figsize=(width, height), layout="constrained")
    return figure, figure.add_subplot()


def _style(number: int, **more: Any) -> dict[str, Any]:
    colour, marker = COLOURS[number % len(COLOURS)], MARKERS[number % len(MARKERS)]
    return {"color": colour, "marker": marker, **more}


def _whole_numbers() -> MaxNLocator:
    return MaxNLocator(steps=[1, 2, 5, 10], integer=True)


def _span(times: Iterable[Times], limit: float) -> tuple[float, float]:
    solved = [seconds for each in times for seconds in each if seconds]
    return min([*solved, limit / 10]) / 1.5, max([*solved, limit]) * 1.5


def _plain_numbers(axis: Axis) -> None:
    """On a logarithmic axis."""
    low, high = axis.get_view_interval()
    if low > 0 and high < 3 * low:
        axis.set_major_locator(MaxNLocator(5))
    elif low > 0 and high < 300 * low:  # powers of ten alone would be too few to read a figure from
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter("{x:,.12g}")
    axis.set_minor_formatter(NullFormatter())


def _with_legend(
    figure: Figure, keys: Mapping[str, Line2D], place: Any = "outside right upper", columns: int = 1
) -> Figure:
    for axes in figure.axes:
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    legend = figure.legend(
        keys.values(), ["-"] * len(keys), loc=place, ncols=columns, frameon=False
    )
    for text, label in zip(legend.get_texts(), keys, strict=True):
        text.set(text=textwrap.fill(label, 28), parse_math=False)
    return figure


def _line(axes: Axes, number: int, points: Sequence[Point]) -> Line2D:
    """The medians, in a band from the least repeat to the greatest."""
    colour, marker = _style(number).values()
    numeric = all(isinstance(point.size, Real) for point in points)
    points = [point for point in points if point.value is not None]
    sizes = [point.size if numeric else str(point.size).replace("$", r"\$") for point in points]
    values = [float(point.value or 0) for point in points]
    (line,) = axes.plot(sizes, values, color=colour, marker=marker)
    lows, highs = [float(p.low) for p in points], [float(p.high) for p in points]
    axes.fill_between(sizes, lows, highs, color=colour, alpha=0.15, linewidth=0)
    for size, value, point in zip(sizes, values, points, strict=True):
        if not point.complete:
            axes.plot([size], [value], color=colour, marker=marker, markerfacecolor="white")
    return line


def _label(axes: Axes, parameter: str, measure: str, points: Sequence[Point]) -> None:
    axes.set_xlabel(parameter, parse_math=False)
    axes.set_ylabel(measure)
    if measure == "solvable":
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    elif measure in ("objective", "bound"):
        axes.yaxis.set_major_locator(_whole_numbers())
    elif all(point.low > 0 for point in points if point.value is not None):
        axes.set_yscale("log")
        _plain_numbers(axes.yaxis)
    else:
        axes.set_yscale("symlog", linthresh=1)  # logarithmic, with room for 0
        axes.set_ylim(bottom=0)
        _plain_numbers(axes.yaxis)
    if all(isinstance(point.size, int) for point in points):
        axes.xaxis.set_major_locator(_whole_numbers())
