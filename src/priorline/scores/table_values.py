"""A table of scores as named numbers, for a file of parameters."""

from collections.abc import Mapping
from typing import Any

from priorline.scores.table import ScoreTable

SCALES = {
    "mean_total": "the usual total",
    "margin_sd": "the scatter of margins about their forecasts",
    "total_sd": "the scatter of totals about their forecasts",
    "win_premium": "what a win says of an edge beyond its margin, in sds of the margin",
}
GROUPS = {
    "margin": "margin_weights",
    "total": "total_weights",
    "side": "side_weights",
    "final": "final_weights",
    "overtime": "overtime_shares",
    "shootout": "shootout_shares",
}


def table_values(table: ScoreTable) -> dict[str, float]:
    """Names such as total_sd, margin.3 and final.2-1."""
    values = {name: float(getattr(table, name)) for name in SCALES}
    for group, field in GROUPS.items():
        for key, value in getattr(table, field).items():
            values[f"{group}.{'{}-{}'.format(*key) if group == 'final' else key}"] = value
    return values


def table_from(values: Mapping[str, float]) -> ScoreTable:
    fields: dict[str, Any] = {field: {} for field in GROUPS.values()}
    for name, value in values.items():
        group, _, key = name.partition(".")
        is_share = group in ("overtime", "shootout", "win_premium")
        if not (0 <= value <= 1 if is_share else value > 0):
            raise ValueError(f"scores.{name} cannot be {value}")
        if name not in SCALES:
            fields[GROUPS[group]][tuple(map(int, key.split("-"))) if group == "final" else int(key)] = value
    fields |= {name: values[name] for name in SCALES}
    return ScoreTable(**fields)
