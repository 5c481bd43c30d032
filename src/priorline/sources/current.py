"""A league's games and prices from the store, refreshed first if they are stale."""

import datetime
import sys
from collections.abc import Sequence

import polars as pl

from priorline.core.league import League
from priorline.errors import PriorlineError, warn
from priorline.sources import clock
from priorline.store.database import StoreError
from priorline.store.games import BEHIND, HOLES, PRICED, RESULTS_CURRENT, UPDATED, GameStore, open_store

GAMES_FRESH_FOR = datetime.timedelta(hours=1)
PRICES_FRESH_FOR = datetime.timedelta(minutes=10)
RETRY_AFTER = datetime.timedelta(minutes=2)  # so that commands do not each wait for a dead network
PAST_SECONDS = 3  # for how long a command goes on fetching the past


def current_games(league: League, *, offline: bool) -> pl.DataFrame:
    """The games table. Its lines are the last prices seen before each game."""
    problems = "" if offline else _refresh(league)
    with open_store(league.code) as store:
        games, age = store.table("games"), _age(store, RESULTS_CURRENT)
        holes, is_behind = seasons_with_holes(store), store.marked(BEHIND)
    if games.is_empty():
        raise nothing_stored(league, "--offline forbids a download" if offline else problems)
    if offline or age > GAMES_FRESH_FOR:
        cause = f" The update failed: {problems}." if problems else ""
        warn(f"Using the stored {league.name} games, {describe_age(age)}.{cause}")
    elif problems:
        warn(incomplete(league, problems))
    if is_behind:
        warn(
            f"Some past {league.name} games or closing lines are still to come, so figures may shift. "
            f"Each run fetches more, and `priorline sync {league.code}` fetches them all."
        )
    if missing := sorted(set(clock.kept_seasons(league)[1:]) - set(games["season"].unique())):
        seasons = ", ".join(map(str, missing))
        warn(f"The store has no {league.name} games of {seasons}. Try `priorline sync {league.code}`.")
    if holes:
        warn(f"{holes} Try `priorline sync {league.code}`.")
    return games


def current_quotes(league: League, *, offline: bool, regions: Sequence[str] = ("us",)) -> pl.DataFrame:
    """Every stored pre-game quote, oldest first. `regions` are those of The Odds API's books."""
    if not offline and (problems := _refresh(league, regions)):
        warn(incomplete(league, problems))
    with open_store(league.code) as store:
        return store.table("quotes")


def nothing_stored(league: League, cause: str) -> PriorlineError:
    return PriorlineError(
        f"No {league.name} games are stored, and none could be downloaded: {cause or 'no source lists any'}. "
        f"Run `priorline sync {league.code}` when there is a network connection, "
        "or give a file of games in place of the league, as in `priorline ratings games.csv`."
    )


def seasons_with_holes(store: GameStore) -> str:
    """A sentence that names them, if there are any."""
    years = [
        str(year) for year in sorted(clock.kept_seasons(store.league)) if store.marked(f"{HOLES} {year}")
    ]
    if not years:
        return ""
    return f"Some {store.league.name} games of {', '.join(years)} are missing, so records can be wrong."


def incomplete(league: League, problems: str) -> str:
    return f"Part of the {league.name} update failed: {problems}."


def describe_age(age: datetime.timedelta) -> str:
    if age == datetime.timedelta.max:
        return "which have never been fully updated"
    minutes = int(age.total_seconds() // 60)
    spans = ((age.days, "day"), (minutes // 60, "hour"))
    count, unit = next((span for span in spans if span[0] >= 2), (minutes, "minute"))
    updated_at = (clock.now() - age).astimezone()
    return f"{count} {unit}{'' if count == 1 else 's'} old (last updated {updated_at:%Y-%m-%d %H:%M})"


def _refresh(league: League, regions: Sequence[str] | None = None) -> str:
    """Update the store if that is due, with every book's prices for `regions`, and say what went wrong."""
    stored = False
    try:
        with open_store(league.code) as store:
            stored = store.has_games()
            return _update_if_due(store, regions) if stored else _first_update(store, regions)
    except StoreError as error:
        if not stored:
            raise
        return str(error).rstrip(".")  # a full or read-only disk can still be read


def _first_update(store: GameStore, regions: Sequence[str] | None) -> str:
    from priorline.sources.update import update

    print(f"Downloading the {store.league.name} games. Later runs fetch only what is new.", file=sys.stderr)
    return update(store, thorough=True, regions=regions, seconds=PAST_SECONDS).summary()


def _update_if_due(store: GameStore, regions: Sequence[str] | None) -> str:
    """An update of prices leaves the past alone, so that no command waits for it twice."""
    for_prices = regions is not None
    mark, fresh_for = (PRICED, PRICES_FRESH_FOR) if for_prices else (UPDATED, GAMES_FRESH_FOR)
    wait = RETRY_AFTER if _age(store, RESULTS_CURRENT) > GAMES_FRESH_FOR else fresh_for
    is_fresh = _age(store, mark) <= wait
    if is_fresh and (for_prices or not store.marked(BEHIND)):
        return ""
    from priorline.sources.update import catch_up, update

    if is_fresh:
        return catch_up(store, seconds=PAST_SECONDS).summary()
    return update(store, thorough=False, regions=regions, seconds=0 if for_prices else PAST_SECONDS).summary()


def _age(store: GameStore, mark: str) -> datetime.timedelta:
    """A mark from the future was made by a wrong clock, and counts as none."""
    at = store.marked(mark)
    return clock.now() - at if at and at <= clock.now() else datetime.timedelta.max
