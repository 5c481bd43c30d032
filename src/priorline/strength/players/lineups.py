"""Who is expected to play in a shared role, and for what share of the game."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from priorline.arrays import Flags, Floats, Integers
from priorline.strength.history import NOBODY
from priorline.strength.players.ageing import ageing
from priorline.strength.players.availability import LISTED, STATUS, UNLISTED, Standing, chances
from priorline.strength.players.careers import SEASON_MEMORY, Careers, Roster, room_to_play, shares
from priorline.strength.players.news import News
from priorline.strength.situation import Situation

FORGOTTEN = 0.03  # a smaller share of the usual line-up is dropped, so that rows stay sparse
SETTLING_GAMES, EARLY_GAMES = 30, 20  # in which a newcomer's, and a new season's, effect halves
LOST_SEASON_GAMES = 20  # taken as missed by a player who is out, and has not played this season
RETURNING_ATTENDANCE = 0.8  # of a listed player who has been away too long to be on the roster


class Lineup(NamedTuple):
    """The possible players of some sides. A side is twice its fixture's number, plus 1 if away."""

    careers: Careers
    side: Integers
    player: Integers
    latest: Integers  # his place among the careers' figures
    status: Integers
    chance: Floats
    time: Floats  # his usual playing time
    share: Floats  # if he plays
    usual: Floats
    cover: Floats  # how much of a missing team-mate's share he takes, up to a factor
    covariates: dict[str, Floats]  # by effect

    @property
    def expected_share(self) -> Floats:
        return self.chance * self.share

    def doubt(self, effects: Mapping[str, float]) -> Floats:
        """The variance of each side's strength from not knowing whether each player plays."""
        value = sum(
            (effects.get(name, 0.0) * it for name, it in self.covariates.items()), np.zeros(len(self.side))
        )
        stand_ins = np.bincount(self.side, self.cover * value) / np.maximum(
            np.bincount(self.side, self.cover), 1e-9
        )
        doubt: Floats = self.chance * (1 - self.chance) * (self.share * (value - stand_ins[self.side])) ** 2
        return doubt


class Candidates(NamedTuple):
    side: Integers
    player: Integers
    latest: Integers
    usual: Floats
    named: Integers  # his place among those named, or NOBODY
    member: Flags  # whether he is with the team
    standing: Standing


def lineups_of(situation: Situation) -> list[Lineup]:
    """One for each shared role."""
    squads = situation.history.squads
    return [lineup(situation, it) for it in squads.careers if not it.role.starts] if squads else []


def lineup(situation: Situation, careers: Careers) -> Lineup:
    """With news, what it implies. Without, who took part, or else who did in the team's last box score."""
    role, news = careers.role, situation.news
    side, player, latest, usual, named, member, standing = found = candidates(situation, careers)
    as_last_time = 1.0 * (member & (standing.missed == 0))
    if news is None:
        chance = np.where(standing.opener, member * standing.attendance, as_last_time)
        chance = np.where(np.bincount(side, named != NOBODY)[side] > 0, named != NOBODY, chance)
    else:
        chance = _chances(situation, news, found, posted=role.posted)
        # A season without box scores says nothing of who is still there.
        unboxed = np.bincount(side, ~standing.left | (standing.status >= len(LISTED)))[side] == 0
        chance = np.where(unboxed, as_last_time, chance)
    kept = (chance > 0) | (usual > FORGOTTEN) | (member & (news is not None))
    side, player, latest, usual, chance = side[kept], player[kept], latest[kept], usual[kept], chance[kept]
    time = careers.time[latest] if role.is_timed else np.full(len(side), role.most_time)
    covariates = traits(situation, careers, side, latest) | {
        "player_new": 1 / (1 + careers.games[latest] / SETTLING_GAMES),
        "player_rust": np.log1p(standing.missed[kept] * ~standing.opener[kept])
        * (_days_ahead(news, side) == 0),
    }
    share, cover = shares(role, side, time, chance), chance * room_to_play(role, time)
    return Lineup(
        careers, side, player, latest, standing.status[kept], chance, time, share, usual, cover, covariates
    )


