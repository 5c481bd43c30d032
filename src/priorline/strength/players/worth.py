"""What each player is worth: by himself, and to his team in a game."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from priorline.arrays import Floats, Integers
from priorline.core.player_names import fuller_name
from priorline.core.players import player_rules
from priorline.errors import some_of, warn
from priorline.strength.design import Design
from priorline.strength.history import NOBODY
from priorline.strength.players.availability import STATUS
from priorline.strength.players.lineups import Lineup, lineups_of
from priorline.strength.posterior import Posterior
from priorline.strength.situation import Situation
from priorline.strength.terms import starters
from priorline.strength.terms.term import SIDE_SIGNS
from priorline.strength.tracker import Tracker

IN_DOUBT = 0.15  # the least fall in his chance of playing that counts as an absence
WORTH_NAMING = 0.025  # the least expected cost of an absence that is named, in typical margins
LONGEST_LOOK = 7  # days after a team's next game within which its absences are named
MAX_NAMED = 8  # in one warning
HURT = ("out_for_season", "injured_list", "out", "doubtful", "questionable", "day_to_day", "sits")
SHOWN = ("player", "team", "position", "p_plays", "worth", "status", "return_date")


def at_full_strength(design: Design) -> Design:
    """The same fixtures with everyone fit."""
    history, fixtures, news = design.situation.history, design.fixtures, design.situation.news
    return Design(history, fixtures, news._replace(full_strength=True)) if news else design


def player_table(posterior: Posterior, starter_ratings: pl.DataFrame | None) -> pl.DataFrame:
    """The players of teams that stand alone, and last those on the reports who could not be matched."""
    situation = posterior.design.situation
    history = situation.history
    assert history.squads
    ratings = [_ratings(posterior.tracker, lineup) for lineup in lineups_of(situation)]
    if starter_ratings is not None:
        numbers = history.squads.player_of_starter[
            list(map(history.starter_number, starter_ratings["starter"]))
        ]
        ratings.append(starter_ratings.select("rating", "sd", number=numbers))
    rows = _described(posterior.tracker, situation, _rosters(situation))
    rows = rows.join(pl.concat(ratings, how="diagonal").unique("number", keep="first"), "number", "left")
    unmatched = _unmatched(situation)
    return pl.concat([rows.select(*SHOWN, "rating", "sd", "playing_time"), unmatched], how="diagonal")


def absences(tracker: Tracker, situation: Situation) -> pl.DataFrame:
    """The players whose absence, or likely absence, costs a side something. The costliest come first."""
    assert situation.news
    _unmatched(situation, but=("out_for_season", "injured_list", "probable", "available"))
    loss = pl.col("p_fit") - pl.col("p_plays")
    rows = _rosters(situation).filter(loss > IN_DOUBT, ~pl.col("starts") | pl.col("status").is_in(HURT))
    rows = rows.filter(situation.news.days_ahead[rows["side"].to_numpy()] <= LONGEST_LOOK)
    cost = loss * pl.col("worth")
    rows = _described(tracker, situation, rows).filter(cost > WORTH_NAMING * tracker.parameters.unit)
    return rows.sort("side", -cost).select("side", *SHOWN)


def _unmatched(situation: Situation, but: Sequence[str] = ("available",)) -> pl.DataFrame:
    """Warn of listed players who match no box score, and give them. Kickers and the like never have one."""
    assert situation.news
    league, rows = situation.history.league, situation.news.reports.filter(number=NOBODY)
    unrated = pl.col("position").is_in(player_rules(league).get("unrated_positions", [])).fill_null(False)
    rows = rows.filter(~unrated, ~pl.col("status").is_in(but)).select(
        "player", "team", "position", "status", "return_date"
    )
    rows = rows.unique(["player", "team"], keep="first").sort("team", "player")
    if rows.height:
        names = some_of([f"{name} ({team})" for name, team in rows["player", "team"].rows()], MAX_NAMED)
        warn(f"No box score matches these listed players, so they count as newcomers: {names}.")
    return rows


def _rosters(situation: Situation) -> pl.DataFrame:
    """Each side's players, with their chances of playing now and with everyone fit, and their reports."""
    history, fixtures, news = situation.history, situation.fixtures, situation.news
    assert news
    unnamed = fixtures._replace(starter=np.full_like(fixtures.starter, NOBODY))
    fit = _chances(Situation(history, unnamed, news._replace(full_strength=True)))
    key = ["side", "number", "starts"]
    rows = _chances(situation).join(fit.rename({"p_plays": "p_fit"}), key, "full", coalesce=True)
    reports = pl.DataFrame(
        {"side": news.side, "number": news.player, "status": news.status, "return_date": news.return_day}
    )
    names = {code: status for status, code in STATUS.items()}
    return (
        rows.filter(pl.col("number") != NOBODY, pl.max_horizontal("p_plays", "p_fit") > 0)
        .join(reports, key[:2], "left")
        .with_columns(
            pl.col("p_plays", "p_fit").fill_null(0.0),
            pl.col("status").replace_strict(names, default=None, return_dtype=pl.String),
            pl.col("return_date").fill_nan(None).cast(pl.Int32).cast(pl.Date),
        )
        .sort(key)
        .unique(key[:2], keep="first", maintain_order=True)
    )


