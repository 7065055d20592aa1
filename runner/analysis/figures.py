"""Draws the figures of `lpf report`. figures.cpp sends JSON Lines and gets the files back in JSON."""

import base64
import io
import json
import math
import multiprocessing
import os
import re
import sys
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

T = TypeVar("T")
Interval = tuple[float, float, float]  # a value, and the low and high ends of its 95% interval
Lines = dict[str, list[tuple[float, Interval]]]  # by name; x is NaN for a value that holds at every x

MOST_PANELS = 6
MOST_LINES = 12
MOST_KINDS = 4
ROUNDING = 1e-12  # an error below this is none, and has no place on a logarithmic axis
# Okabe and Ito's colours, which colour-blind readers can tell apart; the markers survive grey print.
COLOURS = ["#D55E00", "#0072B2", "#009E73", "#CC79A7", "#000000", "#E69F00", "#56B4E9"]
METHODS = ["smc", "scai", "sr-actions", "s-actions", "auto"]  # these keep their colours in every report
MARKERS = "os^Dv<>PX*hp"
STYLE = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.titley": 1,  # finding it would lay out the ticks several more times
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#e6e6e6",
    "lines.linewidth": 1.3,
    "lines.markersize": 3.5,
    "pdf.fonttype": 42,  # publishers refuse Type 3
    "svg.hashsalt": "lpf",
}


@dataclass
class Group:
    """The runs that differ only in their trial."""

    scenario: dict[str, str]
    line: str  # the method, with its options other than the particle count
    particles: float
    by_truth: bool
    error: Interval
    seconds: Interval
    runs: int
    lost: int


@dataclass
class Panel:
    title: str
    x_label: str
    y_label: str
    lines: Lines
    log_y: bool = True
    x_names: list[str] = field(default_factory=list)


@dataclass
class Plot:
    name: str
    caption: str
    panels: list[Panel]


def split(items: Iterable[T], key: Callable[[T], str]) -> dict[str, list[T]]:
    parts = defaultdict(list)
    for item in items:
        parts[key(item)].append(item)
    return parts


