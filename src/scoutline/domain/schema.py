"""The typed tables: the contract between readers and everything else. Unknown is null, never 0."""

from dataclasses import dataclass, field

import polars as pl

EVENT_TYPE = pl.Enum(
    [
        "pass",
        "shot",  # Never an own goal or a shoot-out kick.
        "carry",
        "duel",
        "clearance",
        "touch",  # Any other contact: a control, an interception, a block, a recovery.
        "pressure",
        "foul",
        "card",  # Shown without a foul.
        "offside",
        "save",  # Success is false when the keeper was beaten.
        "keeper_action",
    ]
)
SUBTYPE = pl.Enum(
    [
        *["simple", "high", "head", "hand", "launch", "smart", "cross"],  # Passes.
        *["aerial", "attacking", "defending", "loose"],  # Duels.
        *["volley", "half_volley", "lob", "acrobatic"],  # Shots.
        *["handball", "late", "off_ball", "protest", "simulation", "time_wasting", "violent"],  # Fouls.
        *["reflex", "claim", "punch", "sweep"],  # Keepers.
    ]
)
SET_PIECE = pl.Enum(["corner", "free_kick", "throw_in", "goal_kick", "kick_off", "penalty"])
BODY_PART = pl.Enum(["left_foot", "right_foot", "head", "other"])
CARD = pl.Enum(["yellow", "second_yellow", "red"])

# Never null: false where the provider does not record one.
EVENT_FLAGS = (
    "goal",  # On a shot, or on a pass that went straight in.
    "own_goal",  # On the event of the player who put it in.
    "on_target",
    "blocked",  # This shot or pass was blocked.
    "block",  # This event blocked one.
    "assist",
    "key_pass",  # Set up a shot that was not a goal.
    "big_chance",  # The provider's opinion, given with the outcome in view.
    "high",
    "through_ball",
    "cut_back",
    "first_time",
    "under_pressure",
    "counter_attack",
    "interception",
    "recovery",
    "won",  # A duel won outright; `success` also covers a drawn one.
    "take_on",  # On both sides of a duel in which the attacker tried to beat his man.
    "tackle",
    "sliding",
    "feint",
    "miscontrol",
    "dangerous_loss",
)

EVENTS = pl.Schema(
    {
        "match_id": pl.String(),
        "index": pl.Int32(),  # Order within the match. A table is sorted by match, then this.
        "period": pl.Int8(),  # 1 to 4.
        "second": pl.Float32(),  # Since the period began.
        "clock": pl.Float32(),  # Seconds played since kick-off, stoppage time included.
        "team": pl.String(),
        "player_id": pl.String(),
        "recipient_id": pl.String(),  # Of a completed pass; of a foul, the man fouled.
        "type": EVENT_TYPE,
        "subtype": SUBTYPE,
        "set_piece": SET_PIECE,
        "body_part": BODY_PART,
        "card": CARD,
        "x": pl.Float32(),
        "y": pl.Float32(),
        # Of a pass, a clearance, or any event with which the player ran with the ball.
        "end_x": pl.Float32(),
        "end_y": pl.Float32(),
        "success": pl.Boolean(),  # For a shot: on target.
        "provider_xg": pl.Float32(),
        **{flag: pl.Boolean() for flag in EVENT_FLAGS},
    }
)

# Everyone else in view at a shot, in the shooter's coordinates.
FREEZE_FRAMES = pl.Schema(
    {
        "match_id": pl.String(),
        "index": pl.Int32(),
        "x": pl.Float32(),
        "y": pl.Float32(),
        "teammate": pl.Boolean(),
        "keeper": pl.Boolean(),
    }
)

MATCHES = pl.Schema(
    {
        "match_id": pl.String(),
        "date": pl.Date(),
        "season": pl.String(),
        "competition": pl.String(),
        "home": pl.String(),
        "away": pl.String(),
        "home_goals": pl.Int32(),  # Official, after extra time and before any shoot-out.
        "away_goals": pl.Int32(),
        "minutes": pl.Float64(),
        "gender": pl.String(),  # "men" or "women".
        "tournament": pl.Boolean(),  # Between national teams.
    }
)

APPEARANCES = pl.Schema(
    {
        "match_id": pl.String(),
        "player_id": pl.String(),
        "team": pl.String(),
        "position": pl.String(),  # Null where the provider gives none for the match.
        "started": pl.Boolean(),
        "clock_on": pl.Float64(),  # Seconds, on the events' clock.
        "clock_off": pl.Float64(),
        "minutes": pl.Float64(),
    }
)

PLAYERS = pl.Schema(
    {
        "player_id": pl.String(),
        "player": pl.String(),
        "full_name": pl.String(),
        "line": pl.String(),  # GK, DF, MF or FW.
        "foot": pl.String(),  # "left", "right" or "both".
        "nation": pl.String(),
        "birth_date": pl.Date(),
        "height": pl.Float64(),  # Centimetres.
        "weight": pl.Float64(),  # Kilograms.
    }
)

