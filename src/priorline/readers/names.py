"""From teams as users write them to a league and the teams of the games table."""

from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches

import polars as pl

from priorline.core.league import MAJOR_LEAGUES, OTHER, League, fold, get_league
from priorline.core.schema import PLAYED
from priorline.core.teams import team_key, unknown_team
from priorline.errors import PriorlineError, warn
from priorline.readers.faults import Row, refuse, skip
from priorline.readers.limits import MAX_TEAMS
from priorline.readers.values import tidy

SIDES = ("home", "away")
_NO_TEAM = ("", "tbd", "tba", "tbc", "bye")
RESULTS_THAT_SHOW_A_SPORT = 3
MOST_SLIPS = 20  # with more teams of one game than this, they are real


def appearances(games: pl.DataFrame) -> dict[str, int]:
    """How often each spelling of a team appears, the commonest first."""
    names = pl.concat([games["home"], games["away"]]).drop_nulls().value_counts(name="games")
    if names.height > 10 * MAX_TEAMS:
        raise _too_many_teams()
    return dict(names.sort("games", "home", descending=[True, False]).iter_rows())


def _too_many_teams() -> PriorlineError:
    return PriorlineError(f"The games have more than the limit of {MAX_TEAMS:,} teams. Use a part of them.")


def recognise(games: pl.DataFrame, names: dict[str, int]) -> League | None:
    """The league that the teams show beyond doubt. Any club may be the Lions, or play in Boston."""
    leagues, folded = [get_league(code) for code in MAJOR_LEAGUES], _folded(names)
    for league in leagues:
        present = {league.spellings[name] for name in folded if name in league.spellings}
        nearly_whole = _share(folded, league.spellings) >= 0.9 and len(present) >= len(league.teams) * 2 / 3
        if nearly_whole and (_share(folded, league.codes) >= 0.9 or _scores_fit(games, league)):
            return league
        if _share(folded, league.full_names) >= 0.75:
            return league
    coded = [league for league in leagues if _share(folded, league.codes | league.full_names) == 1]
    fitting = [league for league in coded if _scores_fit(games, league)]
    told_apart = len(coded) == 1 or games["home_score"].count() >= RESULTS_THAT_SHOW_A_SPORT
    return fitting[0] if len(fitting) == 1 and told_apart else None


def possible_leagues(games: pl.DataFrame, names: dict[str, int]) -> list[League]:
    """The leagues that have a team of each name, and such scores."""
    leagues, folded = map(get_league, MAJOR_LEAGUES), _folded(names)
    return [each for each in leagues if _share(folded, each.spellings) == 1 and _scores_fit(games, each)]


def _folded(names: dict[str, int]) -> Counter[str]:
    folded = Counter[str]()
    for name, count in names.items():
        folded[fold(name)] += count
    return folded


def _share(folded: Counter[str], spellings: dict[str, str]) -> float:
    return sum(count for name, count in folded.items() if name in spellings) / max(folded.total(), 1)


def _scores_fit(games: pl.DataFrame, league: League) -> bool:
    typical, highest = games.head(1000).select(pl.median("home_score"), pl.max("away_score")).row(0)
    low, high = league.usual_scores
    return typical is None or highest is None or max(typical, highest) <= 1 or low <= typical <= high


def with_teams(games: pl.DataFrame, names: dict[str, int], league: League) -> pl.DataFrame:
    """The games with one name for each team. An unplayed game of an unknown team is skipped."""
    teams = {name: league.team_code(name) for name in names} if league.teams else _own_teams(games, names)
    known = {name: team for name, team in teams.items() if team}
    if len(set(known.values())) > MAX_TEAMS:
        raise _too_many_teams()

    def message(row: Row) -> str:
        name = next(row[side] for side in SIDES if row[side] not in known)
        if not name or team_key(name) in _NO_TEAM:
            return "the home or away team is missing."
        hint = (
            f" If these are not {league.name} games, pass --league {OTHER}."
            if league.teams and row["home_score"] is not None
            else ""
        )
        return unknown_team(name, league.teams or known.values(), league) + hint

    if len(known) < len(names) or games["home"].has_nulls() or games["away"].has_nulls():
        unknown = ~pl.all_horizontal(pl.col(SIDES).is_in(list(known)).fill_null(False))
        refuse(games, unknown & PLAYED, message)
        games = skip(games, unknown, message, "Skipped an unplayed game")
    renamed = {name: team for name, team in known.items() if name != team}
    return games.with_columns(pl.col(SIDES).replace(renamed)) if renamed else games


def _own_teams(games: pl.DataFrame, names: dict[str, int]) -> dict[str, str | None]:
    """Each spelling's commonest form. A name used once that is nearly another's is likely a slip."""
    forms: dict[str, str] = {}
    for name in names:
        forms.setdefault(team_key(name), tidy(name))
    teams = {name: None if team_key(name) in _NO_TEAM else forms[team_key(name)] for name in names}
    uses = Counter(teams.values())
    lone = [name for name, team in teams.items() if team and names[name] == uses[team] == 1]
    if not lone or len(lone) > MOST_SLIPS:
        return teams
    played = {teams[name] for name in appearances(games.select(*SIDES, "home_score").filter(PLAYED))}
    for name in lone:
        meant = _nearly(name, [team for team in played if team and team != teams[name]])
        if meant and teams[name] not in played:
            teams[name] = None
        elif meant and any(teams[other] == meant and count > 1 for other, count in names.items()):
            warn(f"{name!r} has one game, and is rated apart from {meant!r}. If they are one team, mend it.")
    return teams


def _nearly(name: str, teams: list[str]) -> str | None:
    """The team that the name may misspell. Rovers B and Rovers 2 are other teams than Rovers."""
    if not team_key(name).isalpha() or len(name.split()[-1]) <= 2:
        return None
    keys = {team_key(team): team for team in teams}
    close = get_close_matches(team_key(name)[:100], keys, n=1, cutoff=0.82)
    return keys[close[0]] if close else None


def teams_among(cells: pl.Series, teams: Iterable[str], league: League) -> pl.Series:
    """The team that each cell names, or null. Any team of a known league counts, if not among `teams`."""
    keys = {team_key(team): team for team in teams}
    names = cells.unique().drop_nulls()
    found = [league.team_code(name) if league.teams else keys.get(team_key(name)) for name in names]
    return cells.replace_strict(names, pl.Series(found, dtype=pl.String), default=None).cast(pl.String)
