"""Turns one run's figures into Markdown tables and a chart."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed import history, races, recall
from benchmarks.speed.contenders import LOGS, PEERS, POSTGRES_PEERS, in_process_name, over_http_name
from benchmarks.speed.load import Figure

FLOOR = "asyncpg alone"

# By work, then by who did it.
Figures = dict[str, dict[str, Figure]]


class Target(NamedTuple):
    """Turnlog's rate for `work` is to be `ratio` times the best of `rivals` at `rivals_work`."""

    work: str
    over_http: bool
    ratio: float
    rivals: Iterable[str]
    rivals_work: str | None = None


TARGETS = [
    Target(races.APPEND_ONE, False, 2, PEERS),
    Target(races.APPEND_ONE, True, 1, PEERS),
    Target(races.APPEND_HUNDREDS, False, 2, POSTGRES_PEERS),
    Target(races.APPEND_HUNDREDS, True, 2, POSTGRES_PEERS),
    Target(history.IMPORT, False, 2, POSTGRES_PEERS, races.APPEND_HUNDREDS),
    Target(races.CONTEXT, False, 2, ["RedisSession"]),
    Target(races.CONTEXT, True, 3, POSTGRES_PEERS),
    Target(recall.RECALL, False, 5, [recall.MEM0]),
    Target(history.REPLAY, False, 1 / 3, [FLOOR], races.COPY),
]


class Comparison(NamedTuple):
    title: str
    target: float
    rival: str
    rival_rate: float
    rates: list[float]

    @property
    def ratios(self) -> list[float]:
        return [rate / self.rival_rate for rate in self.rates]

    @property
    def verdicts(self) -> list[str]:
        return [
            f"{rate:,.0f}/s, " + (f"**{ratio:.2f}x**" if ratio >= self.target else f"{ratio:.2f}x (missed)")
            for rate, ratio in zip(self.rates, self.ratios, strict=True)
        ]


def compare(figures: Figures) -> list[Comparison]:
    """Each target that this run measured both sides of."""
    comparisons = []
    for work, over_http, ratio, rivals, rivals_work in TARGETS:
        names = [(over_http_name if over_http else in_process_name)(log) for log in LOGS]
        ours, theirs = figures.get(work, {}), figures.get(rivals_work or work, {})
        if {*names} <= ours.keys() and {*rivals} <= theirs.keys():
            best = max(rivals, key=lambda rival: theirs[rival].value)
            title = f"{work}, over HTTP" if over_http else work
            comparisons.append(Comparison(title, ratio, best, theirs[best].value, [ours[name].value for name in names]))
    return comparisons


def tables(figures: Figures) -> str:
    logs = [f"{log.title()} log" for log in LOGS]
    ratios = [
        [row.title, f"{row.rival} {row.rival_rate:,.0f}/s", f"{row.target:.2g}x", *row.verdicts]
        for row in compare(figures)
    ]
    ours = [in_process_name(log) for log in LOGS]
    alone = {work: by_name for work, by_name in figures.items() if by_name.keys() <= {*ours}}
    raced = [
        [work, name, _cell(figure)] for work in figures if work not in alone for name, figure in figures[work].items()
    ]
    others = [
        [work, *(_cell(by_name[name]) if name in by_name else "" for name in ours)] for work, by_name in alone.items()
    ]
    return "\n\n".join(
        _table(heads, rows)
        for heads, rows in (
            (["Work", "Against", "Target", *logs], ratios),
            (["Work", "By", "Rate (p50, p99)"], raced),
            (["Work", *logs], others),
        )
        if rows
    )


def chart(figures: Figures, path: Path) -> None:
    from matplotlib.figure import Figure as Drawing

    rows = compare(figures)
    drawing = Drawing(figsize=(9, 0.55 * len(rows) + 1.2), layout="constrained")
    axes = drawing.subplots()
    for index, (log, colour) in enumerate(zip(LOGS, ("#2f6f9f", "#e0913a"), strict=True)):
        places = [number + 0.38 * (index - 0.5) for number in range(len(rows))]
        axes.barh(places, [row.ratios[index] for row in rows], 0.36, color=colour, label=f"{log.title()} log")
        for place, row in zip(places, rows, strict=True):
            axes.text(max(*row.ratios, row.target) + 0.08, place, f"{row.ratios[index]:.2f}x", va="center", fontsize=8)
    targets = [row.target for row in rows]
    axes.scatter(targets, range(len(rows)), s=600, marker="|", color="black", label="Target", zorder=3)
    axes.set_yticks(
        range(len(rows)), [f"{row.title.replace('`', '')}\nagainst {row.rival}" for row in rows], fontsize=8
    )
    axes.set_xlabel("Turnlog's rate as a multiple of the other's, in one run")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, markerscale=0.5)
    drawing.savefig(path, dpi=110)


def _cell(figure: Figure) -> str:
    amount = f"{figure.value:,.{0 if figure.value >= 100 else 2}f}{figure.unit}"
    return amount if figure.p50 is None else f"{amount} ({figure.p50:.2f}, {figure.p99:.2f} ms)"


def _table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *rows))
