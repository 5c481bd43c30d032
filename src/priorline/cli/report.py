"""The commands report and demo."""

import sys
import webbrowser
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import priorline
from priorline.cli.options import DEFAULTS, Format, Offline, Shared, Sources, one_or_many
from priorline.cli.output import Column, chance, show, table
from priorline.cli.season import PLAIN, Plain
from priorline.cli.settings import SAVED_LIMITS, LimitOptions

Open = Annotated[
    bool, Parameter(name="--open", negative="--no-open", help="From a terminal, open the page in a browser.")
]

DEMO_TEAMS = (
    Column("team", "Team"),
    Column("won_lost", "Record"),
    Column("rating", "Rating", "+z.1f"),
    Column("low", "Low", "+z.1f"),
    Column("high", "High", "+z.1f"),
    Column("truth", "Truth", "+z.1f"),
    Column("wins", "Final wins", ".1f"),
    Column("title", "Finishes first", chance),
)
DEMO_GAMES = (
    Column("away", "Away"),
    Column("home", "Home"),
    Column("p_home", "Home wins", chance),
    Column("p_market", "Market", chance),
    Column("margin", "Margin", "+z.1f"),
)


def report(
    source: Sources,
    /,
    *,
    output: Path | None = None,
    days: int | None = None,
    odds: str | None = None,
    max_age: float = 2,
    field: str | None = None,
    slots: str | None = None,
    ledger: bool = False,
    title: str = "",
    credit: str = "",
    runs: int | None = None,
    show_page: Open = True,
    limits: LimitOptions = SAVED_LIMITS,
    plain: Plain = PLAIN,
    shared: Shared = DEFAULTS,
) -> None:
    """All of it as one web page.

    Parameters
    ----------
    output
        Where to write it. By default, priorline-LEAGUE.html in this folder.
    days
        How many days of games to show; today is day 1. By default, the next round.
    odds
        A file of prices to look for bets in, instead of the stored ones or the games' own.
    max_age
        Ignore prices seen more than this many hours ago.
    field
        The teams and seeds of a tournament, as for `bracket`. The page shows its bracket and odds.
    slots
        Kaggle's slots for that field.
    ledger
        Also put the summary of your own bets on the page.
    title
        The page's heading, such as the name of your league.
    credit
        A line for the foot of the page, naming the publishers of your files.
    runs
        How many times to play out the season. By default, as many as `simulate` does.
    """
    path = priorline.write_report(
        one_or_many(source),
        output,
        days=days,
        odds=odds,
        max_age=max_age,
        field=field,
        slots=slots,
        ledger=ledger,
        title=title,
        credit=credit,
        runs=runs,
        seed=shared.seed,
        **limits.keywords(),
        **plain.options(),
        **shared.options(),
    )
    print(path)
    _open(path, show_page)


def demo(
    *,
    output: Path = Path("priorline-demo.html"),
    show_page: Open = True,
    seed: int = 0,
    format: Format = "table",
    offline: Offline = False,
) -> None:
    """The whole product on a simulated league, with no network.

    Parameters
    ----------
    output
        Where to write the page.
    seed
        Another seed makes another league.
    """
    contents = priorline.demo(output, seed=seed)
    teams = contents.ratings.with_columns(simulated=True)
    if contents.simulation:
        odds = contents.simulation.hedged_odds() if format == "table" else contents.simulation.odds()
        teams = teams.join(odds.select("team", "wins", "title"), on="team", maintain_order="left")
    title = "A simulated league: its teams, games and prices are made up, so the truth is known."
    show(teams, format, DEMO_TEAMS, title=title, notes=_demo_notes(contents))
    print(f"\nThe full report is {output}. For real games: priorline report nfl", file=sys.stderr)
    _open(output, show_page)


def _demo_notes(contents: priorline.Contents) -> list[str]:
    return [
        "A rating is in points against an average team. The model never saw the truth.",
        f"{contents.truths_held} of the {contents.ratings.height} intervals hold it, "
        f"where about {contents.level:.0%} should.",
        "\nThe next simulated games\n",
        table(contents.coming, DEMO_GAMES),
    ]


def _open(path: Path, wanted: bool) -> None:
    if wanted and sys.stdout.isatty():
        webbrowser.open(path.resolve().as_uri())
