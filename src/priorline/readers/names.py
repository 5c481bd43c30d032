"""From teams as users write them to a league and the teams of the games table."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches

import polars as pl

from priorline.core.league import LEAGUE_CODES, MAJOR_LEAGUES, OTHER, OWN_LEAGUE, League, get_league
from priorline.core.names import fold, name_key
from priorline.core.schema import PLAYED
from priorline.core.teams import Aliases, alias_of, team_finder, team_key, unknown_team
from priorline.errors import PriorlineError, warn
from priorline.readers.faults import FileRow, refuse, skip
from priorline.readers.limits import MAX_TEAMS
from priorline.readers.tables import Table
from priorline.readers.values import tidy

SIDES = ("home", "away")
_NO_TEAM = ("", "tbd", "tba", "tbc", "bye")
RESULTS_THAT_SHOW_A_SPORT = 3
# The shares of a file's names, and of a league's teams, that show the league.
KNOWN_NAMES, FULL_NAMES, TEAMS_PRESENT = 0.9, 0.75, 2 / 3
YEAR = 365  # days, after which a team that has not played is gone
MISSPELT = 0.8  # difflib's ratio; 0.8 is one wrong letter in five
MAX_SLIPS = 20  # with more teams of one game than this, they are real


def appearances(games: pl.DataFrame) -> dict[str, int]:
    """How often each spelling of a team appears, the commonest first."""
    names = pl.concat([games["home"], games["away"]]).drop_nulls().value_counts(name="games")
    if names.height > 10 * MAX_TEAMS:
        raise _too_many_teams()
    return dict(names.sort("games", "home", descending=[True, False]).iter_rows())


def _too_many_teams() -> PriorlineError:
    return PriorlineError(f"The games have more than the limit of {MAX_TEAMS:,} teams. Use a part of them.")


def _recognise(games: pl.DataFrame, names: dict[str, int]) -> League | None:
    """The league that the teams show beyond doubt. Any club may be the Lions, or play in Boston."""
    leagues, folded = [get_league(code) for code in MAJOR_LEAGUES], _folded(names)
    for league in leagues:
        present = {league.spellings[name] for name in folded if name in league.spellings}
        nearly_whole = (
            _share(folded, league.spellings) >= KNOWN_NAMES
            and len(present) >= len(league.teams) * TEAMS_PRESENT
        )
        if nearly_whole and (_share(folded, league.codes) >= KNOWN_NAMES or _scores_fit(games, league)):
            return league
        if _share(folded, league.full_names) >= FULL_NAMES:
            return league
    coded = [league for league in leagues if _share(folded, league.codes | league.full_names) == 1]
    fitting = [league for league in coded if _scores_fit(games, league)]
    told_apart = len(coded) == 1 or games["home_score"].count() >= RESULTS_THAT_SHOW_A_SPORT
    return fitting[0] if len(fitting) == 1 and told_apart else None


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


def find_league(
    named: str | None, tables: Sequence[Table], parts: Sequence[pl.DataFrame], names: dict[str, int]
) -> League:
    """The league that the user names, or else the one that the files state or their teams show."""
    codes = set[str]()
    for table, part in () if named else zip(tables, parts, strict=True):
        stated = set(table.text("league").unique().drop_nulls())
        # Brazil has a Serie A too, so only a league's own code, as we write it, names one of the others.
        codes |= {*map(fold, stated)} & {*MAJOR_LEAGUES} or {table.layout.league or ""} - {""}
        if len(stated) == 1 and not table.layout.league:
            codes |= {code for code in (*LEAGUE_CODES, OTHER) if stated & {code, code.upper()}}
        if len(parts) > 1 and (shown := _recognise(part, appearances(part))):
            codes.add(shown.code)
    if len(codes) > 1:
        raise PriorlineError(
            f"The games are of several leagues ({', '.join(sorted(codes))}). Give one file at a time, or "
            f"choose from one, as in --competition {min(codes)}."
        )
    if code := named or max(codes, default=None):
        return OWN_LEAGUE if code == OTHER else get_league(code)
    games = pl.concat(parts)
    if league := _recognise(games, names):
        return league
    folded, leagues = _folded(names), map(get_league, MAJOR_LEAGUES)
    if possible := [
        each for each in leagues if _share(folded, each.spellings) == 1 and _scores_fit(games, each)
    ]:
        titles = {word for table in tables for word in re.findall("[a-z]+", table.sheet.label.lower())}
        if len(titled := [each for each in possible if each.code in titles]) == 1:
            return titled[0]
        candidates = " or ".join(each.name for each in possible)
        warn(
            f"Taken as a league of your own, though these could be {candidates} teams. "
            f"Choose with --league {possible[0].code} or --league {OTHER}."
        )
    return OWN_LEAGUE


def with_aliases(tables: Sequence[Table], aliases: Aliases) -> list[Table]:
    """The tables with the user's name for each spelling in `aliases`."""
    if not aliases:
        return list(tables)
    names = {name for table in tables for name in appearances(table.cells)}
    renamed = {name: team for name in names if (team := alias_of(name, aliases)) != name}
    columns = pl.selectors.by_name(*SIDES, "winner", "favorite", require_all=False) & pl.selectors.string()
    return [table.with_cells(table.cells.with_columns(columns.replace(renamed))) for table in tables]


