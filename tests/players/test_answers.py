"""Players' worth, absences and what-ifs, in a league where the truth is known."""

import datetime

import polars as pl
import pytest
from players.made_up_players import DAY, STAR_WORTH, made_up_nba, name

import priorline
from priorline import PriorlineError
from priorline.core.league import get_league

STAR = pl.col("player").str.starts_with("Star")


@pytest.fixture(scope="module")
def absent(nba):
    """The teams whose star is out on DAY."""
    return nba.reports.filter(date=DAY, status="Out")["team"].to_list()


def margins(forecasts, team):
    own = forecasts.filter((pl.col("home") == team) | (pl.col("away") == team))
    return own.select(pl.when(home=team).then("margin").otherwise(-pl.col("margin"))).to_series()


def test_stars_are_found_with_their_true_worth(model, absent):
    players = model.players()
    assert players.head(30).select(STAR.all()).item()
    assert players.filter(STAR)["worth"].mean() == pytest.approx(STAR_WORTH, abs=0.5)
    assert set(players.filter(pl.col("p_plays") < 0.05)["player"]) == set(map(name, absent))


def test_forecasts_name_the_absences_and_ratings_show_them(model, absent):
    assert sorted(model.absences()["team"]) == sorted(absent)
    told = " ".join(
        model.forecast().select(pl.concat_list("home_absences", "away_absences").list.join(" "))[:, 0]
    )
    assert all(f"{name(team)} (out, worth " in told for team in absent)
    cost = model.ratings().with_columns(cost=pl.col("full_strength") - pl.col("rating")).sort("cost")
    assert set(cost.tail(len(absent))["team"]) == set(absent)


def test_worth_is_the_difference_between_in_and_out(model, fit):
    plays, sits = (margins(fit(**{what: name("DEN")}).forecast(), "DEN")[0] for what in ("playing", "out"))
    assert plays - sits == pytest.approx(model.players().filter(player=name("DEN"))["worth"].item())


def test_a_matchup_puts_an_absence_under_players(model, absent):
    fit_team = next(team for team in model.snapshot.teams if team not in absent)
    game = model.matchup(absent[0], fit_team)
    assert game["from_players"].item() == pytest.approx(-STAR_WORTH, abs=1.5)
    assert sum(game.select("^from_.*$").row(0)) == pytest.approx(game["margin"].item())


def test_an_absence_ends_unless_it_is_for_the_season(nba, fit):
    def cost(**row):
        listed = pl.DataFrame({"team": "DEN", "player": name("DEN"), **row})
        return margins(fit(players=[nba.box_scores, listed]).forecast(days=30), "DEN")

    healthy = cost(status="available")
    hurt, lost = healthy - cost(status="out"), healthy - cost(status="out for season")
    dated = healthy - cost(status="out", return_date=DAY + datetime.timedelta(days=6))
    assert hurt[0] > 4
    assert hurt[-1] < 0.6 * hurt[0]
    assert lost.min() > 4
    assert dated[:3].min() > 4
    assert dated[3:].abs().max() < 1


def test_adjust_takes_a_player_and_dates(fit):
    news = pl.DataFrame(
        {
            "player": name("DEN"),
            "start": DAY + datetime.timedelta(days=2),
            "end": DAY + datetime.timedelta(days=4),
        }
    )
    cost = margins(fit().forecast(days=10), "DEN") - margins(fit(adjust=news).forecast(days=10), "DEN")
    assert (cost > 3).to_list() == [False, True, True, False, False]


def test_a_player_takes_his_worth_to_a_new_team(nba, fit, model):
    moved = (pl.col("name") == name("DEN")) & (pl.col("date") >= DAY - datetime.timedelta(days=2))
    boxes = nba.box_scores.with_columns(team=pl.when(moved).then(pl.lit("UTA")).otherwise("team"))
    star = fit(players=boxes).players().filter(player=name("DEN"))
    assert star["team"].to_list() == ["UTA"]
    assert star["rating"].item() == pytest.approx(model.players(team="DEN")["rating"][0], abs=1)


def test_a_listed_player_without_a_box_score_is_named(nba, fit):
    listed = pl.DataFrame({"team": "DEN", "player": "Ivo Unknown", "status": "out"})
    players = fit(players=[nba.box_scores, listed]).players(team="Nuggets")
    assert players.row(-1, named=True)["player"] == "Ivo Unknown"
    assert "Ivo Unknown (DEN)" in players.notices[-1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"out": "Star Denverson"}, "nearest names are: Star Denson"),
        ({"out": "Denson"}, "could be several players"),
        ({"out": name("DEN"), "playing": name("DEN")}, "cannot both sit and play"),
        ({"out": name("DEN"), "players": None}, "there are no box scores"),
        ({"model": "record"}, "need the model 'strength'"),
        ({"inputs": "scores"}, "need the inputs 'all'"),
        ({"league": "other"}, "only in a league that has"),
        ({"known": "everything"}, "Use 'morning'"),
    ],
)
def test_what_cannot_be_done_is_refused(fit, options, message):
    with pytest.raises(PriorlineError, match=message):
        fit(**options).forecast()


def test_saved_parameters_keep_the_players(nba, fit, tmp_path):
    games = nba.games.filter(season=2024)
    priorline.save_parameters(
        priorline.fit_parameters(games, league="nba", players=nba.players), tmp_path / "p.toml"
    )
    players = fit(params=tmp_path / "p.toml").players()
    assert players.filter(STAR)["worth"].mean() == pytest.approx(STAR_WORTH, abs=0.7)


def test_the_commands(nba, run, tmp_path, absent):
    (folder := tmp_path / "players").mkdir()
    nba.games.write_csv(tmp_path / "games.csv")
    nba.box_scores.write_parquet(folder / "box.parquet")
    nba.reports.write_csv(folder / "reports.csv")
    shared = (tmp_path / "games.csv", "--league", "nba", "--players", folder, "--as-of", DAY)
    table = run("players", *shared, "--team", "Nuggets", "--out", name("DEN", 1), "--format", "csv").frame
    assert {"player", "team", "rating", "sd", "p_plays"} <= set(table.columns)
    assert table.filter(player=name("DEN", 1))["p_plays"].item() == 0
    assert f"{name(absent[0])} (out" in run("forecast", *shared).out
    assert name(absent[0]) not in run("forecast", *shared, "--in", name(absent[0])).out
    assert "Full strength" in run("ratings", *shared).out
    assert "knowing who took part" in run("backtest", *shared, "--from", 2025, "--known", "lineups").out


def test_the_wnba_borrows_the_nbas_parameters():
    wnba = made_up_nba(teams=sorted(get_league("wnba").teams)[:12], opening=(0, 6))
    model = priorline.fit(wnba.games, league="wnba", players=wnba.players, as_of="2025-07-11")
    assert model.players().filter(STAR)["worth"].mean() == pytest.approx(STAR_WORTH, abs=1)
    assert model.forecast()["player_news"].all()
