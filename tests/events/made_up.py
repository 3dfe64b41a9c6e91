"""Tiny made-up matches in Wyscout's and StatsBomb's layouts. Reds are players 1 to 18; Blues, 21 to 38."""

import json

REDS, BLUES = 10, 20
NAMES = {REDS: "Reds", BLUES: "Blues"}
GOAL, OWN_GOAL, ASSIST, RED, YELLOW, SECOND_YELLOW, ACCURATE = 101, 102, 301, 1701, 1702, 1703, 1801
PASS, CROSS, SHOT, PENALTY, FOUL, TOUCH, SAVE, GOAL_KICK, CORNER = 85, 80, 100, 35, 20, 72, 90, 34, 30


def team_of(player):
    return REDS if player < 20 else BLUES


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content), encoding="utf-8")
    return path


class Wyscout:
    def __init__(self, number=1, score=(0, 0), periods=None, day="2030-09-01"):
        self.number, self.events = number, []
        self.sides = {
            team: {
                "teamId": team,
                "side": side,
                "score": goals,
                "scoreET": 0,
                "formation": {
                    "lineup": [{"playerId": first + n, "redCards": "0"} for n in range(11)],
                    "bench": [{"playerId": first + n, "redCards": "0"} for n in range(11, 18)],
                    "substitutions": [],
                },
            }
            for team, side, first, goals in ((REDS, "home", 1, score[0]), (BLUES, "away", 21, score[1]))
        }
        self.sheet = {"wyId": number, "teamsData": self.sides, "dateutc": f"{day} 15:00:00"}
        self.sheet |= {"competitionId": 5, "seasonId": 6, "label": "Reds - Blues, 0 - 0"}
        for period, minutes in (periods or {"1H": 48, "2H": 50}).items():
            self.add(PASS, 2, period, 0).add(PASS, 22, period, minutes)

    def add(self, code, player, period="1H", minute=10, *tags, at=((50, 50), (60, 50))):
        self.events.append(
            {
                "eventId": code // 10 if code else 6,
                "tags": [{"id": tag} for tag in tags],
                "playerId": player,
                "positions": [{"y": y, "x": x} for x, y in at],
                "matchId": self.number,
                "teamId": team_of(player),
                "matchPeriod": period,
                "eventSec": minute * 60,
                "subEventId": code,
                "id": self.number * 1000 + len(self.events),
            }
        )
        return self

    def substitute(self, off, on, minute):
        change = {"playerOut": off, "playerIn": on, "minute": minute}
        self.sides[team_of(off)]["formation"]["substitutions"].append(change)
        return self


def write_wyscout(folder, *matches, names=None):
    write(folder / "events_Test.json", [event for match in matches for event in match.events])
    write(folder / "matches_Test.json", [match.sheet for match in matches])
    write(folder / "teams.json", [{"wyId": team, "name": name} for team, name in NAMES.items()])
    players = [
        {
            "wyId": n,
            "shortName": (names or {}).get(n, f"Player {n}"),
            "role": {"code2": "MD" if n % 20 > 1 else "GK"},
        }
        for n in range(1, 39)
    ]
    write(folder / "players.json", players)
    return folder


class StatsBomb:
    def __init__(self, number=1001, score=(0, 0), periods=(48, 50)):
        self.number, self.events = number, []
        self.sheet = {
            "match_id": number,
            "match_date": "2030-09-01",
            "competition": {"competition_name": "Test League"},
            "season": {"season_name": "2030/2031"},
            "home_team": {"home_team_name": "Reds"},
            "away_team": {"away_team_name": "Blues"},
            "home_score": score[0],
            "away_score": score[1],
        }
        for first in (1, 21):
            positions = enumerate([1, 2, 3, 5, 6, 10, 13, 15, 17, 21, 23], first)
            lineup = [{"player": self.man(n), "position": {"id": position}} for n, position in positions]
            self.add(35, first, 1, 0, tactics={"lineup": lineup})
        for period, minutes in enumerate(periods, 1):
            self.add(34, 2, period, minutes)

    @staticmethod
    def man(number):
        return {"id": number, "name": f"Full Name {number}"}

    def add(self, code, player, period=1, minute=10, **facts):
        team = team_of(player)
        self.events.append(
            {
                "id": f"{self.number:08d}-{len(self.events)}",
                "index": len(self.events) + 1,
                "period": period,
                "timestamp": f"00:{int(minute):02d}:{minute % 1 * 60:06.3f}",
                "type": {"id": code},
                "team": {"id": team, "name": NAMES[team]},
                "player": self.man(player),
                **facts,
            }
        )
        return self

    def shot(self, player, period=1, minute=10, outcome=98, at=(108, 40), **detail):
        return self.add(16, player, period, minute, location=at, shot={"outcome": {"id": outcome}, **detail})

    def lineups(self):
        return [
            {
                "team_id": team,
                "team_name": NAMES[team],
                "lineup": [
                    {"player_id": n, "player_name": f"Full Name {n}", "player_nickname": f"Nick {n}"}
                    for n in range(first, first + 18)
                ],
            }
            for team, first in ((REDS, 1), (BLUES, 21))
        ]


def write_statsbomb(folder, *matches):
    for match in matches:
        write(folder / f"events/{match.number}.json", match.events)
        write(folder / f"lineups/{match.number}.json", match.lineups())
    write(folder / "matches/1/1.json", [match.sheet for match in matches])
    return folder


def by_player(dataset, column):
    """A profile column, by the player's number."""
    profiles = dataset.imported_profiles
    return {int(who.split(":")[1]): value for who, value in profiles.select("player_id", column).iter_rows()}


def files_of(workspace):
    """All that is not a cache or a lock, to show that nothing was touched."""
    found = (path for path in (workspace.folder / "datasets").rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in found if "cache" not in path.parts}
