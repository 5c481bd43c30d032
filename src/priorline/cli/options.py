"""Options that the commands share."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

from priorline.errors import PriorlineError, check_seed

Sources = Annotated[
    list[str],
    Parameter(name="SOURCE", help="A league, such as nfl or epl, or one or more files of games."),
]
Format = Annotated[
    Literal["table", "markdown", "csv", "json"], Parameter(name="--format", help="How to print the result.")
]
Plot = Annotated[Path | None, Parameter(name="--plot", help="Also draw it, to a .png, .svg or .html file.")]
Offline = Annotated[bool, Parameter(name="--offline", help="Use what is stored, and make no request.")]
# For commands that read no data, so that a script can pass it to every command alike.
HiddenOffline = Annotated[bool, Parameter(name="--offline", show=False)]
Level = Annotated[float, Parameter(name="--level", help="The chance that an interval holds the truth.")]


@dataclass(frozen=True, kw_only=True)
class FileOptions:
    league: str | None = None
    """The league of the files, if their teams do not show it: a code such as nfl, or other."""
    columns: str | None = None
    """Your file's names for our columns, as in home=Host,away=Guest."""
    competition: str | None = None
    """The one competition to read, of a file that has several."""
    aliases: str | None = None
    """Other spellings of teams in games, odds, bets or views, as in "Man Utd=Manchester United"."""
    year: int | None = None
    """The year of the first game, for dates that have none."""

    def options(self) -> dict[str, Any]:
        """Those that were given, as keywords of the Python API, which refuses any that do not apply."""
        given = {name: value for name, value in asdict(self).items() if value != getattr(DEFAULTS, name)}
        options = {name: value for name, value in given.items() if name not in ("format", "seed")}
        return options | {name: _pairs(name, given[name]) for name in PAIRS if given.get(name)}


@Parameter(name="*", group="Shared options")
@dataclass(frozen=True, kw_only=True)
class Shared(FileOptions):
    as_of: str | None = None
    """Use only what was known before this day (YYYY-MM-DD)."""
    format: Format = "table"
    model: Literal["strength", "record"] = "strength"
    """Strength reads margins and schedules; record reads wins and losses."""
    inputs: Literal["scores", "all"] = "all"
    """Results, dates and venues alone, or also starters and past lines."""
    params: str | None = None
    """Parameters saved by `priorline fit`."""
    priors: str | None = None
    """A file of preseason views."""
    win_totals: str | None = None
    """A file of sportsbook win totals."""
    adjust: str | None = None
    """A file of dated news."""
    players: list[str] | None = None
    """Box scores, line-ups and injury reports: a file or a folder. May be repeated."""
    out: list[str] | None = None
    """What if this player sits? May be repeated."""
    playing: Annotated[list[str] | None, Parameter(name="--in")] = None
    """What if this player plays? May be repeated."""
    lines: str | None = None
    """A file of past lines to join to the games."""
    offline: bool = False
    """Use what is stored, and make no request."""
    seed: int = 0
    """The seed of any random draws."""

    def __post_init__(self) -> None:
        check_seed(self.seed)


FileOptionGroup = Annotated[FileOptions, Parameter(name="*", group="Reading files")]
DEFAULTS, AS_WRITTEN = Shared(), FileOptions()
PAIRS = {"columns": "home=Host,away=Guest", "aliases": '"Man Utd=Manchester United,Spurs=Tottenham"'}


def for_people(format: Format) -> bool:
    """Whether the output is read by people, with names and rounding, and not by programs."""
    return format in ("table", "markdown")


def one_or_many(sources: list[str]) -> str | list[str]:
    return sources[0] if len(sources) == 1 else sources


def _pairs(option: str, text: str) -> dict[str, str]:
    pairs = [pair.partition("=") for pair in text.split(",")]
    if not all(ours.strip() and theirs.strip() for ours, _, theirs in pairs):
        raise PriorlineError(f"Cannot read --{option} {text!r}. Write it as {PAIRS[option]}.")
    return {ours.strip(): theirs.strip() for ours, _, theirs in pairs}
