"""The filters of every search. Their tests are in `conditions.py`, each under the filter's name."""

from scoutline.scouting.options import Options, Texts, option


class Filters(Options):
    """Limits are inclusive. A player whose age, wage or contract is unknown does not pass that filter."""

    section = "players"

    in_season: str | None = option(
        None, "The candidates' season. Default: each league's latest.", label="Season"
    )
    min_minutes: float | None = option(
        None,
        "The least that he played. Default: 450, less in a short season.",
        label="Minutes",
        least=0,
        most=100_000,
    )
    gender: str | None = option(
        None,
        "Men's or women's football. Default: both.",
        label="Men or women",
        choices=("men", "women", "any"),
    )
    position: Texts = option((), "GK CB LB RB DM CM AM LW RW ST FB W DF MF FW, or any. Default: any.")
    min_age: int | None = option(
        None, "This age or older.", label="Age from", column="age", least=0, most=100
    )
    max_age: int | None = option(
        None, "This age or younger.", label="Age up to", column="age", least=0, most=100
    )
    min_potential: float | None = option(
        None, "The best level to expect of him is this or more.", label="Potential from", least=0, most=100
    )
    max_value: str | None = option(
        None,
        "The most that he may be worth today, such as 15m.",
        label="Value up to",
        column="value",
        hint="e.g. 15m",
    )
    max_wage: str | None = option(
        None, "A week, such as 80k.", label="Wage up to", column="wage", hint="e.g. 80k"
    )
    contract_ends_by: str | None = option(
        None, "Such as 2025-06-30, or 2025.", metavar="DATE", column="contract_until", hint="Year"
    )
    foot: str | None = option(
        None, "Two-footed players pass for either.", column="foot", choices=("left", "right", "both")
    )
    passport: Texts = option(
        (),
        "Only players who hold a passport of this nation. EU is the EU, the EEA and Switzerland.",
        metavar="NATION",
        commas=True,
        hint="e.g. EU",
    )
    country: Texts = option((), "Only this country's leagues, such as England or ENG.", section="leagues")
    tier: Texts = option(
        (), "Only leagues of this tier. 1 is the top.", metavar="N", commas=True, section="leagues"
    )
    min_league_level: float | None = option(
        None,
        "Only leagues whose typical regular has this level or more.",
        label="League level from",
        section="leagues",
        least=0,
        most=100,
    )
    max_league_level: float | None = option(
        None,
        "Only leagues whose typical regular has this level or less.",
        label="League level up to",
        section="leagues",
        least=0,
        most=100,
    )
    club: Texts = option((), "Only this club's players.", label="At", section="leagues")
    competition: Texts = option((), "Only this competition.", section="leagues")
    not_team: Texts = option((), "Leave out this team's players.", label="Not at", section="leagues")
    include_unavailable: bool = option(
        False,
        "Also list those who are marked as not for sale, sold or injured.",
        label="Include those not available",
    )
    where: Texts = option(
        (), "Such as 'crosses>=3', per 90, or 'crosses>=p70', a percentile.", label="Must have"
    )
    role: str | None = option(
        None, "A role profile, such as 'ball winner'. Your other options overrule it.", metavar="NAME"
    )
