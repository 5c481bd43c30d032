"""A bettor's own bets, settled from later results."""

import datetime
import json
import math
from dataclasses import dataclass
from typing import Literal, TypeAlias, Unpack, get_args

import polars as pl

from priorline.api.inputs import LoadOptions, as_day, load, stored_league
from priorline.api.paths import paths_of
from priorline.core.league import league_of
from priorline.errors import PriorlineError, warn
from priorline.market.ledger import settle, totals, with_profit
from priorline.market.offers import MarketName
from priorline.market.ticket import check_line, ticket
from priorline.readers.lines import parse_price
from priorline.readers.read import Source
from priorline.store.ledger import delete_bet, insert_bet, read_bets, update_bets

Ruling: TypeAlias = Literal["won", "lost", "push", "void", "auto"]
Breakdown: TypeAlias = Literal["league", "market", "book"]


@dataclass(frozen=True)
class Ledger:
    """The bets kept in priorline's home folder. With `offline`, no league is refreshed to settle them."""

    offline: bool = False

    def add(
        self,
        source: Source,
        *,
        side: str,
        price: float | str,
        stake: float,
        line: float | None = None,
        market: MarketName | None = None,
        date: datetime.date | str | None = None,
        home: str | None = None,
        away: str | None = None,
        game_number: int | None = None,
        fee: float = 0.0,
        book: str | None = None,
        note: str | None = None,
        league: str | None = None,
        columns: dict[str, str] | None = None,
    ) -> pl.DataFrame:
        """Record a bet on a team, or on "home", "away", "draw", "over" or "under".

        Without a `date` it is on the next game that fits. `line` is the spread or total on the ticket.
        """
        terms = {
            "price": parse_price(str(price), fee),
            "stake": _checked_stake(stake),
            "book": book,
            "note": note,
        }
        games = load(source, league=league, columns=columns, offline=self.offline)
        day = None if date is None else as_day(date)
        bet = ticket(
            games,
            league_of(games),
            side,
            line,
            market,
            day=day,
            home=home,
            away=away,
            game_number=game_number,
        )
        details = terms | {
            "recorded_at": datetime.datetime.now(datetime.UTC),
            "source": _recipe(source, league, columns),
        }
        id = insert_bet(bet.hstack(pl.DataFrame([details])))
        _settle_from(games, _bet(id))
        return _shown(_bet(id))

    def edit(
        self,
        id: int,
        *,
        price: float | str | None = None,
        stake: float | None = None,
        line: float | None = None,
        result: Ruling | None = None,
        fee: float = 0.0,
        book: str | None = None,
        note: str | None = None,
    ) -> pl.DataFrame:
        """Correct a bet. A `result` overrides the one from the games, until it is set back to "auto"."""
        bet = _bet(id)
        changes: dict[str, object] = {
            name: text for name, text in (("book", book), ("note", note)) if text is not None
        }
        if price is not None:
            changes["price"] = parse_price(str(price), fee)
        if stake is not None:
            changes["stake"] = _checked_stake(stake)
        if line is not None:
            check_line(bet["market"].item(), line)
            changes |= {"line": line, "result": None, "p_close": None}
        if result is not None:
            if result not in get_args(Ruling):
                raise PriorlineError(
                    f"There is no result {result!r}. Use one of: {', '.join(get_args(Ruling))}."
                )
            changes["ruling"] = None if result == "auto" else result
        if not changes:
            raise PriorlineError("Nothing to change. Give a new price, stake, line, result, book or note.")
        update_bets(pl.DataFrame([changes | {"id": id}]))
        self._settle(_bet(id))
        return _shown(_bet(id))

    def remove(self, id: int) -> pl.DataFrame:
        """Drop a bet that was entered by mistake, and give it back."""
        bet = _bet(id)
        delete_bet(id)
        return _shown(bet)

    def list(self, source: Source | None = None, **options: Unpack[LoadOptions]) -> pl.DataFrame:
        """Every bet, settled from the games that it was recorded with, or from those of `source`."""
        bets = read_bets()
        if source is None:
            self._settle(bets)
        else:
            games = load(source, **(options | {"offline": self.offline}))
            teams = pl.concat([games["home"], games["away"]]).implode()
            _settle_from(
                games,
                bets.filter(pl.col("league").eq_missing(games["league"][0]), pl.col("home").is_in(teams)),
            )
        return _shown(read_bets())

    def summary(
        self, source: Source | None = None, *, by: Breakdown = "league", **options: Unpack[LoadOptions]
    ) -> pl.DataFrame:
        """Profit and closing-line value by league, market or book, with the total last."""
        if by not in get_args(Breakdown):
            raise PriorlineError(f"Cannot add up by {by!r}. Use one of: {', '.join(get_args(Breakdown))}.")
        return totals(self.list(source, **options), by)

    def _settle(self, bets: pl.DataFrame) -> None:
        for (recipe,), own in bets.drop_nulls("source").group_by("source"):
            waiting = own.filter(pl.col("result").is_null(), pl.col("ruling").is_null()).height
            try:
                games = load(**json.loads(recipe), offline=self.offline or not waiting)
            except (PriorlineError, OSError) as error:
                if waiting:
                    warn(f"Cannot settle open bets. {error} If the file has moved, name it as the source.")
            else:
                _settle_from(games, own)


def _settle_from(games: pl.DataFrame, bets: pl.DataFrame) -> None:
    league = league_of(games)
    outcomes = settle(
        bets, games, grace=datetime.timedelta(days=league.slate_days - 1 if league.teams else 0)
    )
    if (news := outcomes.join(bets, on=outcomes.columns, how="anti", nulls_equal=True)).height:
        update_bets(news)


def _recipe(source: Source, league: str | None, columns: dict[str, str] | None) -> str | None:
    """The arguments that load these games again from any folder. A frame has none."""
    where = stored_league(source) or list(map(str, paths_of(source)))
    return json.dumps({"source": where, "league": league, "columns": columns}) if where else None


def _checked_stake(stake: float) -> float:
    if not 0 < stake < math.inf:
        raise PriorlineError(f"The stake is {stake:g}. Give an amount above zero.")
    return float(stake)


def _bet(id: int) -> pl.DataFrame:
    bet = read_bets().filter(id=id)
    if bet.is_empty():
        raise PriorlineError(f"The ledger has no bet {id}. `priorline ledger list` shows the ids.")
    return bet


def _shown(bets: pl.DataFrame) -> pl.DataFrame:
    return with_profit(bets).drop("source", "ruling")
