"""The NCAA tournaments: each round's Brier score, beside FiveThirtyEight's odds before the first game."""

import datetime
from collections.abc import Iterator

import polars as pl
from harness import DATA, Row
from season_odds import brier_row

import priorline
from priorline.readers.schools import same_schools

TOURNAMENTS = {
    "men": ("ncaam", "M", DATA / "games" / "ncaam.csv.gz"),
    "women": ("ncaaw", "W", DATA / "files" / "WRegularSeasonCompactResults.csv"),
}
# Our column, and theirs for winning the round before it.
ROUNDS = {
    "Round of 32": ("round_2", "rd2_win"),
    "Sweet 16": ("round_3", "rd3_win"),
    "Elite Eight": ("round_4", "rd4_win"),
    "Final Four": ("round_5", "rd5_win"),
    "Final": ("final", "rd6_win"),
    "Title": ("title", "rd7_win"),
}


def measure() -> Iterator[Row]:
    for name in TOURNAMENTS:
        chances = both_forecasts(name)
        for (stage,), rows in chances.group_by("stage", maintain_order=True):
            yield brier_row(f"NCAA {name}, {stage}", rows, has_target=False)
        yield brier_row(f"NCAA {name}, all rounds", chances, has_target=name == "men")


def both_forecasts(name: str) -> pl.DataFrame:
    league, letter, path = TOURNAMENTS[name]
    games = priorline.load(path, league=league)
    published = pl.read_csv(
        DATA / "peers" / f"march_madness_{name}.csv.gz", try_parse_dates=True, infer_schema_length=None
    ).filter(pl.col("forecast_date") == pl.col("forecast_date").min().over("season"))
    frames = []
    for (season, day), theirs in published.group_by("season", "forecast_date"):
        last = games.filter(pl.col("date") <= day, season=season)["date"][-1]
        morning = max(day, last + datetime.timedelta(days=1))
        ours = priorline.bracket(
            games,
            as_of=morning,
            field=DATA / "ncaa" / f"{letter}NCAATourneySeeds.csv.gz",
            slots=DATA / "ncaa" / f"{letter}NCAATourneySlots.csv.gz",
        )
        names = same_schools(theirs["team"], ours["team"])
        both = theirs.with_columns(pl.col("team").replace_strict(names)).join(ours, "team", validate="1:1")
        frames += [
            both.select(
                "season", "team", stage=pl.lit(stage), ours=own, theirs=other, outcome=f"{other}_outcome"
            ).cast({"theirs": pl.Float64, "outcome": pl.Float64})
            for stage, (own, other) in ROUNDS.items()
        ]
    return pl.concat(frames)


if __name__ == "__main__":
    for row in measure():
        print(*row[:3], sep=" | ", flush=True)
