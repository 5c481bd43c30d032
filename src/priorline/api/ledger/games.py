"""The games that recorded bets are placed on and settled from."""

import datetime
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import polars as pl

from priorline.api.base import build_forecaster
from priorline.api.inputs import load, stored_league
from priorline.core.bets import Future, GameBet, Ticket
from priorline.core.clock import today
from priorline.core.league import League, league_of
from priorline.core.snapshot import Snapshot
from priorline.core.teams import Aliases, alias_of, resolve_team
from priorline.errors import PriorlineError, warn
from priorline.market.game_finder import Game, GameFinder, is_three_way
from priorline.market.settling import settled
from priorline.readers.bets.parser import BetParser
from priorline.readers.paths import paths_of
from priorline.readers.read import Source
from priorline.scores.forecaster import Forecaster
from priorline.scores.table import ScoreTable
from priorline.store.ledger import READ_OPTIONS, Entry, Leg, update_settlements


@dataclass(frozen=True)
class LedgerGames:
    games: pl.DataFrame
    source_json: str | None  # the arguments that load these games again from any folder; a frame has none
    aliases: Aliases = None

    @classmethod
    def load(cls, source: Source, *, offline: bool, lines: Source | None = None, **read_options: Any) -> Self:
        """`read_options` has the keywords that `read_options_in` gives."""
        games = pl.DataFrame(load(source, **read_options, lines=lines, offline=offline))
        where = stored_league(source) or list(map(str, paths_of(source)))
        return cls(
            games,
            json.dumps({"source": where, **read_options}, default=dict) if where else None,
            read_options.get("aliases"),
        )

    @cached_property
    def league(self) -> League:
        return league_of(self.games)

    @cached_property
    def code(self) -> str | None:
        code: str | None = self.games["league"][0]
        return code

    @cached_property
    def teams(self) -> set[str]:
        return set(pl.concat([self.games["home"], self.games["away"]]).unique())

    @cached_property
    def three_way(self) -> bool:
        return is_three_way(self.games, self.league)

    @cached_property
    def parser(self) -> BetParser:
        return BetParser(self.teams, self.league, three_way=self.three_way, aliases=self.aliases)

    @cached_property
    def fixtures(self) -> GameFinder:
        return GameFinder(self.games, self.league)

    def team(self, text: str) -> str:
        return resolve_team(alias_of(text, self.aliases), self.teams, self.league)

    def legs_of(self, ticket: Ticket, placed_on: datetime.date | None = None) -> list[Leg]:
        """The ticket's legs, each on its own date's game, or else on the next one from the day of the bet."""
        day = placed_on or today(self.league)
        bets = [leg for leg in ticket.legs if isinstance(leg, GameBet)]
        games = iter(self.fixtures.of_legs(bets, day, unplayed=placed_on is None))
        return [
            self._on_season(leg, day) if isinstance(leg, Future) else self._on_game(leg, next(games))
            for leg in ticket.legs
        ]

    def holds(self, leg: Leg) -> bool:
        return leg.league == self.code and (leg.home or leg.team) in self.teams

    def settle(self, legs: Sequence[Leg]) -> list[Leg]:
        on_games = iter(settled([leg for leg in legs if leg.home], self.games, self._score_table))
        futures = [leg for leg in legs if leg.team]
        if futures:
            from priorline.api.ledger.futures import settled_futures

            futures = settled_futures(futures, Snapshot.latest(self.games))
        on_seasons = iter(futures)
        return [next(on_games) if leg.home else next(on_seasons) if leg.team else leg for leg in legs]

    def _on_game(self, bet: GameBet, game: Game) -> Leg:
        return Leg(
            **bet.on_game(game.home)._asdict(),
            **identity_of(game, self.fixtures),
            league=self.code,
            source=self.source_json,
            leg_price=bet.price,
        )

    def _on_season(self, future: Future, day: datetime.date) -> Leg:
        terms = future._asdict()
        terms["leg_price"] = terms.pop("price")
        season = Snapshot.latest(self.games).before(day).season
        return Leg(**terms, date=day, season=season, league=self.code, source=self.source_json)

    def _score_table(self, season: int) -> ScoreTable:
        from priorline.strength.parameter_files import shipped_fit

        if shipped := shipped_fit(self.league, season):  # this spares the import of the compiler
            return shipped.by_target["total"].table
        return self._forecaster.score_table(season)

    @cached_property
    def _forecaster(self) -> Forecaster:
        return build_forecaster(Snapshot.latest(self.games), {})


def read_options_in(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Of a call's arguments, those that were given to say how its games are read."""
    return {name: arguments[name] for name in (*READ_OPTIONS, "lines") if arguments.get(name) is not None}


def identity_of(game: Game, fixtures: GameFinder) -> dict[str, Any]:
    """The fields of a leg by which its game is found again."""
    meetings = len(fixtures.on_day(game.home, game.date, game.away))
    names = ("date", "home", "away", "game_number", "start_time")
    return {name: getattr(game, name) for name in names} | {"meetings": meetings}


def settle_entries(entries: Iterable[Entry], *, offline: bool, given: LedgerGames | None = None) -> None:
    """Store what the games say of these bets: the `given` games, or else those each was recorded with."""
    by_source_json: dict[str | None, list[tuple[Entry, int, Leg]]] = {}
    for entry in entries:
        for position, leg in enumerate(entry.legs):
            if given.holds(leg) if given else leg.source and (leg.home or leg.team):
                by_source_json.setdefault(None if given else leg.source, []).append((entry, position, leg))
    for source_json, placed in by_source_json.items():
        waiting = any(not (leg.result or entry.ruling or entry.payout) for entry, _, leg in placed)
        try:
            games = given or LedgerGames.load(**json.loads(source_json or ""), offline=offline or not waiting)
        except (PriorlineError, OSError) as error:
            if waiting:
                warn(f"Cannot settle open bets. {error} If the file has moved, name it as the source.")
            continue
        news = zip(placed, games.settle([leg for *_, leg in placed]), strict=True)
        update_settlements((entry.id, position, new) for (entry, position, old), new in news if new != old)
