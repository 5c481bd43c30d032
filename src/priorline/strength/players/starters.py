"""What the news says about who starts."""

import numpy as np

from priorline.arrays import Floats, Integers
from priorline.strength.history import NOBODY
from priorline.strength.players.availability import STATUS, Standing
from priorline.strength.players.lineups import chance_of_playing
from priorline.strength.situation import Situation

SHORT_REST = 0.15  # the weight left to a start that would come too soon
NEWCOMER_CLAIM = 0.01  # beside the recent starters' 1, to a start that one of them misses


def announced(situation: Situation) -> Integers:
    """The fixtures' starters, with those whom a line-up or the user names, and without any who sit."""
    news, squads, starter = situation.news, situation.history.squads, situation.fixtures.starter.flatten()
    if news is not None and squads is not None and not news.full_strength:
        starter[starter == _misnamed_last_time(situation)] = NOBODY
        number = squads.starter_of_player[news.player]
        careers, morning = (
            squads.careers[squads.starting_role],
            situation.fixtures.known_before[news.side // 2],
        )
        last_days = [it.day[it.latest(news.player, morning)] for it in squads.careers]
        # A player who also appears in another role, as a pitcher who bats, plays without starting.
        last_start = last_days.pop(squads.starting_role)
        only_starts = last_start > np.max(last_days, axis=0, initial=0)
        posted = (
            (news.status == STATUS["starting"])
            & squads.has_starting_role[news.player]
            & (starter[news.side] == NOBODY)
        )
        chosen = (news.status == STATUS["plays"]) & only_starts & (news.days_ahead[news.side] == 0)
        for named in (posted, chosen):
            starter[news.side[named]] = number[named]
        # A schedule's starter may be out of date, unless starters are officially posted.
        ruled_out = (news.status <= STATUS["out"]) & (news.age + news.days_ahead[news.side] == 0)
        sits = np.isin(news.status, [STATUS["sits"], STATUS["out_for_season"]]) | ruled_out & (
            not careers.role.posted
        )
        starter[news.side[sits & (last_start > 0) & (starter[news.side] == number)]] = NOBODY
    return starter.reshape(-1, 2)


def _misnamed_last_time(situation: Situation) -> Floats:
    """Whom the schedule wrongly named for each side's last game this season. It may not have been mended."""
    history, fixtures = situation.history, situation.fixtures
    assert history.squads
    misnamed = np.full(history.fixtures.team.size, NOBODY)
    for side, name in history.squads.misnamed.select("side", "name").rows():
        misnamed[side] = history.starter_number(name)
    earlier = history.team_starts.before(fixtures.team, fixtures.known_before[:, None])
    in_season = history.team_starts.latest(earlier, history.seasons) == fixtures.season[:, None]
    return np.where(in_season, history.team_starts.latest(earlier, misnamed), NOBODY).ravel()


def available_to_start(situation: Situation, side: Integers, starter: Integers) -> Floats:
    """Each starter's chance of being fit for a side's game. It is 1 unless he is listed or lacks rest."""
    news, squads, available = situation.news, situation.history.squads, np.ones(len(side))
    if news is None or squads is None:
        return available
    fixtures, careers = situation.fixtures, squads.careers[squads.starting_role]
    player = squads.player_of_starter[starter]
    last_start = careers.day[careers.latest(player, fixtures.known_before[side // 2])]
    too_soon = fixtures.day[side // 2] - last_start < careers.role.rest_days
    available[too_soon & fixtures.scheduled[side // 2]] = SHORT_REST
    keys = np.append(news.side << 32 | news.player, np.iinfo(np.int64).max)
    row = np.searchsorted(keys, side << 32 | player)
    listed = np.flatnonzero(keys[row] == side << 32 | player)
    row = row[listed]
    holds = news.holds(row, last_start[listed])
    # A starter who is listed as fit is fit.
    holds &= (news.status[row] < STATUS["probable"]) | (news.status[row] == STATUS["sits"])
    listed, row = listed[holds], row[holds]
    standing = Standing.of_regulars(news.status[row])
    available[listed] *= chance_of_playing(
        situation, news._replace(full_strength=False), side[listed], row, standing
    )
    return available


def with_stand_ins(
    slot: Integers, starter: Integers, claim: Floats, fit: Floats, newcomer: int
) -> tuple[Integers, Integers, Floats]:
    """Chances of starting. `fit` is the part of each claim that he is fit for; others share the rest."""
    missed = np.bincount(slot, claim - fit)
    short = np.flatnonzero(missed > 0)
    slot, starter = np.append(slot, short), np.append(starter, np.full(len(short), newcomer))
    claim, fit = (np.append(it, NEWCOMER_CLAIM * missed[short]) for it in (claim, fit))
    passed_on = (claim - fit) / np.maximum(np.bincount(slot, fit)[slot] - fit, 1e-12)
    chance = fit * (1 + np.bincount(slot, passed_on)[slot] - passed_on)
    return slot, starter, chance / np.bincount(slot, chance)[slot]
