"""From the shapes that people use to rows that each hold both teams of a game."""

import polars as pl

from priorline.core.league import OWN_LEAGUE, League
from priorline.core.names import fold
from priorline.core.teams import team_key
from priorline.errors import warn
from priorline.readers.dates import date_column
from priorline.readers.faults import PLACE, skip
from priorline.readers.layouts import SCORE_KINDS
from priorline.readers.lines import handicap
from priorline.readers.tables import Table
from priorline.readers.values import numbers, words
from priorline.readers.vocabulary import VOCABULARY, by_spelling

_MATCHUP = r"(?i)^\s*(?P<first>.+?)\s+(?P<link>@|at|vs?\.?|-)\s+(?P<second>.+?)\s*$"
_PAIR = r"\d\s*[-:\u2013]\s*\d"
_POLL_RANK = r"^\s*(\(\d{1,2}\)|#\d{1,2})\s+"  # as in "(5) Alabama"
_GAMES_SO_FAR = r"\s\(\d+\)\s*$"  # as in "Arsenal FC (12)"
_MARKETS = by_spelling(VOCABULARY["markets"])


def game_rows(table: Table, league: League = OWN_LEAGUE) -> Table:
    """The table with both teams in each row, and a `site` for the first if anything in the file gives it."""
    if "matchup" in table and not ("home" in table and "away" in table):
        table = _split_matchups(table)
    if "outcome" in table:
        table = _market_rows(table, league)
    if "site" in table:
        sites = words(
            table, "site", VOCABULARY["sites"] | _lone_v(table), "Write H, A or N, for the first team."
        )
        table = table.with_fields(site=sites.fill_null("home"))
    if table.layout.by_team:
        if "home" not in table:
            team = table.sheet.title or (table.sheet.path.name.split(".")[0] if table.sheet.path else "Team")
            warn(
                f"{table.sheet.name} lists one team's games, so it is called {team!r}. --aliases renames it."
            )
            table = table.with_fields(home=pl.lit(team))
        joined = [field for field in ("score", "result") if table.text(field).str.contains(_PAIR).any()]
        if "score" in table and "score" not in joined:
            table = table.with_cells(table.cells.drop("score"))
        elif "home_score" in table and table.columns["home_score"] == table.columns.get("score"):
            table = table.with_cells(table.cells.drop("home_score"))
        scored = [kind for kind in SCORE_KINDS if f"home_{kind}" in table]
        whole = joined or any(f"away_{kind}" in table for kind in scored)
        if "away" not in table or (scored and not whole):
            table = _with_other_sides(table)
    for side in ("home", "away"):
        names = table.cells[side].unique()
        plain = names.str.replace(_POLL_RANK, "")
        plain = plain.str.replace(_GAMES_SO_FAR, "") if names.str.contains(_GAMES_SO_FAR).all() else plain
        if not plain.equals(names):
            table = table.with_fields(**{side: pl.col(side).replace(names, plain)})
    return table


def _lone_v(table: Table) -> dict[str, str]:
    """V is the visitor beside H, and "versus" beside @."""
    site = "away" if table.text("site").str.contains("^ *[hH] *$").any() else "home"
    return {site: f"{VOCABULARY['sites'][site]} v"}


def _split_matchups(table: Table) -> Table:
    """In "Denver @ Utah" the second team is at home, and in "Utah vs. Denver" the first."""
    parts = table.text("matchup").str.extract_groups(_MATCHUP).struct.unnest()
    table.complain(parts["link"].is_null(), ["matchup"], 'Write "Away @ Home" or "Home vs Away".')
    visits = parts["link"].str.to_lowercase().is_in(["@", "at"])
    swap = visits if table.layout.hosted else table.text("home").eq_missing(parts["second"])
    home = parts["second"].zip_with(swap, parts["first"])
    away = parts["first"].zip_with(swap, parts["second"])
    if table.layout.hosted:
        return table.with_fields(home=home, away=away, away_first=visits)
    site = pl.when(visits ^ swap).then(pl.lit("away")).otherwise(pl.lit("home"))
    return table.with_fields(home=home, away=away, site=table.text("site") if "site" in table else site)


