"""From the teams that a reply names to those of the store."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from priorline.core.league import League
from priorline.core.names import distinctive_words, fold, name_key
from priorline.sources.prices import for_other_side
from priorline.sources.replies import Page
from priorline.store.games import GameStore
from priorline.store.members import team_names
from priorline.store.records import PRICE_ORIGINS, Listing, Member

# A list of fixtures can give a round's games one date until their days are chosen.
ROUND_SPAN = datetime.timedelta(days=3)


def club(league: League, season: int, name: str) -> Member:
    """A team that its source gives no id. It is known by its usual name."""
    name = league.team_code(name) or name
    return Member(season, name_key(name), name)


def with_team_ids(page: Page, store: GameStore) -> Page:
    """The page with the store's teams in its listings, and with the store's host at a neutral site."""
    if not page.listings or page.members:
        return page
    lends_prices = page.listings[0].origin in PRICE_ORIGINS
    if store.league.teams and not lends_prices:
        return page
    days = [listing.date for listing in page.listings]
    schedule = [
        game
        for game in store.listings(min(days) - ROUND_SPAN, max(days) + ROUND_SPAN)
        if game.origin not in PRICE_ORIGINS and game.state != "off"
    ]
    if not store.league.teams:
        page = _identified(page, _Directory(store.league, store.members(), schedule))
    return _turned_to_match(page, schedule) if lends_prices else page


class _Directory:
    """The stored teams, by each way of writing them."""

    def __init__(self, league: League, members: list[Member], schedule: list[Listing]) -> None:
        self.league, self.schedule = league, schedule
        self._names = defaultdict[str, set[str]](set)
        for member in members:
            self._names[member.id] |= {member.name, member.full_name or member.name}
        self._shown = {name: team for team, name in team_names(members).items()}
        self._indexes = {key: self._index(key) for key in (fold, name_key)}

    def sides(self, listing: Listing) -> tuple[str | None, str | None]:
        home, away = self._team(listing.home), self._team(listing.away)
        if home and not away:
            away = self._opponent(listing, home, listing.away)
        elif away and not home:
            home = self._opponent(listing, away, listing.home)
        return home, away

    def _index(self, key: Callable[[str], str]) -> dict[str, set[str]]:
        index = defaultdict[str, set[str]](set)
        for team, names in self._names.items():
            for name in names:
                index[key(name)].add(team)
        return index

    def _team(self, name: str) -> str | None:
        name = self.league.team_code(name) or name
        found = (index.get(key(name), ()) for key, index in self._indexes.items())
        return self._shown.get(name) or next(filter(None, map(_sole, found)), None)

    def _opponent(self, listing: Listing, known: str, name: str) -> str | None:
        """The team that the known one plays then, if its name has a word in common with this one."""
        span = ROUND_SPAN if self.league.double_round_robin else datetime.timedelta()
        words = set(distinctive_words(name))
        return _sole(
            team
            for game in self.schedule
            if known in (game.home, game.away) and abs(game.date - listing.date) <= span
            for team in {game.home, game.away} - {known}
            if any(words.intersection(distinctive_words(spelling)) for spelling in self._names[team])
        )


def _sole(teams: Iterable[str]) -> str | None:
    distinct = set(teams)
    return distinct.pop() if len(distinct) == 1 else None


def _identified(page: Page, directory: _Directory) -> Page:
    """Only the source of a season's schedule may add a team to it."""
    listed_seasons = {game.season for game in directory.schedule if game.origin == "league"}
    listings, members, faults = [], [], []
    for listing in page.listings:
        sides = []
        for team, name in zip(directory.sides(listing), (listing.home, listing.away), strict=True):
            if team:
                sides.append(team)
            elif listing.origin in PRICE_ORIGINS or listing.season in listed_seasons:
                faults.append(
                    f"skipped a game of {listing.date} from {listing.origin} (unknown team {name!r})"
                )
            else:
                members.append(club(directory.league, listing.season, name))
                sides.append(members[-1].id)
        if len(set(sides)) == 2:
            listings.append(listing._replace(home=sides[0], away=sides[1]))
    kept = {listing.id for listing in listings}
    quotes = [quote for quote in page.quotes if quote.id in kept]
    return replace(page, listings=listings, members=members, quotes=quotes, faults=page.faults + faults)


def _turned_to_match(page: Page, schedule: list[Listing]) -> Page:
    """At a neutral site either team may be called the host, and each price must stay with its team."""
    reversed_games = {(game.date, game.away, game.home) for game in schedule if game.neutral}
    reversed_games -= {(game.date, game.home, game.away) for game in schedule}
    turned = {one.id for one in page.listings if (one.date, one.home, one.away) in reversed_games}
    return replace(
        page,
        listings=[
            one._replace(home=one.away, away=one.home) if one.id in turned else one for one in page.listings
        ],
        quotes=[
            one._replace(lines=for_other_side(one.lines)) if one.id in turned else one for one in page.quotes
        ],
    )
