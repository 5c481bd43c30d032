"""Made-up players, written out in the shape of each feed."""

import datetime
import io
import re
import warnings

import polars as pl

from priorline.core.league import get_league
from priorline.core.schema import GAME_KEY, GAMES, conform
from priorline.sources.players import current_players

NOW = datetime.datetime(2026, 4, 10, 16, tzinfo=datetime.UTC)  # noon in New York, on a Friday
TODAY = NOW.date()
MINUTE, HOUR, DAY = (datetime.timedelta(**{unit: 1}) for unit in ("minutes", "hours", "days"))

# Each pairing is home, away.
PAIRINGS = {
    "nba": [("GSW", "NYK"), ("BOS", "UTA")],
    "nhl": [("BOS", "LAK"), ("UTA", "MTL")],
    "nfl": [("LA", "WAS"), ("KC", "DET")],
    "mlb": [("BOS", "NYY"), ("ATH", "CHW")],
}
SPELLINGS = {"GSW": "GS", "NYK": "NY", "LAK": "LA"}
MLB_IDS = {"BOS": 111, "NYY": 147, "ATH": 133, "CHW": 145}
BASKETBALL_COUNTS = (
    "points field_goals_made field_goals_attempted three_point_field_goals_made free_throws_attempted "
    "offensive_rebounds defensive_rebounds assists steals blocks turnovers fouls"
)


def games_table(league, rows):
    return conform(pl.DataFrame(rows).with_columns(league=pl.lit(league)), GAMES).sort(GAME_KEY)


def parquet(rows):
    pl.DataFrame(rows, infer_schema_length=None).write_parquet(file := io.BytesIO())
    return file.getvalue()


def injury(name, status="Out", number=None, **more):
    page = f"https://www.espn.com/nba/player/_/id/{number or sum(map(ord, name))}/a-player"
    return {"status": status, "athlete": {"displayName": name, "links": [{"href": page}]}, **more}


