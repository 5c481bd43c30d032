"""The `players` command."""

import polars as pl

import priorline
from priorline.cli.options import DEFAULTS, Shared, Sources, for_people, one_or_many
from priorline.cli.output import Column, chance, show

SHOWN = 40  # of a whole league


def players(source: Sources, /, *, team: str | None = None, shared: Shared = DEFAULTS) -> None:
    """What is each player worth, and is he playing?

    Parameters
    ----------
    team
        List this team's players. By default, the league's best.
    """
    model = priorline.fit(one_or_many(source), **shared.options())
    snapshot = model.snapshot
    frame: pl.DataFrame = model.players(team=team)
    decimals = 1 if model.unit == "points" else 2
    columns = [
        Column("player", "Player"),
        *([] if team else [Column("team", "Team", snapshot.team_name)]),
        Column("position", "Position"),
        Column("rating", "Rating", f"+z.{decimals}f"),
        Column("sd", "sd", f".{decimals}f"),
        Column("worth", "Worth", f"+z.{decimals}f"),
        Column("p_plays", "Plays", chance),
        Column("status", "Status", lambda status: status.replace("_", " ")),
        Column("return_date", "Back"),
    ]
    notes = [
        f"Rating is in {model.unit} a game, against an average player of his role.",
        "Worth is what his team loses if he sits. Plays is his chance to play, or start, its next game.",
    ]
    if for_people(shared.format) and not team and frame.height > SHOWN:
        notes.append(
            f"These are the best {SHOWN} of {frame.height:,}. See the rest with --team or --format csv."
        )
        frame = frame.head(SHOWN)
    subject = (
        f"{snapshot.team_name(snapshot.team(team))}: players" if team else snapshot.league.heading("players")
    )
    show(frame, shared.format, columns, title=f"{subject} on {snapshot.day}", notes=notes)
