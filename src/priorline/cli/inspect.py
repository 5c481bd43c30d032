"""The `inspect` command."""

from typing import Annotated

import polars as pl
from cyclopts import Parameter

import priorline
from priorline import Inspection
from priorline.cli.options import AS_WRITTEN, FileOptionGroup, Format, HiddenOffline, for_people, one_or_many
from priorline.cli.output import Column, show
from priorline.errors import PriorlineError, some_of

ROWS_AT_EACH_END = 3  # of the games; twice as many seasons are shown
NAMES_SHOWN = 40

COLUMNS = (
    Column("heading", "Column"),
    Column("read_as", "Read as"),
    Column("example", "First value", lambda text: text[:40]),
)
SEASONS = (
    *(Column(name, name.capitalize()) for name in ("season", "competition", "first", "last", "teams")),
    *(Column(name, name.capitalize(), ",") for name in ("games", "played", "playoff", "neutral")),
)


def inspect(
    files: Annotated[list[str], Parameter(name="FILE", help="One or more files of games or odds.")],
    /,
    *,
    file_options: FileOptionGroup = AS_WRITTEN,
    format: Format = "table",
    offline: HiddenOffline = False,
) -> None:
    """How was this file read?

    As CSV or JSON, the result has a row for each column of the files.
    """
    found = priorline.inspect(one_or_many(files), **file_options.options())
    if for_people(format):
        _show_columns(found, format)
        if found.games.height:
            _show_games(found, format)
    else:
        show(found.columns, format, ())
    if found.error:
        raise PriorlineError(found.error)


def _show_columns(found: Inspection, format: Format) -> None:
    for (file, shape), rows in found.columns.group_by("file", "shape", maintain_order=True):
        ignored = rows.filter(pl.col("read_as").is_null())["heading"].to_list()
        notes = [f"Ignored: {_listed(ignored)}"] if ignored else []
        show(rows.drop_nulls("read_as"), format, COLUMNS, title=f"{file}: {shape}", notes=notes)
        print()


def _show_games(found: Inspection, format: Format) -> None:
    games, league = found.games, found.games.league
    teams = sorted(map(league.team_name, {*games["home"], *games["away"]}))
    title = f"{league.name or 'A league of your own'}: {games.height:,} games of {len(teams):,} teams"
    show(
        _ends(found.seasons, 2 * ROWS_AT_EACH_END),
        format,
        SEASONS,
        title=title,
        notes=[f"Teams: {_listed(teams)}"],
    )
    print()
    columns = [
        Column("date", "Date"),
        Column("home", "Home", league.team_name),
        Column("away", "Away", league.team_name),
        Column("score", "Score"),
        Column("overtime", "Ended"),
        Column("neutral", "Site", lambda neutral: "neutral" * neutral),
        Column("stage", "Stage"),
        Column("start_time", "Start (UTC)", "%d %b %H:%M"),
        Column("home_moneyline", "Home price", "+.0f"),
        Column("away_moneyline", "Away price", "+.0f"),
        Column("home_spread", "Home spread", "+zg"),
        Column("total_line", "Total", "g"),
    ]
    shown = _ends(games, ROWS_AT_EACH_END).with_columns(score=pl.format("{}-{}", "home_score", "away_score"))
    show(
        shown,
        format,
        columns,
        title="The first and last games" if shown.height < games.height else "The games",
    )


def _ends(rows: pl.DataFrame, count: int) -> pl.DataFrame:
    return pl.concat([rows.head(count), rows[count:].tail(count)])


def _listed(names: list[str]) -> str:
    return some_of((name if name.isprintable() else repr(name) for name in names), NAMES_SHOWN) + "."
