"""Made-up games, written out in the shape of each service."""

import datetime
import gzip
import io
import random
import re
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

import polars as pl

from priorline.core.league import get_league

EASTERN = ZoneInfo("America/New_York")
NOW = datetime.datetime(2026, 4, 10, 16, tzinfo=datetime.UTC)  # noon in New York
HOUR, DAY = datetime.timedelta(hours=1), datetime.timedelta(days=1)
TONIGHT = NOW + 10 * HOUR  # already tomorrow in UTC

TEAMS = {  # with the ids of the leagues' own services
    "nfl": {"LA": 0, "WAS": 0, "KC": 0, "DET": 0},
    "nba": {"GSW": 0, "NYK": 0, "BOS": 0, "UTA": 0},
    "nhl": {"BOS": 6, "LAK": 26, "UTA": 68, "MTL": 8},
    "mlb": {"BOS": 111, "NYY": 147, "ATH": 133, "CHW": 145},
    "wnba": dict.fromkeys(("LV", "NY", "MIN", "GS")),
    "epl": dict.fromkeys(("Arsenal", "Chelsea", "Liverpool", "Brentford")),
    **{key: {"Duke": 150, "Kansas": 2305, "Michigan State": 127, "Rice": 242} for key in ("ncaam", "ncaaf")},
}
ROUNDS = [(0, 1, 2, 3), (1, 0, 3, 2), (0, 2, 1, 3), (2, 0, 3, 1)]
ESPN_STATUS = {
    "scheduled": ("STATUS_SCHEDULED", "pre", False),
    "live": ("STATUS_IN_PROGRESS", "in", False),
    "final": ("STATUS_FINAL", "post", True),
    "off": ("STATUS_POSTPONED", "post", False),
}


@dataclass
class Game:
    id: int
    season: int
    start: datetime.datetime
    home: str
    away: str
    state: str = "scheduled"
    score: tuple = (0, 0)
    number: int | None = None
    playoff: bool = False
    period: int = 3
    prices: tuple = (-150, 130)
    extra: dict = field(default_factory=dict)  # by service, fields to put over the usual ones

    @property
    def day(self):
        return self.start.astimezone(EASTERN).date()


