"""What each tiebreak step measures. More is better, and NaN means that the step does not apply."""

import math
from typing import Any

from priorline.arrays import Integers
from priorline.compiled import inner
from priorline.season.steps import Opponents, Stat, Step
from priorline.season.table import LeagueTable, Records

MARGIN = Stat.MARGIN.value


@inner
def measure(table: LeagueTable, placings: Records, rule: Any, tied: Integers, team: int) -> float:
    """The team's value at a step. `rule` is the step's record, and `tied` are the teams that are level."""
    teams, step = table.teams, rule.step
    own, placing = teams[team], placings[team]
    if step == Step.DIVISION_TITLE:
        return 1.0 if placing.division_rank == 1 else 0.0
    if step == Step.FEWER_GAMES:
        return -float(own.counted_games)
    value = games = 0.0

    if step == Step.PLACE_IN_DIVISION:
        for rival in tied:
            if (
                teams[rival].division == own.division
                and placings[rival].division_rank < placing.division_rank
            ):
                value = -1.0
        return value

    if step == Step.SCORING_RANKS_IN_CONFERENCE or step == Step.SCORING_RANKS_IN_LEAGUE:
        for rival in range(len(teams)):
            if step == Step.SCORING_RANKS_IN_LEAGUE or teams[rival].conference == own.conference:
                value -= (placings[rival].scored > placing.scored) + (
                    placings[rival].allowed < placing.allowed
                )
        return value

    if step == Step.HEAD_TO_HEAD_SWEEP or step == Step.SEASON_SERIES:
        # 1 for winning the series against every other tied team. In a sweep, -1 for losing them all.
        for rival in tied:
            lead = 0
            for index in range(own.first_game, own.games_end):
                if table.games[index].opponent == rival:
                    margin = table.stats[table.games[index].stats, MARGIN]
                    lead += (margin > 0) - (margin < 0)
            value += (lead > 0) - (lead < 0 and step == Step.HEAD_TO_HEAD_SWEEP)
        return 1.0 if value == len(tied) - 1 else -1.0 if value == 1 - len(tied) else 0.0

    if step == Step.STRENGTH_OF_VICTORY or step == Step.STRENGTH_OF_SCHEDULE:
        for index in range(own.first_game, own.games_end):
            game = table.games[index]
            if step == Step.STRENGTH_OF_SCHEDULE or table.stats[game.stats, MARGIN] > 0:
                value += placings[game.opponent].points
                games += teams[game.opponent].counted_games
        return value / games if games > 0 else 0.0

    for index in range(own.first_game, own.games_end):
        game = table.games[index]
        if game.kind & rule.kind and _is_among(table, placings, rule.opponents, tied, game.opponent):
            games += 1
            value += table.stats[game.stats, rule.stat]
            # These games decide one at a time, latest first, as do the digits of a binary fraction.
            if step == Step.EARLIER_LEAGUE_GAMES:
                value /= 2
    meetings = table.rules.head_to_head_games * (len(tied) - 1) if rule.opponents == Opponents.TIED else 0
    if games < rule.least_games or games < meetings:
        return math.nan
    return value / games if rule.average else value


@inner
def _is_among(table: LeagueTable, placings: Records, opponents: int, tied: Integers, team: int) -> bool:
    teams, count = table.teams, 0
    if opponents == Opponents.ANY:
        return True
    if opponents == Opponents.TIED or opponents == Opponents.NOT_TIED:
        return bool(placings[team].is_tied == (opponents == Opponents.TIED))
    if opponents == Opponents.WINNING_TEAMS:
        return bool(2 * placings[team].points >= table.rules.win_points * teams[team].counted_games)
    if opponents == Opponents.PLAYOFF_TEAMS:
        for rival in range(teams[team].conference, teams[team].conference_end):
            count += placings[rival].standing > placings[team].standing
        return count < table.rules.entrants
    is_common = opponents == Opponents.COMMON  # or else of the division that the tied teams share
    for rival in tied:
        if not (table.met[rival, team] if is_common else teams[rival].division == teams[team].division):
            return False
    return True