class Feeds:
    """Six seasons of three weekly rounds. The last round of the last season is tonight."""

    def __init__(self, league, mirror, time):
        self.league, self.time = get_league(league), time
        self.teams = [team for pairing in PAIRINGS[league] for team in pairing]
        self.injuries = {self.teams[0]: [injury("Ann Star"), injury("Bo Sore", "Day-To-Day")]}
        self.goalies, self.posted = {self.teams[0]: "expected"}, {self.teams[0]}
        self.rows = [
            {"season": 2026 - back, "week": 3 - weeks, "date": date, "home": home, "away": away}
            | {"game_number": 1, "stage": "regular"}
            | dict(zip(("home_score", "away_score"), (3, 2) if date < TODAY else (None, None), strict=True))
            for back in range(6)
            for weeks in range(3)
            for date in [TODAY.replace(year=2026 - back) - 7 * weeks * DAY]
            for home, away in PAIRINGS[league]
        ]
        mirror.serve("/injuries", lambda request: request.answer(self.injury_list()))
        mirror.serve("/scoreboard", lambda request: request.answer(self.scoreboard()))
        mirror.serve("statsapi.mlb.com", lambda request: request.answer(self.schedule(request.path)))
        for part, rows in {
            "espn_nba_player_boxscores/": self.basketball,
            "nhl_player_boxscores/": self.hockey,
            "snap_counts/": self.snaps,
            "stats_player/": self.passing,
            "download/injuries/": self.weekly_reports,
        }.items():
            mirror.serve(part, lambda request, rows=rows: request.answer(parquet(rows(self.year(request)))))

    @property
    def games(self):
        return games_table(self.league.code, self.rows)

    def read(self, offline=False):
        """The league's players, and all that was warned of."""
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            players = current_players(self.league, self.games, offline=offline)
        return players, " ".join(str(warning.message) for warning in caught)

    def year(self, request):
        return int(re.search(r"_(\d{4})\.", request.path)[1])

    def sides(self, season, played=True):
        games = [game for game in self.rows if game["season"] == season]
        games = [game for game in games if game["home_score"] or not played]
        return [(game, game[side]) for game in games for side in ("home", "away")]

    def injury_list(self):
        groups = [
            {"displayName": self.league.team_name(team), "injuries": entries}
            for team, entries in self.injuries.items()
        ]
        return {"timestamp": self.time.now.isoformat(), "injuries": groups}

    def basketball(self, season):
        return [
            {"game_date": game["date"], "team_abbreviation": SPELLINGS.get(team, team), "starter": True}
            | {"athlete_id": self.teams.index(team) * 10 + k, "athlete_display_name": f"{team} Player {k}"}
            | {"minutes": minutes, "plus_minus": "+5", **dict.fromkeys(BASKETBALL_COUNTS.split(), 4.0)}
            for game, team in self.sides(season)
            for k, minutes in enumerate((30.0, 12.0, None))
        ]

    def hockey(self, season):
        skater = dict.fromkeys(("goals", "assists", "plus_minus", "shots_on_goal", "blocked_shots"), 1)
        goalie = {"shots_against": 30, "goals_against": 2, "position": None}
        players = [
            {"toi": "18:30", "position": "C", **skater},
            {"toi": "60:00", "starter": True, **goalie},
            {"toi": "00:00", "starter": False, **goalie},
        ]
        return [
            {"game_date": str(game["date"]), "team_abbrev": team, "player_name": f"{'ABC'[k]}. {team}"}
            | {"player_id": self.teams.index(team) * 10 + k, **player}
            for game, team in self.sides(season)
            for k, player in enumerate(players)
        ]

    def weekly(self, season, played=True):
        sides = self.sides(season, played)
        return [({"season": season, "week": game["week"], "team": team}, team) for game, team in sides]

    def snaps(self, season):
        return [
            key | {"pfr_player_id": team, "player": f"{team} Tackle", "position": "T"} | shares
            for shares in [{"offense_pct": 0.75, "defense_pct": 0.0}]
            for key, team in self.weekly(season)
        ]

    def passing(self, season):
        counts = dict.fromkeys(
            ("attempts", "sacks_suffered", "carries", "passing_yards", "passing_epa", "rushing_epa"), 3
        )
        return [
            key
            | {"player_id": f"{team}{role}", "player_display_name": f"{team} {role}", "position": role}
            | counts
            for key, team in self.weekly(season)
            for role in ("QB", "WR")
        ]

    def weekly_reports(self, season):
        return [
            key
            | {"gsis_id": team, "full_name": f"{team} Tackle", "position": "T"}
            | {"report_status": "Out" if team in self.posted else None}
            for key, team in self.weekly(season, played=False)
        ]

    def scoreboard(self):
        def side(venue, team):
            goalie = {"name": "probableStartingGoalie", "playerId": 7, "athlete": {"fullName": "Bea Mask"}}
            return {
                "homeAway": venue,
                "score": "0",
                "team": {"id": "1", "abbreviation": team, "displayName": self.league.team_name(team)},
                "probables": [goalie | {"status": {"type": self.goalies[team]}}]
                if team in self.goalies
                else [],
            }

        status = {"period": 0, "type": {"name": "STATUS_SCHEDULED", "state": "pre", "completed": False}}
        events = [
            {"id": "1", "date": f"{TODAY}T23:00Z", "season": {"year": 2026, "type": 2}}
            | {"competitions": [{"status": status, "competitors": [side("home", home), side("away", away)]}]}
            for home, away in PAIRINGS["nhl"]
        ]
        return {"events": events}

    def schedule(self, path):
        first, last = re.search(r"startDate=(.*)&endDate=(.*?)&", path).groups()
        games = [self.mlb_game(game) for game in self.rows if first <= str(game["date"]) <= last]
        return {"dates": [{"games": games}]}

    def mlb_game(self, game):
        counts = {"gamesStarted": 1, "battersFaced": 24, "outs": 18, "strikeOuts": 7, "baseOnBalls": 2}
        lines = [
            {
                "type": {"displayName": span},
                "group": {"displayName": "pitching"},
                "stats": counts | {"homeRuns": runs},
            }
            for span, runs in (("gameLog", 1), ("statsSingleSeason", 9))
        ]
        teams, orders = {}, {}
        for side in ("home", "away"):
            team, number = game[side], MLB_IDS[game[side]]
            pitcher = {"id": number, "fullName": f"{team} Ace", "stats": lines}
            teams[side] = {"team": {"id": number}, "score": game[f"{side}_score"], "probablePitcher": pitcher}
            if game["home_score"] or team in self.posted:
                orders[f"{side}Players"] = [
                    {"id": number * 10 + slot, "fullName": f"{team} Batter {slot}"}
                    for slot in range(9, 0, -1)
                ]
        return {
            "gamePk": 1,
            "gameType": "R",
            "season": str(game["season"]),
            "officialDate": str(game["date"]),
            "gameDate": f"{game['date']}T23:00:00Z",
            "doubleHeader": "S",
            "gameNumber": game["game_number"],
            "status": {"codedGameState": "F" if game["home_score"] else "P"},
            "teams": teams,
            "lineups": orders,
        }


def latest(players, team, kind="injuries"):
    """Who is on the team's newest list, with his status."""
    rows = players.reports.filter(kind=kind, team=team).filter(pl.col("known_at") == pl.col("known_at").max())
    return dict(rows.drop_nulls("player").select("player", "status").rows()) if rows.height else None