class World:
    """Two games in each of nine past seasons, two a day for the last three days, and two tonight."""

    def __init__(self, league, now=NOW):
        self.league, self.games, self.ids = league, [], TEAMS[league]
        facts, draw, teams = get_league(league), random.Random(0), list(TEAMS[league])
        self.schools = {name: (number, 2) for name, number in TEAMS[league].items() if "ncaa" in league}
        self.season = now.year + facts.named_by_end - (now.month < facts.new_season_month)
        tonight = now + (3 if facts.home_first else 10) * HOUR
        starts = {tonight.replace(year=tonight.year - back): self.season - back for back in range(1, 10)}
        for start, season in (starts | {tonight - back * DAY: self.season for back in range(4)}).items():
            draw.shuffle(teams)
            if facts.double_round_robin:  # so that no pairing comes twice in a season
                teams = [sorted(teams)[place] for place in ROUNDS[(tonight - start).days % 4]]
            for home, away in (teams[:2], teams[2:]):
                result = {"state": "final", "score": tuple(draw.sample(range(9), 2))} if start < now else {}
                self.add(start, home, away, season=season, **result)

    def add(self, start, home, away, **facts):
        facts = {"id": len(self.games) + 1, "season": self.season} | facts
        self.games.append(Game(start=start, home=home, away=away, **facts))
        return self.games[-1]

    def expected(self):
        """Date, teams and score of each game that a store should hold."""
        first = self.season - {"nfl": 99, "ncaam": 4}.get(self.league, 8)
        return sorted(
            (
                (game.day, game.home, game.away, *(game.score if game.state == "final" else (None, None)))
                for game in self.games
                if game.state != "off" and game.season >= first
            ),
            key=lambda row: row[:3],
        )

    def publish(self, mirror):
        mirror.serve("/scoreboard?", self.scoreboard)
        mirror.serve("sports.core.api.espn.com", self.closing)
        mirror.serve("schedules/games.csv.gz", self.nflverse)
        mirror.serve(".parquet", self.nba_file)
        mirror.serve("api.nhle.com", self.nhl_season)
        mirror.serve("api-web.nhle.com", self.nhl_week)
        mirror.serve("statsapi.mlb.com", self.mlb_season)
        mirror.serve("cfb_schedules", self.football_file)
        mirror.serve(
            "openfootball", lambda ask: ask.answer(self.openfootball(self.of_season(r"/(\d{4})-", ask)))
        )
        return self

    def of_season(self, pattern, request):
        return [game for game in self.games if game.season == int(re.search(pattern, request.path)[1])]

    def scoreboard(self, request):
        dates, limit = re.search(r"dates=([\d-]+)&limit=(\d+)", request.path).groups()
        if not request.headers["User-Agent"].startswith("python-requests/"):
            return request.answer(b"", 403)
        if len(dates) not in (6, 8):
            return request.answer({"code": 400}, 400)
        events = [self.event(game) for game in self.games if f"{game.day:%Y%m%d}".startswith(dates)]
        return request.answer({"events": events[: int(limit)]})

    def event(self, game):
        name, state, completed = ESPN_STATUS[game.state]
        sides = [
            {"homeAway": side, "score": str(score), "team": self.espn_team(team)}
            for side, team, score in zip(("home", "away"), (game.home, game.away), game.score, strict=True)
        ]
        moneyline = {
            side: {"close": {"odds": f"{price:+}" if price else "OFF"}}
            for side, price in zip(("home", "away"), game.prices, strict=True)
        }
        competition = {
            "competitors": sides,
            "status": {"period": game.period, "type": {"name": name, "state": state, "completed": completed}},
            "type": {"abbreviation": "STD"},
            "notes": [{"headline": f"Doubleheader - Game {game.number}"}] if game.number else [],
            "odds": [{"provider": {"id": "100", "name": "Draft Kings"}, "moneyline": moneyline}],
        }
        return {
            "id": str(9000 + game.id),
            "date": f"{game.start:%Y-%m-%dT%H:%MZ}",
            "season": {"year": game.season, "type": 3 if game.playoff else 2},
            "competitions": [competition | game.extra.get("espn", {})],
        }

    def espn_team(self, team):
        if team in self.schools:
            number, conference = self.schools[team]
            names = {"abbreviation": team[:4], "location": team, "displayName": f"{team} Owls"}
            return {"id": str(number), "conferenceId": conference, **names}
        return {"id": "1", "abbreviation": team, "displayName": get_league(self.league).team_name(team)}

    def closing(self, request):
        def book(number, name, home, away):
            sides = {
                f"{side}TeamOdds": {"close": {"moneyLine": {"american": price}}}
                for side, price in (("home", home), ("away", away))
            }
            return {"provider": {"id": number, "name": name}, **sides}

        live = book("59", "A book - Live Odds", "+900", "-2000")
        request.answer({"items": [live, book("100", "DraftKings", "-120", "EVEN")]})

    def nflverse(self, request):
        rows = [
            {
                "game_id": f"game{game.id}",
                "season": game.season,
                "game_type": "WC" if game.playoff else "REG",
                "gameday": game.day,
                "gametime": f"{game.start.astimezone(EASTERN):%H:%M}",
                "home_team": game.home,
                "away_team": game.away,
                "home_score": game.score[0] if game.state == "final" else None,
                "away_score": game.score[1] if game.state == "final" else None,
                "location": "Home",
                "home_moneyline": game.prices[0],
                "away_moneyline": game.prices[1],
                "spread_line": 3.5,
                "total_line": 44,
                **dict.fromkeys(("home_spread_odds", "away_spread_odds", "over_odds", "under_odds"), -110),
                **game.extra.get("nflverse", {}),
            }
            for game in self.games
            if game.state != "off"
        ]
        request.answer(gzip.compress(pl.DataFrame(rows).write_csv().encode()))

    def nba_file(self, request):
        rows = [
            {
                "game_id": 9000 + game.id,
                "season": game.season,
                "season_type": 3 if game.playoff else 2,
                "date": f"{game.start:%Y-%m-%dT%H:%MZ}",
                "neutral_site": False,
                "type_abbreviation": "STD",
                "status_type_name": ESPN_STATUS[game.state][0],
                "status_type_completed": game.state == "final",
                "status_period": game.period,
                "home_id": 1,
                "home_abbreviation": game.home,
                "home_score": game.score[0],
                "away_id": 2,
                "away_abbreviation": game.away,
                "away_score": game.score[1],
                **self.school_columns("home", game.home),
                **self.school_columns("away", game.away),
                **game.extra.get("file", {}),
            }
            for game in self.of_season(r"schedule_(\d+)", request)
        ]
        table, file = pl.DataFrame(rows), io.BytesIO()
        table.write_parquet(file) if request.path.endswith("parquet") else table.write_csv(file)
        request.answer(file.getvalue())

    def school_columns(self, side, team):
        if team not in self.schools:
            return {}
        names = (f"{side}_{name}" for name in ("id", "conference_id", "location", "display_name"))
        return dict(zip(names, (*self.schools[team], team, f"{team} Owls"), strict=True))

    def football_file(self, request):
        rows = [
            {
                "game_id": 9000 + game.id,
                "season": game.season,
                "season_type": "regular",
                "start_date": game.start.isoformat(),
                "completed": game.state == "final",
            }
            | {
                f"{side}_{name}": value
                for side, team, points in zip(
                    ("home", "away"), (game.home, game.away), game.score, strict=True
                )
                for name, value in zip(
                    ("id", "team", "division", "conference", "points"),
                    (self.schools[team][0], team, "fbs", "ACC", points),
                    strict=True,
                )
            }
            for game in self.of_season(r"schedules_(\d+)", request)
        ]
        request.answer(pl.DataFrame(rows).write_csv().encode())

    def openfootball(self, games):
        return {
            "matches": [
                {"date": str(game.start.date()), "team1": game.home, "team2": game.away}
                | ({"score": {"ft": game.score}} if game.state == "final" else {})
                for game in games
            ]
        }

    def nhl_season(self, request):
        rows = [
            {
                "id": game.id,
                "season": (game.season - 1) * 10_000 + game.season,
                "gameType": 3 if game.playoff else 2,
                "gameDate": str(game.day),
                "easternStartTime": f"{game.start.astimezone(EASTERN):%Y-%m-%dT%H:%M:%S}",
                "homeTeamId": self.ids[game.home],
                "visitingTeamId": self.ids[game.away],
                "homeScore": game.score[0],
                "visitingScore": game.score[1],
                "period": game.period,
                "gameStateId": {"final": 7, "live": 3}.get(game.state, 1),
                "gameScheduleStateId": 3 if game.state == "off" else 1,
                **game.extra.get("nhl", {}),
            }
            for game in self.of_season(r"%3D\d{4}(\d{4})", request)
        ]
        request.answer({"data": rows, "total": len(rows)})

    def nhl_week(self, request):
        first = datetime.date.fromisoformat(request.path[-10:])
        games = [
            {
                "id": game.id,
                "season": (game.season - 1) * 10_000 + game.season,
                "gameType": 3 if game.playoff else 2,
                "startTimeUTC": f"{game.start:%Y-%m-%dT%H:%M:%SZ}",
                "gameState": {"final": "OFF", "live": "LIVE"}.get(game.state, "FUT"),
                "gameScheduleState": "PPD" if game.state == "off" else "OK",
                "gameOutcome": {"lastPeriodType": "REG"},
                "homeTeam": {"abbrev": game.home, "score": game.score[0]},
                "awayTeam": {"abbrev": game.away, "score": game.score[1]},
            }
            for game in self.games
            if first <= game.day < first + 7 * DAY
        ]
        request.answer({"gameWeek": [{"games": games}]})

    def mlb_season(self, request):
        request.answer(
            {"dates": [{"games": list(map(self.mlb_game, self.of_season(r"season=(\d+)", request)))}]}
        )

    def mlb_game(self, game):
        sides = {
            side: {"team": {"id": self.ids[team]}, "score": score, **game.extra.get(side, {})}
            for side, team, score in zip(("home", "away"), (game.home, game.away), game.score, strict=True)
        }
        return {
            "gamePk": game.id,
            "gameType": "D" if game.playoff else "R",
            "season": str(game.season),
            "gameDate": f"{game.start:%Y-%m-%dT%H:%M:%SZ}",
            "officialDate": str(game.day),
            "status": {
                "codedGameState": {"scheduled": "S", "live": "I", "final": "F", "off": "D"}[game.state]
            },
            "teams": sides,
            "doubleHeader": "S" if game.number else "N",
            "gameNumber": game.number or 1,
            **game.extra.get("mlb", {}),
        }

    def odds_api_event(self, game, **books):
        home, away = map(get_league(self.league).team_name, (game.home, game.away))
        return {
            "id": f"event{game.id}",
            "sport_key": "baseball_mlb",
            "commence_time": (game.start + datetime.timedelta(minutes=1)).isoformat(),
            "home_team": home,
            "away_team": away,
            "bookmakers": [
                {
                    "key": book,
                    "last_update": NOW.isoformat(),
                    "markets": [
                        {
                            "key": "h2h",
                            "outcomes": [
                                {"name": away, "price": prices[1]},
                                {"name": home, "price": prices[0]},
                            ],
                        }
                    ],
                }
                for book, prices in books.items()
            ],
        }