# A profile table has these columns, then one Float64 column for each stored metric that its source knows.
PROFILES = pl.Schema(
    {
        "player_id": pl.String(),
        "player": pl.String(),
        "full_name": pl.String(),
        "team": pl.String(),  # Where he played most.
        "teams": pl.List(pl.String()),  # All of them, most minutes first.
        "club_id": pl.String(),  # Of `team`.
        "competition": pl.String(),
        "competitions": pl.List(pl.String()),
        "season": pl.String(),
        "tournament": pl.Boolean(),
        "gender": pl.String(),
        "position": pl.String(),
        "positions": pl.List(pl.String()),  # Main position first.
        "foot": pl.String(),
        "nation": pl.String(),
        "passports": pl.List(pl.String()),  # All of them, in FIFA's three letters. That of `nation` is first.
        "birth_date": pl.Date(),
        "birth_year": pl.Int32(),
        "age": pl.Int32(),
        "height": pl.Float64(),
        "weight": pl.Float64(),
        "matches": pl.Int32(),
        "minutes": pl.Float64(),
        "possession": pl.Float64(),  # His teams' share of the ball, 0 to 1.
        "value": pl.Float64(),  # Euros.
        "value_date": pl.Date(),
        "wage": pl.Float64(),  # Euros a week.
        "contract_until": pl.Date(),
        "on_loan": pl.Boolean(),
        "current_team": pl.String(),  # Where an export says that he is now. On his latest profile only.
    }
)

# One player at one club, in one competition and season. The totals of the metrics follow, as in a profile.
SPELLS = pl.Schema(
    {
        "player_id": pl.String(),
        "season": pl.String(),
        "team": pl.String(),
        "club_id": pl.String(),
        "competition": pl.String(),
        "tournament": pl.Boolean(),
        "gender": pl.String(),
        "gender_assumed": pl.Boolean(),
        "position": pl.String(),
        "matches": pl.Int32(),
        "minutes": pl.Float64(),
        "possession": pl.Float64(),
    }
)

COMPETITIONS = pl.Schema(
    {
        "competition": pl.String(),  # The name shown. No two have the same.
        "country": pl.String(),  # FIFA's three letters.
        "tier": pl.Int32(),  # 1 is the top. Cups and youth leagues have none.
        "tier_doubt": pl.String(),  # Why the tier that its name gives is not believed.
        "gender": pl.String(),
        "gender_assumed": pl.Boolean(),
        "age_group": pl.String(),  # "senior", "reserve", "U19" and so on.
        "calendar": pl.String(),  # "winter" or "calendar year".
        "tournament": pl.Boolean(),
        "seasons": pl.List(pl.String()),  # Oldest first.
    }
)

CLUBS = pl.Schema(
    dict.fromkeys(("club_id", "team", "season", "competition", "country", "gender"), pl.String())
)

# What exports say of a player on the day that they were saved.
PRESENT = pl.Schema(
    {
        "player_id": pl.String(),
        "current_team": pl.String(),
        "current_competition": pl.String(),
        "value": pl.Float64(),
        "value_date": pl.Date(),
        "wage": pl.Float64(),
        "contract_until": pl.Date(),
        "on_loan": pl.Boolean(),
        "as_of": pl.Date(),
    }
)

# One row for each deal.
TRANSFERS = pl.Schema(
    {
        "player_id": pl.String(),  # Null for a player who is not in the dataset.
        "transfermarkt_id": pl.Int64(),
        "player": pl.String(),
        "date": pl.Date(),
        "exact_date": pl.Boolean(),  # If not, `date` is the window's first day: 1 July or 1 January.
        "season": pl.String(),  # The winter season that the window belongs to.
        "window": pl.String(),  # "summer" or "winter".
        "age": pl.Int32(),
        "position": pl.String(),
        "nation": pl.String(),  # FIFA's three letters, as are the countries.
        "from_club": pl.String(),  # Clubs and leagues have Transfermarkt's names. Null for a free agent.
        "from_league": pl.String(),  # The club's league in `season`, if the files list that league.
        "from_country": pl.String(),
        "to_club": pl.String(),
        "to_league": pl.String(),
        "to_country": pl.String(),
        "kind": pl.String(),  # "transfer", "free", "loan", or "released" if he left for no club.
        "fee": pl.Float64(),  # Euros. Null if it was not disclosed. Of a loan, the loan fee.
        "value": pl.Float64(),  # His market value on the day.
    }
)


def conform(frame: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """The schema's columns, in its order and types. An absent flag is false; anything else absent is null."""

    def column(name: str, dtype: pl.DataType) -> pl.Expr:
        values = pl.col(name).cast(dtype) if name in frame.columns else pl.repeat(None, pl.len(), dtype=dtype)
        return (values.fill_null(False) if name in EVENT_FLAGS else values).alias(name)

    return frame.select(column(name, dtype) for name, dtype in schema.items())


@dataclass(frozen=True)
class MatchData:
    """Some whole matches, as every event reader and the simulator hand them over."""

    matches: pl.DataFrame
    players: pl.DataFrame
    appearances: pl.DataFrame
    events: pl.DataFrame
    freeze_frames: pl.DataFrame = field(default_factory=FREEZE_FRAMES.to_frame)
    warnings: tuple[str, ...] = ()
