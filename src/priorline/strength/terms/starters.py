"""Who starts each game, or is likely to, and what is known of them apart from their own effects."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np
import polars as pl

from priorline.arrays import Floats, Integers
from priorline.core.names import fold
from priorline.core.roles import ROTATION, roles_of
from priorline.errors import warn
from priorline.strength.history import NOBODY, Fixtures, History
from priorline.strength.players.lineups import traits
from priorline.strength.players.starters import announced, available_to_start, with_stand_ins
from priorline.strength.priors import NUMBER, SIGNED, SIZE, TARGETS, Parameter
from priorline.strength.situation import Situation
from priorline.strength.terms.players import trait_effects
from priorline.strength.terms.term import SIDE_SIGNS, Effect, Entries, Part, Sharing, Term, of_covariate

RECENT_STARTS = 10
FINALE = 0.1  # the weight of a start in a regular season's last game, where reserves often play
LAYOFF_DAYS = 25
RECENT_DAYS = 300
NEWCOMER = "new"


class Lineups(NamedTuple):
    """The possible starters of each side of each game, with chances that sum to 1."""

    game: Integers
    side: Integers
    starter: Integers
    chance: Floats


def _entries(situation: Situation) -> Iterator[Entries]:
    fixtures = situation.fixtures
    game, side, starter, chance = likely = lineups(situation)
    for name, values in starter_covariates(situation, likely).items():
        yield of_covariate(name, values)
    learned, value = situation.news.learned if situation.news else {}, np.zeros(len(game))
    for name, values in box_score_traits(situation, likely).items():
        yield of_covariate(name, by_side(fixtures, likely, values * chance))
        value += learned.get(name, 0.0) * values
    doubt = chance * (value - by_side(fixtures, likely, value * chance)[game, side]) ** 2
    yield Entries(
        "starter", game, starter, chance * SIDE_SIGNS[side], chance, chance * (1 - chance), doubt=doubt
    )
    yield Entries("starter_form", game, starter, chance * SIDE_SIGNS[side], chance)


# The last item is anyone new.
_EACH_STARTER = Part(lambda history: len(history.starters) + 1, dict.fromkeys(TARGETS, Sharing.NEVER))
TERM = Term(
    "starters",
    _entries,
    effects={
        "starter_debut": Effect(0.05),
        "starter_new": Effect(0.08),
        "starter_young": Effect(0.05),
        "starter_changed": Effect(0.05),
        "starter_rested": Effect(0.3),
        "starter_idle": Effect(0.05),
    },
    parts={"starter": _EACH_STARTER, "starter_form": _EACH_STARTER},
    parameters={
        "starter_sd": Parameter(SIZE, 0.1, 0.07, "spread of starters"),
        "starter_days": Parameter(NUMBER, 2000, 2000, "days in which a starter's level fades"),
        "starter_hidden": Parameter(SIZE, 0.0, 0.05, "the market's own doubt about a starter"),
        "starter_scoring": Parameter(SIGNED, 0, 0, "credit to both starters for a high total", 0.5, "margin"),
        "starter_form_sd": Parameter(SIZE, 0.0, 0.02, "spread of starters' form"),
        "starter_form_days": Parameter(NUMBER, 100, 100, "days in which that form fades", needs_lines=True),
        "starter_form_hidden": Parameter(SIZE, 0.0, 0.04, "the market's own doubt about that form"),
    },
    applies=lambda history: bool(history.starters),
    league_effects=lambda history: trait_effects(history, starts=True),
)


def lineups(situation: Situation) -> Lineups:
    """The named starter, or else those of the team's recent games who have not since moved on."""
    history, fixtures = situation.history, situation.fixtures._replace(starter=announced(situation))
    game, side = np.nonzero(fixtures.starter != NOBODY)
    named = Lineups(game, side, fixtures.starter[game, side], np.ones(len(game)))
    game, side = np.nonzero((fixtures.starter == NOBODY) & (fixtures.team != NOBODY) & bool(history.starters))
    if not len(game):
        return named
    team, day = fixtures.team[game, side], fixtures.known_before[game]
    earlier = history.team_starts.before(team, day)
    slot, age = np.nonzero(np.arange(RECENT_STARTS) < earlier.games[:, None])
    start = history.team_starts.order[earlier.stop[slot] - 1 - age]
    starter = history.fixtures.starter.ravel()[start]
    career = history.careers.before(starter, day[slot])
    stayed = history.careers.latest(career, history.fixtures.team) == team[slot]
    recency = next(role.recency for role in roles_of(history.league) if role.starts)
    in_season = history.team_starts.latest(earlier, history.seasons) == fixtures.season[game]
    available = available_to_start(situation, 2 * game[slot] + side[slot], starter)
    # While a recent starter is listed as hurt, the job is still his.
    settled = in_season & (np.bincount(slot, available < 1, len(game)) == 0)
    if situation.news and situation.news.full_strength:
        available[:] = 1
    weight = np.where(settled[slot], recency, ROTATION) ** age
    weight *= np.where(history.finales.ravel()[start], FINALE, 1)
    pairs, pair_of = np.unique((slot << 32 | starter)[stayed], return_inverse=True)
    slot, weight, fit = (
        pairs >> 32,
        *(np.bincount(pair_of, it[stayed]) for it in (weight, weight * available)),
    )
    whole = np.bincount(slot, weight)[slot]
    slot, starter, chance = with_stand_ins(
        slot, pairs & 0xFFFFFFFF, weight / whole, fit / whole, len(history.starters)
    )
    likely = Lineups(game[slot], side[slot], starter, chance)
    return Lineups(*(np.concatenate(both) for both in zip(named, likely, strict=True)))


