"""The ratings of the FIFA and EA FC games."""

from scoutline.domain.metrics.definition import Metric

# The six on the face of a card. Each is a blend of the detailed ones.
SUMMARY_RATINGS = {
    "pace": "physical",
    "shooting": "shooting",
    "passing": "passing",
    "dribbling": "carrying",
    "defending": "defending",
    "physical": "physical",
}
_DETAILED_RATINGS = {
    "shooting": "finishing heading volleys shot_power long_shots positioning",
    "passing": "short_passing long_passing",
    "creation": "crossing vision curve",
    "carrying": "close_dribbling ball_control agility balance composure",
    "defending": "interceptions marking standing_tackle sliding_tackle aggression",
    "set-pieces": "free_kicks penalties",
    "physical": "acceleration sprint_speed reactions jumping stamina strength",
    "goalkeeping": "keeper_diving keeper_handling keeper_kicking keeper_reflexes keeper_positioning "
    "keeper_speed",
}


def _rating(name: str, group: str, description: str) -> Metric:
    words = name.replace("_", " ")
    return Metric(f"rating_{name}", words.capitalize(), group, description.format(words), "mean")


ATTRIBUTES = (
    Metric("overall", "Overall rating", "other", "The game's overall rating, 1 to 99.", "mean", style=False),
    Metric(
        "game_potential", "Game's potential", "other", "The overall rating he may reach.", "mean", style=False
    ),
    *(
        _rating(name, group, "The game's summary rating for {}, 1 to 99.")
        for name, group in SUMMARY_RATINGS.items()
    ),
    *(
        _rating(name, group, "The game's rating for {}, 1 to 99.")
        for group, names in _DETAILED_RATINGS.items()
        for name in names.split()
    ),
    Metric("weak_foot", "Weak foot", "carrying", "The game's stars for his weaker foot, 1 to 5.", "mean"),
    Metric("skill_moves", "Skill moves", "carrying", "The game's stars for tricks, 1 to 5.", "mean"),
    Metric("reputation", "Reputation", "other", "The game's stars for fame, 1 to 5.", "mean", style=False),
)
