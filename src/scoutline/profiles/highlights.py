"""The dozen metrics that a radar shows for each position."""

from collections.abc import Sequence

_SPOKES = 12
# In order of preference. A dataset shows the first that it has.
_BY_POSITION = {
    "GK": "goals_prevented save_pct shots_faced goals_conceded keeper_exits keeper_aerials "
    "sweeper_actions crosses_stopped_pct passes "
    "pass_pct launches launch_pct keeper_throws pass_length long_passes long_pass_pct clean_sheets "
    "rating_keeper_diving rating_keeper_handling rating_keeper_kicking rating_keeper_reflexes "
    "rating_keeper_positioning rating_keeper_speed rating_reactions rating_jumping",
    "CB": "aerials aerial_pct tackles interceptions clearances blocks fouls passes pass_pct long_passes "
    "progressive_passes progressive_carries defensive_duels defensive_duel_pct forward_passes",
    "LB": "tackles interceptions aerial_pct fouls passes pass_pct progressive_passes progressive_carries "
    "crosses key_passes take_ons_won touches_final_third defensive_duels defensive_duel_pct xa",
    "DM": "tackles interceptions recoveries aerials_won fouls passes pass_pct long_passes "
    "progressive_passes progressive_carries key_passes dispossessed defensive_duels "
    "defensive_duel_pct forward_passes",
    "CM": "npxg shots key_passes passes pass_pct progressive_passes progressive_carries passes_into_box "
    "take_ons_won tackles interceptions recoveries xg xa defensive_duels",
    "LW": "non_penalty_goals npxg shots touches_in_box xag key_passes crosses take_ons_won "
    "progressive_carries passes_into_box pass_pct tackles xg xa assists",
    "AM": "non_penalty_goals npxg shots touches_in_box xag key_passes through_balls progressive_passes "
    "take_ons_won progressive_carries pass_pct tackles xg xa assists",
    "ST": "non_penalty_goals npxg shots npxg_per_shot touches_in_box xag key_passes take_ons_won "
    "aerials_won passes progressive_carries fouls_won xg xa conversion_pct assists",
}
_STANDS_FOR = {"DF": "CB", "MF": "CM", "FW": "ST", "RB": "LB", "FB": "LB", "RW": "LW", "W": "LW"}
_RATINGS = (
    "rating_pace rating_shooting rating_passing rating_dribbling rating_defending rating_physical "
    "rating_heading rating_vision rating_stamina rating_crossing rating_composure rating_aggression"
)


def highlights(position: str | None, available: Sequence[str]) -> list[str]:
    """Keys out of `available`, in its order, so that a group's metrics stand together."""
    preferred = _BY_POSITION[_STANDS_FOR.get(position or "MF", position or "")].split()
    wanted = [key for key in preferred + ([] if position == "GK" else _RATINGS.split()) if key in available]
    if len(wanted) < _SPOKES // 2:
        wanted += [key for key in available if key not in wanted]
    return [key for key in available if key in wanted[:_SPOKES]]


def season_figures(position: str | None, available: Sequence[str]) -> list[str]:
    """The totals by which a season is summed up."""
    keys = (
        ("goals_prevented", "clean_sheets", "goals_conceded")
        if position == "GK"
        else ("goals", "assists", "xg")
    )
    return [key for key in keys if key in available]