def _with_other_sides(table: Table) -> Table:
    """Each team's row, with the other team's name and figures from its own row."""
    row = pl.int_range(pl.len(), dtype=pl.Int64)
    when = [field for field in (date_column(table), "round") if field in table][:1]
    if "game_id" in table:
        game = [pl.col("game_id")]
    elif "away" in table:  # the two logs of a doubleheader list its games in the same order
        game = [pl.min_horizontal("home", "away").alias("pair"), pl.max_horizontal("away", "home")]
        game.append(row.over("home", "away", *when).alias("meeting"))
    else:
        game = [(row // 2).alias("pair")]
    rows = table.cells.with_columns(game=pl.struct(*game, *when), row=row)
    row = pl.col("row")
    other = pl.when(row.len() == 2).then(row.sum() - row).over("game")
    others = rows.select(pl.all().gather(other))
    own = [field for field in table.cells.columns if field == "home" or field.startswith("home_")]
    theirs = {field.replace("home", "away"): others[field] for field in own}
    if "margin" in table:  # the log of some teams only
        field = next((field for field in own if field.removeprefix("home_") in SCORE_KINDS), "margin")
        against = numbers(table.with_cells(others), field).fill_null(
            numbers(table, field) - numbers(table, "margin")
        )
        theirs[field.replace("home", "away")] = against
    table = table.with_fields(**{name: cells for name, cells in theirs.items() if name not in table})
    if "site" in table:  # both rows claim the same site
        table = table.with_fields(
            site=pl.when(pl.col("site") == others["site"]).then(pl.lit("neutral")).otherwise("site")
        )
    table = _with_shared_lines(table, table.with_cells(others), rows["row"] < others["row"])
    alone = others["row"].is_null() & ("margin" not in table)
    if alone.all() and "away" in rows and "result" in table:
        warn(f"{table.sheet.name} lacks the opponents' scores, so only wins and losses are read.")
        return table.with_cells(
            table.cells.drop(
                [f"{side}_{kind}" for side in ("home", "away") for kind in SCORE_KINDS], strict=False
            )
        )
    if alone.any() and "away" not in rows and "game_id" not in table:  # every later pair would be wrong
        table.complain(alone, ["home"], "The next row is not the other team of this game.")
    return table.with_cells(skip(table.cells, pl.lit(alone), "there is not just one row for the other team."))


def _with_shared_lines(table: Table, others: Table, is_first: pl.Series) -> Table:
    """The lines that a game's two rows hold between them."""
    for when in ("", "_open"):
        if (field := f"spread_or_total{when}") in table:
            own = numbers(table, field, handicap, strict=False).abs()
            other = others.text(field).replace_strict(
                table.text(field).unique(maintain_order=True),
                own.filter(table.text(field).is_first_distinct()),
                default=None,
            )
            spread, total = (0 - own).zip_with(own < other, other), other.zip_with(own < other, own)
            both = pl.when(own != other)
            table = table.with_fields(
                **{f"home_spread{when}": both.then(spread), f"total_line{when}": both.then(total)}
            )
        if (field := f"total_price{when}") in table:
            own, other = table.text(field), others.text(field)
            over, under = own.zip_with(is_first, other), other.zip_with(is_first, own)
            table = table.with_fields(**{f"over_price{when}": over, f"under_price{when}": under})
    return table


def _market_rows(table: Table, league: League) -> Table:
    """From a row for each price to a row for each book's prices at one line."""
    table = table.with_fields(
        kind=table.parse("market", lambda text: _MARKETS.get(fold(text), ""), pl.String),
        point=numbers(table, "point", handicap, strict=False),
        price=table.text("price"),
        book_key=table.parse("book", lambda text: fold(text) or text, pl.String),
    )
    other = "market {market!r} is not the moneyline, spread or total of a whole game."
    table = table.with_cells(skip(table.cells, pl.col("kind") == "", other))
    home, away, outcome = (
        table.parse(field, lambda text: league.team_code(text) or team_key(text), pl.String)
        for field in ("home", "away", "outcome")
    )
    word, point = table.parse("outcome", fold, pl.String), pl.col("point")
    is_home, is_away = (outcome == home) | (word == "home"), (outcome == away) | (word == "away")
    spread = pl.col("kind").eq("spread").fill_null(point.is_not_null() & (point != 0))
    own = [field for field, column in table.columns.items() if column != table.columns["price"]]
    holds: dict[str, pl.Expr | pl.Series] = {
        "home_moneyline": is_home & ~spread,
        "away_moneyline": is_away & ~spread,
        "draw_moneyline": word.is_in(["draw", "tie", "x"]) & ~spread,
        "home_spread_price": is_home & spread,
        "away_spread_price": is_away & spread,
        "over_price": word == "over",
        "under_price": word == "under",
    }
    cells = table.cells.with_columns(
        **{field: pl.when(flag).then("price") for field, flag in holds.items() if field not in own},
        home_spread=pl.when(spread & is_home).then(point).when(spread & is_away).then(0 - point),
        total_line=pl.when(word.is_in(["over", "under"])).then(point),
    )
    unknown = pl.col("price").is_not_null() & pl.all_horizontal(pl.col(*holds).is_null())
    cells = skip(cells, unknown, "the outcome {outcome!r} is neither team, nor draw, over or under.")
    game = ("home", "away", date_column(table), "start_time", "game_number")
    shared = (*game, "book_key", "seen_at", "market")
    line = [*(field for field in shared if field in table), "home_spread", "total_line"]
    cells = cells.with_columns(repeat=pl.int_range(pl.len()).over(*line, "outcome"))
    merged = cells.group_by(*line, "repeat", maintain_order=True).agg(pl.all().drop_nulls().first())
    return table.with_cells(merged.select(*PLACE, pl.exclude(*PLACE, "repeat", "kind")))


def turned(games: pl.DataFrame, where: pl.Expr) -> pl.DataFrame:
    """The games, with home and away changing places in the given rows."""
    flags = games.select(where.fill_null(False)).to_series()
    if not flags.any():
        return games
    mirrored = {}
    for name in games.columns:
        side, _, rest = name.partition("_")
        if name in ("home_spread", "home_spread_open"):
            mirrored[name] = 0 - games[name]
        elif side in ("home", "away"):
            other = f"{'away' if side == 'home' else 'home'}_{rest}".rstrip("_")
            mirrored[other] = games[name]
            mirrored.setdefault(name, games[name].clear(games.height))
    return games.with_columns(
        new.zip_with(flags, games[name] if name in games else new.clear(games.height)).alias(name)
        for name, new in mirrored.items()
    )