def check_aliases(aliases: Aliases, names: Collection[str], league: League) -> None:
    """A spelling that the games lack is another file's, unless it leads to no team or is a typo."""
    keys, find = set(map(team_key, names)), team_finder(names, league)
    for spelling, team in (aliases or {}).items():
        if team_key(spelling) in keys:
            continue
        near = _nearly(spelling, list(names))
        if not find(team) or (near and find(near) != find(team)):
            unknown = spelling if find(team) or near else team
            raise PriorlineError(f"In the aliases: {unknown_team(unknown, names, OWN_LEAGUE)}")


def with_team_numbers(games: pl.DataFrame) -> pl.DataFrame:
    """The games with a number for each team, in the order of their names."""
    teams = pl.Enum(sorted({*games["home"].unique().to_list(), *games["away"].unique().to_list()}))
    return games.with_columns(pl.col(SIDES).cast(teams).to_physical().name.suffix("_number"))


def with_teams(games: pl.DataFrame, names: dict[str, int], league: League) -> pl.DataFrame:
    """The games with one name for each team. An unknown team's are skipped, unless it has a recent result."""
    teams = (
        {name: league.team_code(name) for name in names} if league.teams else _own_teams(games, names, league)
    )
    known = {name: team for name, team in teams.items() if team}
    if len(set(known.values())) > MAX_TEAMS:
        raise _too_many_teams()

    def message(row: FileRow) -> str:
        name = next(row[side] for side in SIDES if row[side] not in known)
        if not name or team_key(name) in _NO_TEAM:
            return "the home or away team is missing."
        hint = f' Say which it is, as in --aliases "{name:.60}=TEAM".' * (row["home_score"] is not None)
        hint += f" If these are not {league.name} games, pass --league {OTHER}." * bool(hint and league.teams)
        return unknown_team(name, league.teams or known.values(), league) + hint

    if len(known) < len(names) or games["home"].has_nulls() or games["away"].has_nulls():
        home, away = (~pl.col(side).is_in(list(known)).fill_null(False) for side in SIDES)
        recent = pl.col("date") > pl.col("date").filter(PLAYED).max() - pl.duration(days=YEAR)
        refuse(games, (home | away) & PLAYED & (recent & (home ^ away) | (home | away).all()), message)
        games = skip(games, (home | away) & ~PLAYED, message, "Skipped an unplayed game")
        strangers = ", ".join(name for name in names if name not in known)
        outcome = f"Skipped the games of teams that are not in today's league ({strangers:.200})"
        games = skip(games, home | away, "{home} against {away} on {date}.", outcome)
    renamed = {name: team for name, team in known.items() if name != team}
    return games.with_columns(pl.col(SIDES).replace(renamed)) if renamed else games


def _own_teams(games: pl.DataFrame, names: dict[str, int], league: League) -> dict[str, str | None]:
    """Each spelling's commonest form. A name used once that is nearly another's is likely a slip."""
    keys = {name: team_key((league.clubs and league.team_code(name)) or name) for name in names}
    forms = {keys[name]: tidy(name) for name in reversed(names)}
    teams = {name: None if keys[name] in _NO_TEAM else forms[keys[name]] for name in names}
    uses = Counter(teams.values())
    lone = [name for name, team in teams.items() if team and names[name] == uses[team] == 1]
    if not lone or len(lone) > MAX_SLIPS:
        return teams
    played = {teams[name] for name in appearances(games.select(*SIDES, "home_score").filter(PLAYED))}
    for name in lone:
        meant = _nearly(name, [team for team in played if team and team != teams[name]])
        if meant and teams[name] not in played:
            teams[name] = None
        elif meant and any(teams[other] == meant and count > 1 for other, count in names.items()):
            warn(
                f"{name!r} has one game, and is rated apart from {meant!r}. If they are one team, "
                f'pass --aliases "{name}={meant}".'
            )
    return teams


def warn_of_namesakes(games: pl.DataFrame, names: dict[str, int], league: League) -> None:
    """Arsenal and Arsenal FC are likely one team, if they never meet."""
    first: dict[str, str] = {}
    teams = {} if league.teams else names
    fewest = max(teams.values(), default=0) / 20  # a rare visitor from another division matters little
    for team in (team for team in teams if teams[team] > fewest and not any(map(str.isdigit, team))):
        other = first.setdefault(name_key(team).replace("utd", "united"), team)
        if fold(other) == fold(team):
            continue
        theirs = games.filter(pl.any_horizontal(pl.col(SIDES).is_in([team, other]))).select(SIDES).rows()
        if {team, other} <= {name for game in theirs for name in game} and {team, other} not in map(
            set, theirs
        ):
            warn(f'{team!r} is rated apart from {other!r}. To join them, pass --aliases "{team}={other}".')


def _nearly(name: str, teams: list[str]) -> str | None:
    """The team that the name may misspell. Rovers B and Rovers 2 are other teams than Rovers."""
    if not team_key(name).isalpha() or len(name.split()[-1]) <= 2:
        return None
    keys = {team_key(team): team for team in teams}
    close = get_close_matches(team_key(name)[:100], keys, n=1, cutoff=MISSPELT)
    return keys[close[0]] if close else None


def teams_among(cells: pl.Series, teams: Iterable[str], league: League, aliases: Aliases = None) -> pl.Series:
    """The team that each cell names, or null. Any team of a known league counts, if not among `teams`."""
    names, find = cells.unique().drop_nulls(), team_finder(teams, league)
    found = [find(alias_of(name, aliases)) for name in names]
    return cells.replace_strict(names, pl.Series(found, dtype=pl.String), default=None).cast(pl.String)
