"""Read what the user knows: preseason views, win totals and news."""

from collections.abc import Callable
from functools import partial

import polars as pl

from priorline.core.league import League, league_of
from priorline.core.schema import ABSENCES, ADJUSTMENTS, PRIORS, WIN_TOTALS, Views, conform
from priorline.core.teams import Aliases, unknown_team
from priorline.errors import PriorlineError, warn
from priorline.readers import values
from priorline.readers.dates import dates
from priorline.readers.faults import PLACE, refuse, skip
from priorline.readers.layouts import Layout
from priorline.readers.limits import MAX_SCORE
from priorline.readers.lines import read_prices
from priorline.readers.names import appearances, teams_among
from priorline.readers.sheets import Source
from priorline.readers.tables import Table, read_tables
from priorline.readers.values import bounded

Reader = Callable[[Table, League], list[pl.Series]]

_TEAM = {"team": "team teamname club name"}
_PRIORS = Layout(
    "team mean",
    _TEAM
    | {
        "season": "season year",
        "mean": "mean priormean winshare winpct winrate winpercentage winprobability winprob win prior",
        "games": "games priorgames worth weight strength",
    },
    advice="Give each team a mean, which is a win share such as 0.6. Expected wins go to --win-totals",
)
_WIN_TOTALS = Layout(
    "team line",
    _TEAM
    | {
        "season": "season year",
        "line": "line wintotal wintotalline totalline total wins projectedwins overunder ou",
        "over_price": "overprice overodds over",
        "under_price": "underprice underodds under",
    },
    advice="Give each team a line, which is a number of wins such as 9.5",
)
_ADJUSTMENTS = Layout(
    "team|player start",
    _TEAM
    | {
        "player": "player playername",
        "start": "start from date startdate fromdate",
        "end": "end until to enddate todate through expires",
        "shift": "shift winshare",
        "points": "points goals runs",
        "widen": "widen sd",
        "note": "note notes reason comment",
    },
    advice="Give each row a team, a start date, and a change as points or as a shift in win share",
)


def read_views(
    games: pl.DataFrame,
    *,
    priors: Source | None = None,
    win_totals: Source | None = None,
    adjust: Source | None = None,
    season: int | None = None,
    aliases: Aliases = None,
) -> Views:
    """The user's views of the teams. One that names no season is about `season`, or else the latest."""
    season = games["season"][-1] if season is None else season
    news = _read(games, aliases, adjust, _ADJUSTMENTS, _adjustments, pl.Schema(ADJUSTMENTS | ABSENCES))
    of_a_player = pl.col("player").is_not_null()
    return Views(
        priors=_read(games, aliases, priors, _PRIORS, partial(_priors, season), PRIORS),
        win_totals=_read(games, aliases, win_totals, _WIN_TOTALS, partial(_win_totals, season), WIN_TOTALS),
        adjustments=conform(news.filter(~of_a_player), ADJUSTMENTS),
        absences=conform(news.filter(of_a_player), ABSENCES),
    )


def _read(
    games: pl.DataFrame,
    aliases: Aliases,
    source: Source | None,
    layout: Layout,
    reader: Reader,
    schema: pl.Schema,
) -> pl.DataFrame:
    if source is None:
        return schema.to_frame()
    league, teams = league_of(games), appearances(games)
    parts = []
    for table in read_tables(source, [layout]):
        spelled = table.parse("team", str, pl.String)
        team = teams_among(spelled, teams, league, aliases)
        unknown = team.is_null() & (spelled.is_not_null() | table.parse("player", str, pl.String).is_null())
        refuse(table.cells, unknown, lambda row: unknown_team(row.get("team") or "", teams, league))
        table.warn_of_unused()
        parts.append(table.cells.select(*PLACE, team, *reader(table, league)))
    views = pl.concat(parts, how="diagonal")
    repeated = ~pl.struct(pl.exclude(PLACE)).is_first_distinct()
    views = skip(views, repeated, "it repeats an earlier row for {team}.", "Counted once")
    if "season" in schema:
        again = ~pl.struct("season", "team").is_first_distinct()
        refuse(views, again, "{team} has a second, different row for season {season}. Keep one.")
        if views.height and not views["season"].is_in(games["season"].unique().implode()).any():
            first, last = games["season"][0], games["season"][-1]
            warn(f"{table.sheet.name} has none of the games' seasons, which run from {first} to {last}.")
    return conform(views.filter(pl.col("team").is_in(list(teams)).fill_null(True)), schema)


def _priors(current: int, table: Table, league: League) -> list[pl.Series]:
    mean = values.numbers(table, "mean")
    table.complain(
        ~mean.is_between(0, 1, closed="none").fill_null(False),
        ["mean"],
        "Write a win share between 0 and 1, as in 0.6 or 60%.",
    )
    worth = bounded(table, "games", 0.01, 1_000_000, "how many games the view is worth")
    return [values.seasons(table, league).fill_null(current), mean, worth]


def _win_totals(current: int, table: Table, league: League) -> list[pl.Series]:
    season, line = values.seasons(table, league).fill_null(current), values.numbers(table, "line")
    lengths = {year: league.season_length(year) or MAX_SCORE for year in season.unique()}
    possible = (line > 0) & (line < season.replace_strict(lengths, return_dtype=pl.Int64))
    table.complain(
        ~possible.fill_null(False), ["line"], "Write a number of wins above 0 and below the season's length."
    )
    return [season, line, *read_prices(table, ("over_price", "under_price"), strict=True)]


def _adjustments(table: Table, _: League) -> list[pl.Series]:
    amounts = [field for field in ("shift", "points", "widen") if field in table]
    player = table.parse("player", values.tidy, pl.String)
    for field in amounts:
        both = player.is_not_null() & (values.numbers(table, field) != 0)
        table.complain(both, ["player", field], "A player's row means that he is out, so give it no amount.")
    if not amounts and player.has_nulls():
        raise PriorlineError(f"{table.sheet.name} has no amounts. Add a column named shift, points or widen.")
    start, end = dates(table, "start", alongside="end"), dates(table, "end", alongside="start")
    table.complain(start.is_null(), ["start"], "Write the first day on which the news holds.")
    table.complain(end < start, ["start", "end"], "The end must not come before the start.")
    return [
        player,
        start,
        end,
        bounded(table, "shift", -1, 1, "points in a points column, and here a win share").fill_null(0),
        bounded(table, "points", -1000, 1000, "a change in the league's own unit").fill_null(0),
        bounded(table, "widen", 0, 1, "an added standard deviation in win share").fill_null(0),
        table.parse("note", values.tidy, pl.String),
    ]
