"""Every answer that the page's calculators can give. The page only looks them up."""

from typing import Any

import numpy as np
import polars as pl

from priorline.core.snapshot import Snapshot
from priorline.odds.price_text import PriceFormat
from priorline.odds.prices import american_from_chance
from priorline.readers.names import appearances
from priorline.record.beta import Beta
from priorline.record.shrinking import described
from priorline.report.contents import Prices
from priorline.report.wording import day, game_address, lead, percent, price
from priorline.scores.distribution import ScoreDistribution

# Bounds on the longest record in a league of the user's own, whose season may have only begun.
MIN_GAMES, MAX_GAMES = 30, 200
MAX_PRICED_GAMES = 120
LINES_EACH_WAY = 20  # half points from the expected margin or total
LONGEST_SHOT = 0.03  # no line is listed whose less likely side has a smaller chance


def matchups(pairings: pl.DataFrame) -> dict[str, Any]:
    """`answers[neutral][home][away]`, with teams counted in the order of `teams`.

    The answer for a game of this round ends with its date.
    """
    teams = pairings["home"].unique().sort().to_list()
    places = {team: place for place, team in enumerate(teams)}
    answers: list[list[list[Any]]] = [[[None] * len(teams) for _ in teams] for _ in range(2)]
    for game in pairings.iter_rows(named=True):
        scores = (game["home_projected"], game["away_projected"])
        answers[game["neutral"]][places[game["home"]]][places[game["away"]]] = [
            *(percent(game[name] or None) for name in ("p_home", "p_away", "p_tie")),
            lead(game["margin"], game["p_home"], game["p_away"]),
            *("" if score is None else f"{score:.1f}" for score in scores),
            *([day(game["date"])] if game["scheduled"] else []),
        ]
    return {"teams": teams, "answers": answers}


def other_lines(prices: Prices) -> dict[str, Any]:
    """By game and market: whether books price it, and a row for each line, as `price` would give it.

    A row has the home side's spread or the total. Then for that side or the over, and for the other side,
    come the blend's chance, its fair price and the model's own chance.
    """
    slate, first = prices.slate, slice(MAX_PRICED_GAMES)
    games = slate.forecasts[first]
    if games.is_empty() or not slate.model.table.scored:
        return {}
    blend, model = slate.blend.take(first), slate.model.take(first)
    quoted = set(slate.markets.select("game", pl.col("main_market") == "total").rows())
    ladders: list[dict[str, Any]] = [{} for _ in range(games.height)]
    for market, split, middles, sign in (
        ("spread", ScoreDistribution.split_margin, slate.centre.margin[first], -1),
        ("total", ScoreDistribution.split_total, slate.centre.total[first], 1),
    ):
        for game, ladder in enumerate(ladders):
            ladder[market] = {"quoted": (game, market == "total") in quoted, "rows": []}
        for step in np.arange(-LINES_EACH_WAY, LINES_EACH_WAY + 1) / 2:
            bounds = (2 * middles).round() / 2 + sign * step
            (below, _, above), own = split(blend, bounds), split(model, bounds)
            figures = np.column_stack([sign * bounds + 0, above, below, own.above, own.below]).tolist()
            for ladder, (line, high, low, own_high, own_low) in zip(ladders, figures, strict=True):
                if min(high, low) >= LONGEST_SHOT:
                    sides = (
                        _side(high, low, own_high, prices.format),
                        _side(low, high, own_low, prices.format),
                    )
                    ladder[market]["rows"].append([line, *sides])
    return dict(zip(map(game_address, games.iter_rows(named=True)), ladders, strict=True))


def _side(wins: float, loses: float, by_model: float, format: PriceFormat) -> list[float | str]:
    """A push returns the stake, so the fair price is that of the other results."""
    fair = price(american_from_chance(wins / (wins + loses)), format)
    return [round(wins, 5), fair, round(by_model, 3)]


def records(snapshot: Snapshot, prior_games: float, level: float, *, ties: bool) -> dict[str, Any]:
    """`answers[games][wins * steps]`: the estimate, its interval and the prior's weight, in thousandths."""
    longest = snapshot.league.season_length(snapshot.season)
    if longest is None:
        recent = snapshot.games.filter(pl.col("season") >= snapshot.season - 1).partition_by("season")
        longest = min(max(MIN_GAMES, *(max(appearances(games).values()) for games in recent)), MAX_GAMES)
    steps = 2 if ties else 1  # a tie is half a win
    counts = steps * np.arange(longest + 1) + 1
    games = np.arange(longest + 1).repeat(counts)
    wins = np.concatenate([np.arange(count) for count in counts]) / steps
    figures = described(Beta.of(0.5, prior_games).after(wins, games), games, level)
    table = (1000 * np.column_stack(list(figures.values()))).round().astype(int)
    answers = [rows.tolist() for rows in np.split(table, counts.cumsum()[:-1])]
    return {"steps": steps, "order": snapshot.league.record.split("-"), "answers": answers}
