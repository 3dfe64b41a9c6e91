"""The counts that each provider's events cannot give. They are unknown, not 0."""

_PRESSURES = ("pressures", "pressures_final_third")
_CARRIES = (
    *("carries", "carry_metres", "carries_into_final_third", "carries_into_box"),
    *("progressive_carries", "progressive_carry_metres"),
)
_TAKE_ONS = ("take_ons", "take_ons_won", "dribbled_past")
_AERIALS = ("aerials", "aerials_won")
_LOOSE_BALLS = ("loose_ball_duels", "loose_ball_duels_won")
_ATTACKING_DUELS = ("attacking_duels", "attacking_duels_won")
_GROUND_DUELS = (
    *_ATTACKING_DUELS,
    *("defensive_duels", "defensive_duels_won", "dispossessed"),
    *("tackles", "tackles_won", "tackles_defensive_third", "tackles_middle_third", "tackles_final_third"),
)
_INTERCEPTIONS = (
    *("interceptions", "interceptions_defensive_third"),
    *("interceptions_middle_third", "interceptions_final_third"),
)
_CROSSES = ("crosses", "crosses_completed", "crosses_into_box")
_HEADERS = ("headed_shots", "headed_goals", "headed_passes")
_FINE_DETAIL = (*_PRESSURES, "sliding_tackles", "miscontrols", "through_balls", "high_passes")
_KEEPING = ("keeper_exits", "keeper_throws", "sweeper_actions")
_OPTA = (*_PRESSURES, *_CARRIES, "sliding_tackles")

UNRECORDED: dict[str, tuple[str, ...]] = {
    "opta": _OPTA,
    "statsperform": _OPTA,
    "wyscout v3": (*_PRESSURES, "miscontrols"),
    "impect": (*_FINE_DETAIL, *_TAKE_ONS, *_LOOSE_BALLS, "shots_blocked", "keeper_throws"),
    "metrica": (*_FINE_DETAIL, *_TAKE_ONS, *_KEEPING, *_ATTACKING_DUELS, "clearances", "offsides"),
    "sportec": (
        *(*_PRESSURES, *_CARRIES, "sliding_tackles", "miscontrols", "through_balls"),
        *("keeper_exits", "headed_passes", "blocks", "clearances"),
    ),
    "datafactory": (
        *(*_FINE_DETAIL, *_CARRIES, *_TAKE_ONS, *_AERIALS, *_LOOSE_BALLS, *_GROUND_DUELS, *_INTERCEPTIONS),
        *(*_KEEPING, *_CROSSES, *_HEADERS, "blocks", "shots_blocked"),
    ),
}
