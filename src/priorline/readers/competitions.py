"""Files that hold several competitions, or groups of teams that never meet."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from priorline.core.league import League
from priorline.core.names import fold
from priorline.errors import PriorlineError, some_of, warn
from priorline.readers.names import SIDES
from priorline.readers.tables import Table
from priorline.readers.values import tidy

NAMES_SHOWN = 8
_OPTION = "--competition picks one."
_COMPETITION = pl.col("competition")


def labels(table: Table) -> pl.Series:
    """Each row's competition, as the file names it. A number takes its heading, as in "tier 2"."""
    field = "competition" if "competition" in table else "league"

    def label(text: str) -> str:
        return f"{table.heading(field)} {text}" if text.isdigit() else tidy(text)

    return table.parse(field, label, pl.String).alias("competition")


def _is_named(label: str, choice: str) -> bool:
    return fold(label) == fold(choice) or (choice.isdigit() and label.endswith(f" {choice}"))


def chosen_competition(tables: Sequence[Table], choice: str | None) -> tuple[list[Table], str | None]:
    """The rows of the chosen competition. Where files name none, the choice is left to `of_group`."""
    named = [labels(table) for table in tables] if choice else []
    if not choice or not any(each.count() for each in named):
        return list(tables), choice
    found = _matches(pl.concat(named), choice)
    kept = (table.cells.filter(each.is_in(found)) for table, each in zip(tables, named, strict=True))
    return [table.with_cells(cells) for table, cells in zip(tables, kept, strict=True)], None


def of_group(games: pl.DataFrame, choice: str | None) -> pl.DataFrame:
    if not choice:
        return games
    return games.filter(_COMPETITION.is_in(_matches(games["competition"], choice))).with_columns(
        competition=None
    )


def _matches(named: pl.Series, choice: str) -> list[str]:
    names = named.drop_nulls().unique(maintain_order=True).to_list()
    if found := [name for name in names if _is_named(name, choice)]:
        return found
    others = f"Choose from: {some_of(names, 5 * NAMES_SHOWN)}" if names else "They are all of one"
    raise PriorlineError(f"The games have no competition {choice!r}. {others}.")


def _groups(games: pl.DataFrame, *, by_label: bool) -> NDArray[np.int64]:
    """A number for each game, the same for games that are linked by their teams or else by their label."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    home, away = (games[f"{side}_number"].cast(pl.Int64).to_numpy() for side in SIDES)
    others = [away]
    if by_label:
        others.append(games.select(pl.first("home_number").over("competition")).to_series().to_numpy())
    teams, ends = max(home.max(), away.max()) + 1, (np.tile(home, len(others)), np.concatenate(others))
    _, group = connected_components(coo_array((np.ones(len(ends[0])), ends), (teams, teams)), directed=False)
    return np.asarray(group[home], np.int64)


def with_competitions(games: pl.DataFrame, league: League, *, quiet: bool) -> pl.DataFrame:
    """The games, with a `competition` only if their teams fall into groups that do not meet."""
    named = games["competition"].drop_nulls().unique(maintain_order=True)
    whole = games.with_columns(competition=pl.lit(None, pl.String))
    if league.teams:
        return whole
    if named.len() > 1:  # promotion links tiers, but not within a season
        seasons = games.with_row_index().partition_by("season")
        grouped = pl.concat(each.with_columns(group=_groups(each, by_label=True)) for each in seasons).sort(
            "index"
        )
        in_one = grouped.select(pl.col("group").n_unique().over("season").max()).item() == 1
        if in_one and not np.ptp(_groups(games, by_label=True)):
            warn(
                f"These competitions share teams, and count as one: {some_of(named, NAMES_SHOWN)}. {_OPTION}"
            )
            return whole
        name = _COMPETITION.fill_null("unnamed").mode().min().over("season", "group")
    else:
        group = _groups(games, by_label=False)
        if not np.ptp(group):
            return whole
        grouped, teams = games.with_columns(group=group), pl.col("home").append(pl.col("away"))
        groups = grouped.group_by("group").agg(teams.min(), settled=pl.len() >= teams.n_unique().clip(3))
        if groups["settled"].sum() == 1 and np.bincount(group).max() < 0.999 * games.height:
            apart = some_of(groups.filter(~pl.col("settled"))["home"].sort(), NAMES_SHOWN)
            warn(f"No games link these teams and their opponents to the rest, so check their names: {apart}.")
        if groups["settled"].sum() < 2:  # in its first rounds, any league is in pieces
            return whole
        name = pl.format("Group of {}", teams.min().over("group"))
    names = grouped.select(name).to_series()
    if not quiet:
        listed = some_of(names.unique(maintain_order=True), NAMES_SHOWN)
        warn(f"These groups of teams do not meet, so each is ranked apart: {listed}. {_OPTION}")
    return games.with_columns(competition=names)
