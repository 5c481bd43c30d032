"""What each tiebreak step measures. More is better, and NaN means that the step does not apply."""

import numpy as np

from priorline.arrays import Integers
from priorline.compiled import inlined, inner
from priorline.season.formats import Step
from priorline.season.table import OVERTIME, REGULATION, SHOOTOUT, Table


@inner
def measure(table: Table, step: int, tied: Integers, team: int) -> float:
    own = table.teams[team]
    if step == Step.PLACE_IN_DIVISION:
        return _leads_its_division(table, tied, team)
    if step == Step.HEAD_TO_HEAD_SWEEP or step == Step.SEASON_SERIES:
        return _sweep(table, step, tied, team)
    if step == Step.HEAD_TO_HEAD_POINTS:
        return _share_of_balanced_meetings(table, tied, team)
    if step == Step.STRENGTH_OF_VICTORY or step == Step.STRENGTH_OF_SCHEDULE:
        return _strength_of_opponents(table, step, team)
    if step == Step.SCORING_RANKS_IN_CONFERENCE or step == Step.SCORING_RANKS_IN_LEAGUE:
        return -_scoring_ranks(table, step, team)
    if step == Step.LATER_HALF_OF_LEAGUE_GAMES or step == Step.EARLIER_LEAGUE_GAMES:
        return _late_form(table, step, tied, team)
    if step == Step.REGULATION_WINS:
        return _wins_ending_by(table, team, REGULATION)
    if step == Step.REGULATION_AND_OVERTIME_WINS:
        return _wins_ending_by(table, team, OVERTIME)
    if step == Step.WINS:
        return _wins_ending_by(table, team, SHOOTOUT)
    if step == Step.DIVISION_TITLE:
        return 1.0 if own.division_rank == 1 else 0.0
    if step == Step.FEWER_GAMES:
        return -float(own.games)
    if step == Step.TOTAL_MARGIN:
        return float(own.scored - own.allowed)
    if step == Step.TOTAL_SCORED:
        return float(own.scored)
    if step == Step.LOT:
        return float(own.lot)
    return _record_in_some_games(table, step, tied, team)


@inner
def games_of(table: Table, team: int) -> slice:
    own = table.teams[team]
    return slice(own.first_result, own.first_result + own.games)


@inner
def _record_in_some_games(table: Table, step: int, tied: Integers, team: int) -> float:
    games = points = margin = 0
    for result in table.results[games_of(table, team)]:
        if _counts(table, step, tied, team, result.opponent):
            games += 1
            points += result.points
            margin += result.scored - result.allowed
    if games < (4 if step == Step.FOUR_OR_MORE_COMMON_GAMES else 1):
        return np.nan
    if step == Step.MARGIN_IN_COMMON_GAMES or step == Step.MARGIN_IN_CONFERENCE_GAMES:
        return float(margin)
    return points / games


@inlined
def _counts(table: Table, step: int, tied: Integers, team: int, opponent: int) -> bool:
    """Whether the team's games against this opponent count at this step."""
    teams = table.teams
    same_conference: bool = teams[opponent].conference == teams[team].conference
    if step == Step.HEAD_TO_HEAD:
        return _among(tied, opponent)
    if step == Step.DIVISION_RECORD:
        return bool(teams[opponent].division == teams[team].division)
    if step == Step.CONFERENCE_RECORD or step == Step.MARGIN_IN_CONFERENCE_GAMES:
        return same_conference
    if step == Step.RECORD_AGAINST_PLAYOFF_TEAMS:
        return same_conference and _is_eligible(table, opponent)
    if step == Step.RECORD_AGAINST_OTHER_CONFERENCE_PLAYOFF_TEAMS:
        return not same_conference and _is_eligible(table, opponent)
    for rival in tied:
        if step == Step.RECORD_IN_SHARED_DIVISION:
            if teams[rival].division != teams[opponent].division:
                return False
        elif not table.met[rival, opponent]:
            return False
    return True


@inner
def _among(group: Integers, team: int) -> bool:
    found = False
    for member in group:
        found |= member == team
    return found


@inner
def _is_eligible(table: Table, team: int) -> bool:
    """Whether the team is in a postseason place, or level with one."""
    own = table.teams[team]
    ahead = 0
    for other in table.teams:
        ahead += other.conference == own.conference and other.standing > own.standing
    return ahead < table.rules.entrants


@inner
def _leads_its_division(table: Table, tied: Integers, team: int) -> float:
    own = table.teams[team]
    for rival in tied:
        if (
            table.teams[rival].division == own.division
            and table.teams[rival].division_rank < own.division_rank
        ):
            return 0.0
    return 1.0


@inner
def _sweep(table: Table, step: int, tied: Integers, team: int) -> float:
    """1 for winning the series against every other tied team. In a sweep, -1 for losing them all."""
    won = lost = 0
    for rival in tied:
        lead = 0
        for result in table.results[games_of(table, team)]:
            if result.opponent == rival:
                lead += np.sign(result.scored - result.allowed)
        won += lead > 0
        lost += lead < 0
    if won == len(tied) - 1:
        return 1.0
    return -1.0 if lost == len(tied) - 1 and step == Step.HEAD_TO_HEAD_SWEEP else 0.0


@inner
def _share_of_balanced_meetings(table: Table, tied: Integers, team: int) -> float:
    """Points a game against the others, without the first game in a city that hosted more of a pair's."""
    games = points = 0
    for rival in tied:
        extra_hosted = 0
        for result in table.results[games_of(table, team)]:
            if result.opponent == rival:
                extra_hosted += 1 if result.hosted else -1
        for result in table.results[games_of(table, team)]:
            if result.opponent != rival:
                continue
            if extra_hosted != 0 and result.hosted == (extra_hosted > 0):
                extra_hosted = 0
            else:
                games += 1
                points += result.points
    return points / games if games else np.nan


@inner
def _strength_of_opponents(table: Table, step: int, team: int) -> float:
    games = points = 0
    for result in table.results[games_of(table, team)]:
        if step == Step.STRENGTH_OF_SCHEDULE or result.scored > result.allowed:
            games += table.teams[result.opponent].games
            points += table.teams[result.opponent].points
    return points / games if games else 0.0


@inner
def _scoring_ranks(table: Table, step: int, team: int) -> float:
    own = table.teams[team]
    ahead = 0
    for other in table.teams:
        if step == Step.SCORING_RANKS_IN_LEAGUE or other.conference == own.conference:
            ahead += (other.scored > own.scored) + (other.allowed < own.allowed)
    return float(ahead)


@inner
def _wins_ending_by(table: Table, team: int, latest_ending: int) -> float:
    wins = 0.0
    for result in table.results[games_of(table, team)]:
        wins += result.scored > result.allowed and result.ending <= latest_ending
    return wins


@inner
def _late_form(table: Table, step: int, tied: Integers, team: int) -> float:
    """The share won in the later half of the games in the team's conference, or the games before those.

    The earlier games decide one at a time, latest first, so they are read as the digits of a binary fraction.
    """
    conference = table.teams[team].conference
    remaining = 0
    for result in table.results[games_of(table, team)]:
        remaining += table.teams[result.opponent].conference == conference
    half = (remaining + 1) // 2
    late_wins, earlier = 0, 0.0
    for result in table.results[games_of(table, team)]:
        if table.teams[result.opponent].conference == conference:
            won = result.scored > result.allowed
            if remaining <= half:
                late_wins += won
            elif not _among(tied, result.opponent):
                earlier = (earlier + won) / 2
            remaining -= 1
    return late_wins / half if step == Step.LATER_HALF_OF_LEAGUE_GAMES else earlier
