"""A study's figures as a picture. Importing this needs the `plot` extra."""

import io
import textwrap
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from highwater.tools.milhouse.days import MEASURES, Tally
from highwater.tools.milhouse.study import Study
from highwater.tools.statistics import Estimate

_BARS = 40
_INK = "#0072b2"
# Told apart by readers with any common colour blindness.
_COLOURS = {
    "murdered": "#cc79a7",
    "beaten": "#d55e00",
    "eaten": "#009e73",
    "out_of_pants": "#0072b2",
    "out_of_steps": "#e69f00",
}


def draw(study: Study, file_type: str) -> bytes:
    figure = Figure(figsize=(12, 6), layout="constrained")
    figure.suptitle(textwrap.fill(f"Milhouse: {study.title()}", 120), parse_math=False)
    panels = figure.subplot_mosaic(
        [["endings", *MEASURES[:2]], ["endings", *MEASURES[2:]]], width_ratios=[1.4, 1, 1]
    )
    for axes in panels.values():
        axes.spines[["top", "right"]].set_visible(False)
    panels["endings"].set_title("Endings, with 95% intervals")
    if study.swept:
        _draw_sweep(study, panels)
    else:
        _draw_endings(study.tallies[0], panels["endings"])
        for measure in MEASURES:
            _draw_histogram(study.tallies[0], measure, panels[measure])
    picture = io.BytesIO()
    figure.savefig(picture, format=file_type, dpi=120)
    return picture.getvalue()


def _draw_endings(tally: Tally, axes: Axes) -> None:
    reasons = tally.reasons()
    shares = [tally.share(reason) for reason in reasons]
    errors = [[s.value - s.low for s in shares], [s.high - s.value for s in shares]]
    colours = [_COLOURS[reason] for reason in reasons]
    bars = axes.bar(reasons, [s.value for s in shares], yerr=errors, color=colours, capsize=4)
    axes.bar_label(bars, [f"{s.value:.1%}" for s in shares], padding=3)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.tick_params("x", labelsize="small")


def _draw_histogram(tally: Tally, measure: str, axes: Axes) -> None:
    start, width, counts = tally.histogram(measure, _BARS)
    edges = [start + bar * width - 0.5 for bar in range(len(counts) + 1)]
    mean = tally.mean(measure)
    axes.stairs(counts, edges, fill=True, color=_INK)
    axes.axvline(mean.value, color="black", linestyle="--", linewidth=1)
    margin = f" ± {mean.margin:,.1f}" if mean.interval() else ""
    axes.set(title=f"{measure.capitalize()}: mean {mean.value:,.1f}{margin}", ylabel="days")


def _draw_sweep(study: Study, panels: dict[str, Axes]) -> None:
    tallies = study.begun()
    values = [int(study.value(tally)) for tally in tallies]
    for reason in study.reasons():
        shares = [tally.share(reason) for tally in tallies]
        _draw_band(panels["endings"], values, shares, _COLOURS[reason], reason)
    panels["endings"].yaxis.set_major_formatter(PercentFormatter(1))
    panels["endings"].legend(frameon=False)
    for measure in MEASURES:
        _draw_band(panels[measure], values, [tally.mean(measure) for tally in tallies], _INK)
        panels[measure].set_title(f"Mean {measure}")
    for axes in panels.values():
        axes.set_xlabel(study.swept or "")
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))


def _draw_band(
    axes: Axes, values: list[int], estimates: Sequence[Estimate], colour: str, label: str = ""
) -> None:
    middle, low, high = zip(*estimates, strict=True)
    axes.plot(values, middle, color=colour, label=label, marker=".")
    axes.fill_between(values, low, high, color=colour, alpha=0.2, linewidth=0)
