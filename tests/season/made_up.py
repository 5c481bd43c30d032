"""Made-up seasons and outlooks, so that the simulator is tested apart from any model."""

import datetime
from itertools import combinations

import numpy as np
import polars as pl

from priorline.core.league import OWN_LEAGUE, get_league
from priorline.core.schema import GAMES
from priorline.core.snapshot import Snapshot
from priorline.season.formats import league_format
from priorline.season.schedule import season_schedule
from priorline.season.simulate import play_out
from priorline.season.standings import standings
from priorline.strength.outlook import Outlook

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
    teams = league_format(get_league(league), season).teams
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


def outlook_of(teams, ratings=None, variances=None, **changes):
    """Teams are average and known exactly, but for those named."""
    ratings = dict.fromkeys(teams, 0.0) | (ratings or {})
    facts = {
        "teams": teams,
        "ratings": np.array(list(ratings.values())),
        "covariance": np.diag([(variances or {}).get(team, 0.0) for team in teams]),
        "drift_variance": 0.0,
        "home_advantage": 0.0,
        "game_sd": 1.0,
        "draw_width": 0.0,
        "margin_chances": np.array([0.0, 1.0]),
    } | changes

    def outlook(fixtures):
        edges = [ratings[home] - ratings[away] for home, away in fixtures.select("home", "away").rows()]
        return Outlook(fixture_edges=np.array(edges) + facts["home_advantage"], **facts)

    return outlook


def played_out(snapshot, runs=20_000, seed=0, forced=(), team=None, table=None, **outlook):
    schedule = season_schedule(snapshot, snapshot.season, **(table or {}))
    outlook = outlook_of(snapshot.teams, **outlook)
    return play_out(snapshot, schedule, outlook, runs=runs, seed=seed, forced=forced, team=team)


def column(frame, name):
    return dict(frame.select("team", name).rows())
