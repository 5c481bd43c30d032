"""The `shrink` command."""

import priorline
from priorline.cli.options import Format, HiddenOffline, Level, Plot
from priorline.cli.output import Column, show
from priorline.cli.plots import draw


def share(value: float) -> str:
    """A win share as standings print it: .591."""
    return f"{value:.3f}".removeprefix("0")


ESTIMATE = (
    Column("record", "Record", share),
    Column("estimate", "Estimate", share),
    Column("low", "Low", share),
    Column("high", "High", share),
    Column("prior_weight", "Prior's weight", ".0%"),
    Column("weaker", "Weaker", share),
    Column("stronger", "Stronger", share),
    Column("flat", "Flat", share),
)


def shrink(
    record: str,
    /,
    *,
    league: str | None = None,
    prior_mean: float = 0.5,
    prior_games: float | None = None,
    level: Level = 0.9,
    format: Format = "table",
    plot: Plot = None,
    offline: HiddenOffline = False,
) -> None:
    """What does a record such as 4-1 mean?

    Parameters
    ----------
    record
        Wins-losses, or wins-losses-ties. In the NHL the third number is overtime losses.
    league
        Use this league's prior: nfl, nba, nhl or mlb.
    prior_mean
        The win share that you expected before the season.
    prior_games
        How many games that expectation is worth.
    """
    frame = priorline.shrink(
        record, league=league, prior_mean=prior_mean, prior_games=prior_games, level=level
    )
    row = frame.row(0, named=True)
    wins, games, worth = row["wins"] + row["ties"] / 2, row["games"], row["prior_games"]
    working = (
        f"The prior is {share(prior_mean)} and worth {worth:.4g} games: "
        f"({wins:g} + {prior_mean * worth:.4g}) / ({games} + {worth:.4g}) = {share(row['estimate'])}."
    )
    title = f"The true win rate behind {record.strip()}"
    draw(frame, plot, title)
    show(frame, format, ESTIMATE, title=title, notes=[working, *legend(level)])


def legend(level: float) -> list[str]:
    return [
        f"The true rate lies between Low and High with a chance of {100 * level:g}%.",
        "Weaker and Stronger halve and double the prior's worth. Flat starts from the league's .500.",
    ]
