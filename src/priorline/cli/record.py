"""The `track` command."""

import polars as pl

import priorline
from priorline.cli.options import DEFAULTS, Level, Plot, Shared, Sources, for_people, one_or_many
from priorline.cli.output import Column, show
from priorline.cli.plots import draw
from priorline.cli.shrink import ESTIMATE, legend, share


def track(
    source: Sources,
    /,
    *,
    season: int | None = None,
    team: str | None = None,
    carry_over: bool = False,
    level: Level = 0.9,
    plot: Plot = None,
    shared: Shared = DEFAULTS,
) -> None:
    """Each team's record against its estimate, game by game.

    Parameters
    ----------
    season
        By default, the latest one played.
    team
        One team's games.
    carry_over
        Start each team from its last season, and not from .500.
    """
    every_game = priorline.track(
        one_or_many(source), season=season, team=team, carry_over=carry_over, level=level, **shared.options()
    )
    frame: pl.DataFrame = every_game
    name, start = every_game.league.team_name, frame.row(0, named=True)
    if team is None:
        title = f"Records and true win rates, {start['season']}"
        note = "These are the latest estimates. --team gives a team's games, and --format csv every team's."
        columns = [Column("team", "Team", name)]
        if for_people(shared.format):
            frame = frame.unique("team", keep="last").sort("estimate", "team", descending=[True, False])
    else:
        title = f"{name(start['team'])}, {start['season']}: record and true win rate"
        note = f"The prior is {share(start['prior_mean'])} and worth {start['prior_games']:.4g} games."
        columns = [Column("games", "Game"), Column("date", "Date"), Column("opponent", "Opponent", name)]
    columns += [Column("won_lost", "W-L"), *ESTIMATE]
    draw(every_game, plot, title, every_game.league)
    show(frame, shared.format, columns, title=title, notes=[note, *legend(level)])