def spread(items: list[T], most: int) -> list[T]:
    """At most `most` items, evenly spaced, with both ends."""
    if len(items) <= most:
        return items
    return [items[i * (len(items) - 1) // (most - 1)] for i in range(most)]


def read_groups(axes: list[str], rows: list[Any]) -> list[Group]:
    def interval(values: list[float | None]) -> Interval:
        value, low, high = (math.nan if v is None else v for v in values)
        return value, low, high

    first = axes.index("method")
    options = [
        i
        for i in range(first + 1, len(axes))
        if axes[i] != "particles" and len({row[0][i] for row in rows} - {""}) > 1
    ]
    groups = []
    for labels, by_truth, error, seconds, runs, lost in rows:
        named = {axis: label for axis, label in zip(axes, labels, strict=True) if label}
        scenario = {axis: named[axis] for axis in axes[:first] if axis in named}
        line = " ".join([labels[first], *(f"{axes[i]}={labels[i]}" for i in options if labels[i])])
        particles = float(named.get("particles", "nan"))
        groups.append(
            Group(scenario, line, particles, by_truth, interval(error), interval(seconds), runs, lost)
        )
    return groups


def describe(scenario: dict[str, str]) -> str:
    return ", ".join(f"{axis} = {value}" for axis, value in scenario.items())


def lines_of(groups: list[Group], x: Callable[[Group], float], y: Callable[[Group], Interval]) -> Lines:
    in_order = sorted(groups, key=lambda g: 0 if math.isnan(g.particles) else g.particles)
    return {line: [(x(g), y(g)) for g in own] for line, own in split(in_order, lambda g: g.line).items()}


def error_panel(title: str, x_label: str, groups: list[Group], x: Callable[[Group], float]) -> Panel:
    by_truth = groups[0].by_truth
    y_label = "mean Brier score" if by_truth else "median KL divergence"
    return Panel(title, x_label, y_label, lines_of(groups, x, lambda g: g.error), log_y=not by_truth)


def lost_panel(title: str, groups: list[Group]) -> Panel:
    def percent(group: Group) -> Interval:
        share = 100 * group.lost / group.runs
        return share, share, share

    lines = lines_of(groups, lambda g: g.particles, percent)
    return Panel(title, "particles", "runs collapsed or failed (%)", lines, log_y=False)


def time_panel(axis: str, slices: dict[str, list[Group]]) -> Panel:
    """Each method at its largest particle count."""
    lines: Lines = defaultdict(list)
    for position, groups in enumerate(slices.values()):
        for line, points in lines_of(groups, lambda g: g.particles, lambda g: g.seconds).items():
            lines[line].append((position, points[-1][1]))
    if not all(re.fullmatch(r"[\d.]+(e[-+]\d+)?", value) for value in slices):
        return Panel("", axis, "median seconds", lines, x_names=list(slices))
    sizes = [float(value) for value in slices]
    by_size = {line: sorted((sizes[int(i)], y) for i, y in points) for line, points in lines.items()}
    return Panel("", axis, "median seconds", by_size)


def slices_along(axis: str, groups: list[Group]) -> tuple[str, dict[str, list[Group]]]:
    """The groups by one axis, with the other axes held where that one has the most values."""
    held = split(groups, lambda g: describe({a: v for a, v in g.scenario.items() if a != axis}))
    choices = ((rest, split(own, lambda g: g.scenario[axis])) for rest, own in held.items())
    return max(choices, key=lambda choice: len(choice[1]))


def plots_of_kind(prefix: str, groups: list[Group]) -> Iterator[Plot]:
    """The plots for scenarios that have the same family or domain, and the same axes."""
    axes = list(groups[0].scenario)
    varying = [axis for axis in axes if len({g.scenario[axis] for g in groups}) > 1]
    for axis in varying or axes[-1:]:
        rest, slices = slices_along(axis, groups)
        shown = spread([(f"{axis} = {value}", own) for value, own in slices.items()], MOST_PANELS)
        where = f"by {axis} ({rest})"
        if any(not math.isnan(g.particles) for g in groups):
            panels = [error_panel(title, "particles", own, lambda g: g.particles) for title, own in shown]
            yield Plot(f"{prefix}-error-by-{axis}", f"Error against particles, {where}.", panels)
        if any(g.lost for _, own in shown for g in own):
            panels = [lost_panel(title, own) for title, own in shown]
            yield Plot(f"{prefix}-lost-by-{axis}", f"Runs that gave no answer, {where}.", panels)
        panels = [error_panel(title, "median seconds", own, lambda g: g.seconds[0]) for title, own in shown]
        yield Plot(f"{prefix}-error-against-time-by-{axis}", f"Error against time, {where}.", panels)
    if varying:
        along = {axis: slices_along(axis, groups) for axis in varying}
        panels = [time_panel(axis, slices) for axis, (_, slices) in along.items()]
        held = "; ".join(rest for rest, _ in along.values())
        caption = f"Time against size, each method with its most particles ({held})."
        yield Plot(f"{prefix}-time-against-size", caption, panels)


def sweep_plots(groups: list[Group]) -> Iterator[Plot]:
    kinds = split(groups, lambda g: f"{g.scenario.get('family')} {g.scenario.get('domain')} {[*g.scenario]}")
    taken: set[str] = set()
    for number, own in enumerate(list(kinds.values())[:MOST_KINDS], 1):
        prefix = own[0].scenario.get("family", "model")
        prefix = f"{prefix}-{number}" if prefix in taken else prefix
        taken.add(prefix)
        yield from plots_of_kind(prefix, own)


def history_plots(history: list[Any]) -> Iterator[Plot]:
    commits = [entry["commit"] for entry in history]
    distinct = all(commits) and len(set(commits)) == len(commits)
    names = commits if distinct else [f"{entry['commit']} {entry['file']}".strip() for entry in history]
    measures: dict[str, Lines] = defaultdict(lambda: defaultdict(list))
    for position, entry in enumerate(history):
        for measure, subject, ratio in entry["ratios"]:
            measures[measure][subject].append((position, ratio))
    for measure, lines in measures.items():
        subjects = list(lines)
        for first in range(0, len(subjects), MOST_LINES):
            some = {subject: lines[subject] for subject in subjects[first : first + MOST_LINES]}
            panel = Panel("", "commit", f"{measure}, relative to the first", some, False, names)
            name = f"history-of-{measure}-{1 + first // MOST_LINES}".removesuffix("-1")
            yield Plot(name, f"The history of {measure}, over the runs shared with the first file.", [panel])


def plain(text: str) -> str:
    """Text that matplotlib shows as it is: dollars would start a formula, an underscore hide a label."""
    short = text if len(text) <= 44 else f"{text[:14]}…{text[-29:]}"
    return " " * short.startswith("_") + re.sub(r"[\x00-\x1f]", " ", short).replace("$", r"\$")


def draw_line(axes: Any, panel: Panel, points: list[tuple[float, Interval]], style: int) -> Any:
    colour = COLOURS[style % len(COLOURS)]
    floor = ROUNDING if panel.log_y else -math.inf
    for x, y in points:
        if math.isnan(x) and y[0] > floor:
            return axes.axhline(y[0], color=colour, linestyle="--")
    xs = [x for x, _ in points]
    values, lows, highs = ([y[i] if y[i] > floor else math.nan for _, y in points] for i in range(3))
    # An interval that reaches 0 has no lower end on a logarithmic axis, so it runs well below the line.
    lows = [value / 10 if math.isnan(low) else low for low, value in zip(lows, values, strict=True)]
    axes.fill_between(xs, lows, highs, color=colour, alpha=0.15, linewidth=0)
    marker = MARKERS[style % len(MARKERS)]
    exact = [x for x, y in points if y[0] <= floor]
    on_axis = {"transform": axes.get_xaxis_transform(), "clip_on": False, "zorder": 3, "scaley": False}
    on_axis["in_layout"] = False  # an empty line would claim the figure's corner and squeeze the panels
    axes.plot(exact, [0] * len(exact), marker, color=colour, markerfacecolor="white", markersize=5, **on_axis)
    return axes.plot(xs, values, color=colour, marker=marker, markevery=1 + len(xs) // 20)[0]


def scale_axes(axes: Any, panel: Panel) -> None:
    points = [point for line in panel.lines.values() for point in line]
    if panel.log_y and any(y[0] > ROUNDING for _, y in points):
        axes.set_yscale("log")
    xs = sorted({x for x, _ in points if not math.isnan(x)})
    if panel.x_names:
        ticks = spread(list(range(len(panel.x_names))), 20)
        axes.set_xticks(ticks, [plain(panel.x_names[i]) for i in ticks], rotation=30, ha="right")
    elif xs and xs[0] > 0 and xs[-1] >= 8 * xs[0]:
        axes.set_xscale("log")
    if not panel.x_names and 0 < len(xs) <= 6 and panel.x_label != "median seconds":
        # Ticks at the values themselves, but not so close that their labels touch.
        place = math.log if axes.get_xscale() == "log" else float
        gap = (place(xs[-1]) - place(xs[0])) / 7
        kept = [x for x, later in zip(xs, xs[1:], strict=False) if place(later) - place(x) >= gap] + xs[-1:]
        axes.set_xticks(kept, [f"{x:g}" for x in kept])
        axes.xaxis.set_minor_locator(NullLocator())


def draw(plot: Plot, styles: dict[str, int]) -> Any:
    count = len(plot.panels)
    columns = 2 if count == 4 else min(count, 3)
    rows = -(-count // columns)
    height = 2.3 * rows + 0.5 + 0.8 * any(panel.x_names for panel in plot.panels)
    figure = Figure(
        figsize=(7 if columns > 1 or plot.panels[0].x_names else 4.2, height), layout="constrained"
    )
    handles: dict[str, Any] = {}
    first = None
    alike = len({panel.y_label for panel in plot.panels}) == 1
    for index, panel in enumerate(plot.panels):
        axes = figure.add_subplot(rows, columns, index + 1, sharey=first if alike else None)
        first = first or axes
        for name, points in list(panel.lines.items())[:MOST_LINES]:
            handles[name] = draw_line(axes, panel, points, styles[name])
        scale_axes(axes, panel)
        axes.set(title=plain(panel.title), xlabel=plain(panel.x_label))
        if index % columns == 0 or not alike:
            axes.set_ylabel(panel.y_label)
        else:
            axes.tick_params(labelleft=False, which="both")
    # Over several decades minor ticks are clutter, and most of the work.
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        low, high = axis.get_view_interval()
        if axis.get_scale() == "log" and high > 100 * low:
            axis.set_minor_locator(NullLocator())
    labels = [plain(name) for name in handles]
    per_row = max(1, int(figure.get_figwidth() * 14) // (7 + max(map(len, labels))))
    figure.legend(
        handles.values(), labels, loc="lower center", bbox_to_anchor=(0.5, 1), ncol=per_row, frameon=False
    )
    return figure


def encoded(figure: Any, form: str) -> str:
    file = io.BytesIO()
    undated = {"Date": None} if form == "svg" else {"CreationDate": None}
    figure.savefig(file, format=form, bbox_inches="tight", metadata=undated)
    return base64.b64encode(file.getvalue()).decode()


def files_of(plot: Plot, styles: dict[str, int], formats: list[str]) -> dict[str, str]:
    figure = draw(plot, styles)
    if any(len(panel.lines) > MOST_LINES for panel in plot.panels):
        plot.caption += f" Only the first {MOST_LINES} settings are drawn."
    forms = {form: encoded(figure, form) for form in formats}
    return {"name": re.sub(r"[^\w-]", "_", plot.name), "caption": plot.caption, **forms}


def main() -> None:
    heading, *rows = (json.loads(line) for line in sys.stdin.buffer)
    matplotlib.rcdefaults()
    matplotlib.rcParams.update(STYLE)
    warnings.simplefilter("ignore")  # a glyph that the font lacks is no reason to alarm anyone
    plots = [*history_plots(heading["history"]), *sweep_plots(read_groups(heading["axes"], rows))]
    names = (name for plot in plots for panel in plot.panels for name in list(panel.lines)[:MOST_LINES])
    styles = {name: style for style, name in enumerate(dict.fromkeys([*METHODS, *names]))}
    # Forked workers inherit the settings above, and this script, which is in no file.
    workers = max(1, min(len(plots), len(os.sched_getaffinity(0))))
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        files = list(pool.map(partial(files_of, styles=styles, formats=heading["formats"]), plots))
    json.dump(files, sys.stdout)


if __name__ == "__main__":
    main()
