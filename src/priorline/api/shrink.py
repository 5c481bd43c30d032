"""What a record means. This needs no games, so it loads none of the readers."""

from priorline.api.results import Result, public
from priorline.core.league import LEAGUE_CODES, OWN_LEAGUE, get_league
from priorline.errors import PriorlineError
from priorline.record.parameters import shipped_parameters
from priorline.record.shrinking import parse_record, shrink_record


@public
def shrink(
    record: str,
    *,
    league: str | None = None,
    prior_mean: float = 0.5,
    prior_games: float | None = None,
    level: float = 0.9,
) -> Result:
    """The true win rate behind a record such as "4-1", under a league's prior or your own.

    >>> priorline.shrink("4-1", league="nfl")
    """
    competition = OWN_LEAGUE if league is None else get_league(league)
    parsed = parse_record(record, third_is_losses=competition.record.endswith("OTL"))
    shipped = shipped_parameters(competition)
    league_games = shipped.prior_games if shipped else prior_games
    if league_games is None:
        raise PriorlineError(
            f"A record needs a prior. Give --league ({', '.join(LEAGUE_CODES)}) or --prior-games."
        )
    worth = league_games if prior_games is None else prior_games
    return Result.of(shrink_record(parsed, prior_mean, worth, league_games, level), competition)
