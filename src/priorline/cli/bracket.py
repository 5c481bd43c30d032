"""The `bracket` command."""

from typing import Literal

from priorline import fit
from priorline.cli import season_views as views
from priorline.cli.options import DEFAULTS, Shared, Sources, for_people, one_or_many
from priorline.cli.output import Column, show
from priorline.cli.season import whole_numbers
from priorline.errors import PriorlineError


def bracket(
    source: Sources,
    /,
    *,
    field: str | None = None,
    slots: str | None = None,
    best_of: str | None = None,
    hosted_rounds: int | None = None,
    hosting_seeds: int | None = None,
    view: Literal["odds", "picks", "drawing", "series"] = "odds",
    pool_points: str | None = None,
    shared: Shared = DEFAULTS,
) -> None:
    """Exact odds of a knockout, and picks for a pool.

    Parameters
    ----------
    field
        A file with `team`, `seed` and perhaps `region`, or Kaggle's seeds. By default the league's playoffs.
    slots
        Kaggle's slots, which say who meets whom.
    best_of
        The games in a series, or in each round's, as in 3,5,7. One by default.
    hosted_rounds
        The better seed hosts in so many rounds. The others are at neutral sites.
    hosting_seeds
        Only seeds this good host.
    view
        The odds of each round, the picks with the highest expected score, those drawn, or each known series.
    pool_points
        What a right pick earns in each round. By default 1,2,4 and so on.
    """
    if pool_points and view not in ("picks", "drawing"):
        raise PriorlineError("--pool-points has no effect on this view. Add --view picks or drawing.")
    model = fit(one_or_many(source), **shared.options())
    snapshot, points = model.snapshot, whole_numbers(pool_points)
    tournament = model.tournament(
        field=field,
        slots=slots,
        best_of=whole_numbers(best_of),
        hosted_rounds=hosted_rounds,
        hosting_seeds=hosting_seeds,
    )
    team = Column("team", "Team", snapshot.team_name)
    match view:
        case "odds":
            columns = [
                team,
                Column("seed", "Seed"),
                Column("region", "Region"),
                *views.chances(tournament.headings),
            ]
            shown = views.View(
                tournament.odds(), columns, "Bracket odds", ["A round's figure is the chance of reaching it."]
            )
        case "series":
            shown = views.series(tournament.series(), snapshot.league, for_people=for_people(shared.format))
        case "picks":
            picks = tournament.picks(points)
            columns = [
                Column("round", "Round"),
                team,
                Column("opponent", "Over", snapshot.team_name),
                *views.chances({"p": "Right"}),
            ]
            shown = views.View(
                picks, columns, "Picks", [f"Expected score: {picks['expected_points'].sum():.1f}."]
            )
        case "drawing":
            if not for_people(shared.format):
                raise PriorlineError("A drawing is text. For its data, use --view picks.")
            names = {
                team: ascii(snapshot.team_name(team))[1:-1]
                if not team.isprintable()
                else snapshot.team_name(team)
                for team in snapshot.teams
            }
            drawing = tournament.drawing(names, points)
            print(f"```\n{drawing}\n```" if shared.format == "markdown" else drawing)
            return
    show(
        shown.frame,
        shared.format,
        shown.columns,
        title=f"{snapshot.league.heading(shown.title.lower())}, as of {snapshot.day}",
        notes=shown.notes,
    )