def _chances(situation: Situation) -> pl.DataFrame:
    """A starter's chance of playing is that of starting."""
    assert situation.history.squads
    game, side, starter, chance = starters.lineups(situation)
    parts = [(it.side, it.player, it.chance, False) for it in lineups_of(situation)]
    parts.append((2 * game + side, situation.history.squads.player_of_starter[starter], chance, True))
    return pl.concat(
        pl.DataFrame({"side": side, "number": player, "p_plays": chance}).with_columns(starts=starts)
        for side, player, chance, starts in parts
    )


def _described(tracker: Tracker, situation: Situation, rows: pl.DataFrame) -> pl.DataFrame:
    history = situation.history
    assert history.squads
    assert situation.news
    reported = dict(situation.news.reports.select("number", "player").rows())
    names = [fuller_name(history.squads.directory.names[it], reported.get(it, "")) for it in rows["number"]]
    side, player = (rows[name].to_numpy() for name in ("side", "number"))
    return rows.with_columns(
        pl.Series("player", names, pl.String),
        pl.Series("team", history.teams).gather(situation.fixtures.team.ravel()[side]),
        pl.Series(
            "position", list(map(history.squads.positions.get, rows["number", "starts"].rows())), pl.String
        ),
        pl.Series("worth", worth(tracker, situation, side, player)),
    )


def _ratings(tracker: Tracker, lineup: Lineup) -> pl.DataFrame:
    """What each player adds in his usual playing time, beside the average player on the field."""
    state, slices, role = tracker.state, tracker.layout.slices, lineup.careers.role
    names = [name for name in lineup.covariates if name != "player_rust"]
    effects, own = [slices[name].start for name in names], lineup.player + slices["player"].start
    traits, weights = (
        np.column_stack([lineup.covariates[name] for name in names]),
        lineup.expected_share + 1e-9,
    )
    value = traits @ state.mean[effects] + state.mean[own]
    variance = state.variance[own] + tracker.regime.dynamics.hidden[own]
    if len(value):
        value -= np.average(value, weights=weights)
        traits -= np.average(traits, axis=0, weights=weights)
        variance += (traits @ state.covariance[np.ix_(effects, effects)] * traits).sum(axis=1)
    share = lineup.time * role.size / role.team_time
    table = pl.DataFrame({"number": lineup.player, "rating": share * value, "sd": share * np.sqrt(variance)})
    return table.with_columns(
        playing_time=pl.Series(lineup.time) if role.is_timed else pl.lit(None, pl.Float64)
    )


def worth(tracker: Tracker, situation: Situation, side: Integers, player: Integers) -> Floats:
    """Each side's expected margin if its player plays, less that if he sits. The sides are in order."""
    assert situation.news
    if not len(side):
        return np.zeros(0)
    games = (side // 2).repeat(2)
    supposed = 2 * np.arange(len(games)) + (side % 2).repeat(2)
    status = np.tile([STATUS["plays"], STATUS["sits"]], len(side))
    news = situation.news.take(games).supposing(supposed, player.repeat(2), status)
    design = Design(situation.history, situation.fixtures.take(games), news)
    plays, sits = tracker.fork().play(tracker.space.coming(design)).mean.reshape(-1, 2).T
    difference: Floats = (plays - sits) * SIDE_SIGNS[side % 2]
    return difference
