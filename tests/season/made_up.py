"""Made-up seasons and outlooks, so that the simulator is tested apart from any model."""

import datetime
from itertools import combinations

import numpy as np
import polars as pl
from scipy.special import ndtr

from priorline.core.league import OWN_LEAGUE, get_league
from priorline.core.schema import GAMES
from priorline.core.snapshot import Snapshot
from priorline.scores.distribution import ScoreDraws
from priorline.season.formats import league_format
from priorline.season.outlook import Outlook
from priorline.season.play_out import play_out
from priorline.season.schedule import season_schedule
from priorline.season.standings import standings

SEASON = 2025
OPENING = datetime.date(SEASON, 1, 1)


def knowing(games, league=None, season=SEASON):
    """Games are (home, away, home score, away score, overtime, stage), cut short at will, one a day."""
    names = ("home", "away", "home_score", "away_score", "overtime", "stage")
    common = {"league": league, "season": season, "game_number": 1, "neutral": False, "stage": "regular"}
    rows = [
        common | {"date": OPENING + datetime.timedelta(day)} | dict(zip(names, game, strict=False))
        for day, game in enumerate(games)
    ]
    frame = pl.DataFrame(rows, GAMES)
    today = OPENING + datetime.timedelta(frame["home_score"].count())
    return Snapshot(frame, get_league(league) if league else OWN_LEAGUE, today)


def wins(text):
    """Games from "A>B C>D", each won 2-1 by the first side, at home."""
    return [(*game.split(">"), 2, 1) for game in text.split()]


def full_season(league, season=SEASON, length=None):
    """The pairings of a whole regular season, in rounds in which every team plays once."""
    teams = league_format(get_league(league), season, GAMES.to_frame()).teams
    pairs = []
    for round in range(length or get_league(league).season_length(season)):
        turn = round % (len(teams) - 1)
        circle = [teams[0], *teams[1 + turn :], *teams[1 : 1 + turn]]
        pairs += [(circle[seat], circle[-1 - seat])[:: (-1) ** round] for seat in range(len(teams) // 2)]
    return pairs


def decided(pairs, seed=0):
    random = np.random.default_rng(seed)
    return [(*pair, *random.choice(40, 2, replace=False).tolist()) for pair in pairs]


def round_robin(teams):
    return list(combinations(teams, 2))


def table_of(snapshot, **table):
    return standings(season_schedule(snapshot, snapshot.season, **table))


class Margins:
    """Stands in for a distribution of scores: wins are by these margins and endings, equally often."""

    def __init__(self, games, finishes):
        self.games, self.finishes = games.height, finishes

    def draws(self, size):
        margin, ending = np.array(self.finishes)[np.arange(size) * len(self.finishes) // size].T
        zero = 0 * margin
        draws = np.array([[zero, zero, margin], [margin, zero, zero], [ending, zero, ending]])
        return ScoreDraws._make(draws[:, None].repeat(self.games, axis=1))


def outlook_of(
    teams,
    ratings=None,
    variances=None,
    home_advantage=0.0,
    draw_width=0.0,
    drift_variance=0.0,
    finishes=((1, 0),),
):
    """An ordered probit. Teams are average and known exactly, but for those named."""
    ratings, variances = (dict.fromkeys(teams, 0.0) | (given or {}) for given in (ratings, variances))

    def chances(games):
        rows = games.select("home", "away", "neutral").rows()
        edge = np.array(
            [ratings[home] - ratings[away] + home_advantage * (not neutral) for home, away, neutral in rows]
        )
        scale = np.sqrt([1 + variances[home] + variances[away] for home, away, _ in rows])
        loss, win = ndtr((-edge - draw_width) / scale), ndtr((edge - draw_width) / scale)
        return np.stack([loss, 1 - loss - win, win])

    covariance = np.diag(list(variances.values()))
    return Outlook(chances, lambda games: Margins(games, finishes), teams, covariance, drift_variance, 1.0)


def played_out(snapshot, runs=20_000, seed=0, forced=(), team=None, table=None, **outlook):
    schedule = season_schedule(snapshot, snapshot.season, **(table or {}))
    outlook = outlook_of(snapshot.teams, **outlook)
    return play_out(snapshot, schedule, outlook, runs=runs, seed=seed, forced=forced, team=team)


def column(frame, name):
    return dict(frame.select("team", name).rows())