def box_score_traits(situation: Situation, lineups: Lineups) -> dict[str, Floats]:
    if (squads := situation.history.squads) is None:
        return {}
    careers, player = squads.careers[squads.starting_role], squads.player_of_starter[lineups.starter]
    latest = careers.latest(player, situation.fixtures.known_before[lineups.game])
    return traits(situation, careers, 2 * lineups.game + lineups.side, latest)


def starter_covariates(situation: Situation, lineups: Lineups) -> dict[str, Floats]:
    """Covariates with a column for each side. Those of experience give newcomers a learned prior."""
    history, fixtures = situation.history, situation.fixtures
    team, day = fixtures.team[lineups.game, lineups.side], fixtures.known_before[lineups.game]
    career = history.careers.before(lineups.starter, day)
    team_games = history.team_starts.before(team, day)
    last_starter = history.team_starts.latest(team_games, history.fixtures.starter)
    team_last_played = history.team_starts.latest(team_games, history.days)
    last_season = history.team_starts.latest(team_games, history.seasons)
    in_season = last_season == fixtures.season[lineups.game]
    idle = team_last_played - history.careers.latest(career, history.days)
    changed = in_season & (last_starter != lineups.starter)
    values = {
        "starter_debut": career.games == 0,
        "starter_new": 1 / (1 + career.games / 8),
        "starter_young": 1 / (1 + career.games / 50),
        "starter_changed": changed,
        # A side that rests its starter rests others too.
        "starter_rested": changed * situation.may_rest[lineups.game, lineups.side],
        "starter_idle": in_season & (idle > LAYOFF_DAYS),
    }
    return {name: by_side(fixtures, lineups, value * lineups.chance) for name, value in values.items()}


def recent_starters(history: History, day: int) -> tuple[Integers, Integers, Integers]:
    """Who started in about the last season before a day, for which team last, and how often."""
    everyone = np.arange(len(history.starters))
    career = history.careers.before(everyone, np.full_like(everyone, day))
    since = np.nanmax(history.careers.latest(career, history.days), initial=day - 10**6) - RECENT_DAYS
    starts = career.games - history.careers.before(everyone, np.full_like(everyone, since)).games
    team = history.careers.latest(career, history.fixtures.team)[starts > 0].astype(np.int64)
    return everyone[starts > 0], team, starts[starts > 0]


def with_known_names(history: History, games: pl.DataFrame) -> pl.DataFrame:
    """Coming games with short forms of known starters' names spelled out. Anyone else is named as new."""
    for side in ("home", "away") if history.starters else ():
        column = f"{side}_starter"
        for team, name in games.select(side, column).drop_nulls().unique(maintain_order=True).rows():
            if name == NEWCOMER or history.starter_number(name) < len(history.starters):
                continue
            if known := _meant(history, name, team):
                this = (pl.col(side) == team) & (pl.col(column) == name)
                games = games.with_columns(pl.when(this).then(pl.lit(known)).otherwise(column).alias(column))
                continue
            near = get_close_matches(name[:100], history.starters, n=1, cutoff=0.85)
            hint = f" If this is {near[0]}, spell it so." if near else ""
            warn(f"{name!r:.60} of {team} has no start on record, and is rated as a newcomer.{hint}")
    return games


def _meant(history: History, name: str, team: str) -> str | None:
    """The one starter of the team with this surname, if the name is just that, or that and an initial."""
    *initial, surname = [fold(word) for word in name.replace(".", " ").split()] or [""]
    own = history.fixtures.starter[history.fixtures.team == history.teams.index(team)]
    names = [history.starters[number] for number in np.unique(own) if 0 <= number < len(history.starters)]
    fitting = [
        known
        for known in names
        if surname in map(fold, known.split()[1:]) and initial in ([], [fold(known)[:1]])
    ]
    return fitting[0] if len(fitting) == 1 else None


def by_side(fixtures: Fixtures, lineups: Lineups, values: Floats) -> Floats:
    """The sum of the lineups' values for each side of each game."""
    sums = np.bincount(2 * lineups.game + lineups.side, values, fixtures.team.size)
    return sums.astype(float).reshape(-1, 2)
