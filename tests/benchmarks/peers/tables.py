"""Prints results as Markdown."""

import statistics
from dataclasses import dataclass, field

from .measure import Result


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def cell(result: Result) -> str:
    if result.failure == "time":
        return f">{figure(result.seconds)}"
    if result.failure:
        return "skipped" if result.failure == "skipped" else "fails"
    return figure(result.seconds)


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    print("|---" * len(columns) + "|", flush=True)


@dataclass
class Ratios:
    """How many times as fast as a peer lpf is, on each instance."""

    name: str
    values: dict[str, float] = field(default_factory=dict)

    def add(self, label: str, peer_seconds: float, lpf_seconds: float) -> str:
        self.values[label] = peer_seconds / lpf_seconds
        return figure(self.values[label])

    def summarise(self) -> None:
        if self.values:
            mean = statistics.geometric_mean(self.values.values())
            worst = min(self.values, key=lambda label: self.values[label])
            print(
                f"\n{self.name}: geometric mean {figure(mean)} over {len(self.values)};"
                f" lowest {figure(self.values[worst])}, on {worst}."
            )
