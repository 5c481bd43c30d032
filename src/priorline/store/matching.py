"""Which sources' listings are one game, and which of them to believe."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

from priorline.core.clock import eastern_day
from priorline.core.league import League
from priorline.store.records import PRICE_ORIGINS, Listing, Origin

# The league's own word stands, unless another source's is newer by more than this.
HEAD_START = datetime.timedelta(hours=1)
# In a doubleheader, a listing further than this from a known start is the game whose start is not known.
UNKNOWN_GAP = datetime.timedelta(hours=2)
# Two sources' results this close together can be one game, dated differently.
SAME_RESULT_WITHIN = datetime.timedelta(days=3)


class MatchedGame(NamedTuple):
    date: datetime.date
    number: int  # among the same teams' games of that day
    listings: list[Listing]  # the league's own first
    account: Listing  # the one to believe


def matched_games(league: League, listings: Sequence[Listing]) -> Iterator[MatchedGame]:
    """Each game that is still on."""
    return _by_fixture(listings) if league.double_round_robin else _by_day(league, listings)


def _by_fixture(listings: Sequence[Listing]) -> Iterator[MatchedGame]:
    """A team hosts another once a season, so their listings are one game whatever their dates."""
    fixtures: defaultdict[tuple[int, str, str], list[Listing]] = defaultdict(list)
    for listing in sorted(listings, key=lambda one: (get_args(Origin).index(one.origin), one.date)):
        fixtures[listing.season, listing.home, listing.away].append(listing)
    clubs: defaultdict[int, set[str]] = defaultdict(set)
    for listing in listings:
        if listing.origin == "league":
            clubs[listing.season] |= {listing.home, listing.away}
    for (season, *sides), fixture in fixtures.items():
        if fixture[0].origin in PRICE_ORIGINS or (clubs[season] and not clubs[season].issuperset(sides)):
            continue
        # A later meeting is a play-off, and no part of the table.
        if result := next((listing for listing in fixture if listing.state == "final"), None):
            fixture = [one for one in fixture if abs(one.date - result.date) <= SAME_RESULT_WITHIN]
        made_up = {listing.origin for listing in fixture if listing.state != "off"}
        fixture = [listing for listing in fixture if listing.state != "off" or listing.origin not in made_up]
        if (account := _account(fixture)).state != "off":
            yield MatchedGame(account.date, 1, fixture, account)


def _by_day(league: League, listings: Sequence[Listing]) -> Iterator[MatchedGame]:
    meetings: defaultdict[object, list[Listing]] = defaultdict(list)
    own_series: defaultdict[object, list[Listing]] = defaultdict(list)
    for listing in listings:
        meetings[listing.date, frozenset((listing.home, listing.away))].append(listing)
        if listing.origin == "league":
            own_series[_series(listing)].append(listing)
    with_holes = _short_seasons(league, [listing for listing in listings if listing.origin == "league"])

    def is_on(game: list[Listing]) -> bool:
        first = game[0]
        if first.origin in PRICE_ORIGINS or _account(game).state == "off":
            return False
        if first.origin == "league" or not (series := own_series.get(_series(first))):
            return True
        if first.season in with_holes and first.state == "final":
            return not any(_may_be_same_result(first, listed) for listed in series)
        # If the league's list is as new, or from after the day, it has this game on another day.
        seen_at = max(map(_trust, series))
        return first.seen_at >= seen_at and eastern_day(seen_at) <= first.date + datetime.timedelta(days=1)

    for meeting in meetings.values():
        number = 0
        for game in sorted(filter(is_on, _paired(meeting)), key=_running_order):
            number = max(number + 1, _stated_number(game))
            yield MatchedGame(game[0].date, number, game, _account(game))


def _series(listing: Listing) -> object:
    return listing.season, listing.stage, frozenset((listing.home, listing.away))


def _short_seasons(league: League, listings: Sequence[Listing]) -> set[int]:
    counts = Counter(listing.season for listing in listings if listing.stage == "regular")
    hosts = Counter(season for season, _ in {(listing.season, listing.home) for listing in listings})
    return {season for season in counts if counts[season] < (league.season_games(season, hosts[season]) or 0)}


def _may_be_same_result(one: Listing, other: Listing) -> bool:
    near = other.resumed or abs(one.date - other.date) <= SAME_RESULT_WITHIN
    scores = {(other.home_score, other.away_score), (other.away_score, other.home_score)}
    return near and (other.state in ("scheduled", "live") or (one.home_score, one.away_score) in scores)


def _paired(meeting: list[Listing]) -> list[list[Listing]]:
    """Two teams' listings of one day, grouped into games. The closest pairs are matched first."""
    if len(meeting) == 1:
        return [meeting]
    games: list[list[Listing]] = []
    for origin in get_args(Origin):
        # A source that swaps the sides, as at a neutral site, would give each the other's score and price.
        hosts = {game[0].home for game in games if game[0].state != "off"}
        unmatched = [new for new in meeting if new.origin == origin and (new.home in hosts or not hosts)]
        pairs = [(game, new) for game in games for new in unmatched if game[0].home == new.home]
        for game, new in sorted(pairs, key=lambda pair: _distance(pair[0][0], pair[1])):
            if new in unmatched and game[-1].origin != origin:
                game.append(new)
                unmatched.remove(new)
        games += [[new] for new in unmatched]
    return games


def _distance(one: Listing, other: Listing) -> tuple[int, bool, datetime.timedelta]:
    numbers_differ = len({one.game_number, other.game_number} - {None}) > 1
    gap = abs(one.start_time - other.start_time) if one.start_time and other.start_time else UNKNOWN_GAP
    return (one.state == "off") + (other.state == "off"), numbers_differ, gap


def _trust(listing: Listing) -> datetime.datetime:
    return listing.seen_at + HEAD_START if listing.origin == "league" else listing.seen_at


def _account(game: list[Listing]) -> Listing:
    """A result before none, and then the most trusted."""
    if len(game) == 1:
        return game[0]
    reports = [listing for listing in game if listing.origin not in PRICE_ORIGINS]
    return max(reports, key=lambda listing: (listing.state == "final", _trust(listing)))


def _stated_number(game: list[Listing]) -> int:
    return next((listing.game_number for listing in game if listing.game_number), 1)


def _running_order(game: list[Listing]) -> tuple[bool, int, str, str]:
    return game[0].resumed, _stated_number(game), str(game[0].start_time), game[0].id