def traits(situation: Situation, careers: Careers, side: Integers, latest: Integers) -> dict[str, Floats]:
    fixtures, role = situation.fixtures, careers.role
    this_season = careers.season_games[latest] * (careers.season[latest] == fixtures.season[side // 2])
    when = {None: 1.0, "playoffs": fixtures.playoff[side // 2], "early": 1 / (1 + this_season / EARLY_GAMES)}
    # Age matters until this season's box scores show it.
    aged = ageing(role, careers.experience(latest, fixtures.season[side // 2]))
    return {name: values * when["early"] for name, values in aged.items()} | {
        f"{role.name}_{name}": careers.traits[name][latest] * when[it.only]
        for name, it in role.traits.items()
    }


def candidates(situation: Situation, careers: Careers) -> Candidates:
    """The roster of each side, with anyone else whom its news, or without news its box score, names."""
    fixtures, news = situation.fixtures, situation.news
    team, morning = fixtures.team.ravel(), fixtures.known_before.repeat(2)
    roster = careers.roster(team, morning)
    if news is None:
        sides = np.where(fixtures.game[:, None] == NOBODY, NOBODY, 2 * fixtures.game[:, None] + [0, 1])
        named_side, named_player = careers.appeared(sides.ravel())
        rows = np.arange(len(named_side))
    else:
        rows = np.flatnonzero(careers.latest(news.player, morning[news.side]))
        named_side, named_player = news.side[rows], news.player[rows]
    listed_keys, named_keys = roster.side << 32 | roster.player, named_side << 32 | named_player
    keys = np.sort(np.concatenate([listed_keys, named_keys]), kind="stable")
    keys = keys[np.diff(keys, prepend=-1) > 0]
    side, player, on_roster = keys >> 32, keys & 0xFFFFFFFF, np.searchsorted(keys, listed_keys)
    named = np.full(len(keys), NOBODY)
    named[np.searchsorted(keys, named_keys)] = rows
    latest = careers.latest(player, morning[side])
    full = Roster(
        side, player, np.zeros_like(side), np.full(len(side), RETURNING_ATTENDANCE), np.zeros(len(side))
    )
    for name in ("missed", "attendance", "usual"):
        getattr(full, name)[on_roster] = getattr(roster, name)
    history, season = situation.history, fixtures.season.repeat(2)
    opener = (history.season_games.before(history.team_season(team, season), morning).games == 0)[side]
    status, covered = np.full(len(side), UNLISTED), np.zeros(len(side), bool)
    if news is not None:
        holds = news.holds(named, careers.day[latest])
        status, covered = np.where(holds, np.append(news.status, 0)[named], UNLISTED), news.covered[side]
        long_gone = holds & (status <= STATUS["out"]) & (careers.season[latest] < season[side])
        full.missed[long_gone] = np.maximum(full.missed[long_gone], LOST_SEASON_GAMES)
    playoff = fixtures.playoff.repeat(2)
    standing = Standing(
        status,
        covered,
        regularity=np.minimum(careers.time[latest] / careers.role.most_time, 1),
        attendance=full.attendance,
        missed=full.missed,
        opener=opener,
        left=~opener & (careers.season[latest] < season[side]),
        tired=((situation.rest_days == 1) & situation.scheduled).ravel()[side],
        late=situation.late.ravel()[side],
        playoff=playoff[side],
        after_finale=_after_finale(situation).ravel()[side],
        cut_short=careers.cut_short[latest],
    )
    member = (careers.team[latest] == team[side]) | (status != UNLISTED)
    return Candidates(
        side, player, latest, full.usual * np.where(opener, SEASON_MEMORY, 1), named, member, standing
    )


def _after_finale(situation: Situation) -> Flags:
    """Whether the last that is known of each side is the end of its regular season."""
    history, fixtures, games = situation.history, situation.fixtures, situation.history.season_games
    known = games.before(
        history.team_season(fixtures.team, fixtures.season[:, None]), fixtures.known_before[:, None]
    )
    was_regular = games.latest(known, ~history.fixtures.playoff.repeat(2)) == 1
    playoffs_are_next = fixtures.playoff[:, None] & (known.games == situation.earlier.games)
    ended: Flags = was_regular & (playoffs_are_next | (games.latest(known, history.finales) == 1))
    return ended


def _chances(situation: Situation, news: News, found: Candidates, *, posted: bool) -> Floats:
    side, status = found.side, found.standing.status
    chance = chance_of_playing(situation, news, side, found.named, found.standing) * found.member
    certain = (status == STATUS["took_part"]) | (posted & (status == STATUS["starting"]))
    whole_lineup = np.bincount(side, certain)[side] > 0
    return np.where(whole_lineup & (status < len(LISTED)) & (not news.full_strength), 0, chance)


def chance_of_playing(
    situation: Situation, news: News, side: Integers, named: Integers, standing: Standing
) -> Floats:
    """`named` is each player's row of the news, or NOBODY."""
    status, ahead = standing.status, news.days_ahead[side]
    if news.full_strength:
        fit = chances(standing.fit(), ahead, news.learned)
        return np.where(standing.left & (status == UNLISTED), 0, fit)
    age, back = (
        np.append(news.age, 0)[named] * (status != UNLISTED),
        np.append(news.return_day, np.nan)[named],
    )
    chance = chances(standing, ahead + age, news.learned)
    day = situation.fixtures.day[side // 2]
    due = back > situation.fixtures.known_before[side // 2]  # a date that has come says nothing
    dated = np.flatnonzero(due & (status != UNLISTED) & (status <= STATUS["out"]))
    chance[dated] = (day >= back)[dated] * chances(standing.take(dated).fit(), ahead[dated], news.learned)
    return np.where(status >= len(LISTED), status != STATUS["sits"], chance)


def _days_ahead(news: News | None, side: Integers) -> Floats:
    return np.zeros(len(side)) if news is None else news.days_ahead[side]
