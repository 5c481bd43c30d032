"""Every answer that the page's calculators can give. The page only looks them up."""

from typing import Any

import numpy as np
import polars as pl

from priorline.core.snapshot import Snapshot
from priorline.odds.prices import american_from_chance
from priorline.readers.names import appearances
from priorline.record.beta import Beta
from priorline.record.shrinking import described
from priorline.report.wording import game_address, lead, percent, signed
from priorline.scores.distribution import ScoreDistribution, Split

# Bounds on the longest record in a league of the user's own, whose season may have only begun.
FEWEST_GAMES, MOST_GAMES = 30, 200
MOST_PRICED_GAMES = 120
LINES_EACH_WAY = 24  # half points from the expected margin or total
LONGEST_SHOT = 0.03  # no line is listed whose less likely side has a smaller chance


def matchups(pairings: pl.DataFrame) -> dict[str, Any]:
    """`answers[neutral][home][away]`, with teams counted in the order of `teams`."""
    teams = pairings["home"].unique().sort().to_list()
    places = {team: place for place, team in enumerate(teams)}
    answers: list[list[list[Any]]] = [[[None] * len(teams) for _ in teams] for _ in range(2)]
    for game in pairings.iter_rows(named=True):
        scores = (game["home_projected"], game["away_projected"])
        answers[game["neutral"]][places[game["home"]]][places[game["away"]]] = [
            *(percent(game[name] or None) for name in ("p_home", "p_away", "p_tie")),
            lead(game["margin"], game["p_home"], game["p_away"]),
            *("" if score is None else f"{score:.1f}" for score in scores),
        ]
    return {"teams": teams, "answers": answers}


def other_lines(games: pl.DataFrame, scores: ScoreDistribution) -> dict[str, Any]:
    """By game and market: each line and its mirror, each side's chance and fair price, and that of a push."""
    games = games.head(MOST_PRICED_GAMES)
    scores = scores.take(slice(games.height))
    ladders: list[dict[str, list[list[str]]]] = [{"spread": [], "total": []} for _ in range(games.height)]
    margins, totals = ((2 * games[name].to_numpy()).round() / 2 for name in ("margin", "total"))
    for step in np.arange(-LINES_EACH_WAY, LINES_EACH_WAY + 1) / 2:
        spreads, lines = step - margins, step + totals
        covers, overs = _rungs(scores.split_margin(-spreads)), _rungs(scores.split_total(lines))
        for ladder, spread, cover, line, over in zip(ladders, spreads, covers, lines, overs, strict=True):
            if cover:
                ladder["spread"].append([signed(spread, "g"), signed(-spread, "g"), *cover])
            if over:
                ladder["total"].append([f"{line:g}", f"{line:g}", *over])
    return dict(zip(map(game_address, games.iter_rows(named=True)), ladders, strict=True))


def _rungs(split: Split) -> list[list[str] | None]:
    """A push returns the stake, so the fair prices are those of the other results."""

    def side(wins: float, loses: float) -> list[str]:
        return [f"{wins:.1%}", signed(american_from_chance(wins / (wins + loses)), ".0f")]

    return [
        [*side(above, below), *side(below, above), f"{at:.1%}" if round(at, 3) else ""]
        if min(above, below) >= LONGEST_SHOT
        else None
        for below, at, above in zip(*split, strict=True)
    ]


def records(snapshot: Snapshot, prior_games: float, level: float, *, ties: bool) -> dict[str, Any]:
    """`answers[games][wins * steps]`: the estimate, its interval and the prior's weight, in thousandths."""
    longest = snapshot.league.season_length(snapshot.season)
    if longest is None:
        recent = snapshot.games.filter(pl.col("season") >= snapshot.season - 1).partition_by("season")
        longest = min(max(FEWEST_GAMES, *(max(appearances(games).values()) for games in recent)), MOST_GAMES)
    steps = 2 if ties else 1  # a tie is half a win
    counts = steps * np.arange(longest + 1) + 1
    games = np.arange(longest + 1).repeat(counts)
    wins = np.concatenate([np.arange(count) for count in counts]) / steps
    figures = described(Beta.of(0.5, prior_games).after(wins, games), games, level)
    table = (1000 * np.column_stack(list(figures.values()))).round().astype(int)
    answers = [rows.tolist() for rows in np.split(table, counts.cumsum()[:-1])]
    return {"steps": steps, "order": snapshot.league.record.split("-"), "answers": answers}
