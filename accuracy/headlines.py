"""The README's table, which is made from the tables of the accuracy page."""

from accuracy.page import PAGE, rows_of, with_table

README = PAGE.parents[1] / "README.md"


def headlines(page):
    """Real outcomes come first, and tests against other people's estimates last."""

    def cells(table, heading, **wanted):
        rows = [row for row in rows_of(page, table) if all(row[key] == wanted[key] for key in wanted)]
        return [row[heading] for row in rows]

    def line(question, section, data, ours, rival, who):
        assert ours and len(ours) == len(rival), question
        return {
            "Test": f"[{question}](docs/accuracy.md#{section})",
            "Data": data,
            "Scoutline": ", ".join(ours),
            "Rival": f"{', '.join(rival)} ({who})",
        }

    def pair(table, ours, rival, **wanted):
        return cells(table, ours, **wanted), cells(table, rival, **wanted)

    found = "Signing in the first 100"
    young = pair("potential", "Potential", "Level less a charge for age")
    yield line(
        "Young players who reached a big league within two years, of our first 100 / 200",
        *(
            "potential",
            "countries outside the fit",
            young[0][:1],
            young[1][:1],
            "level less a charge for age",
        ),
    )
    yield line(
        "A mover's figures next season: error, where repeating last season is 1",
        *("projection", "World, FBref", *pair("projection", "Projection", "Regression", Players="movers")),
        "a regression",
    )
    yield line(
        "Whether a mover becomes a regular: AUC, where 0.5 is chance",
        *("projection", "World, FBref", *pair("chance", "AUC", "Rival's AUC", Players="movers")),
        "his minutes and the two leagues",
    )
    yield line(
        "The club's real signing is among our first 100",
        *("successors", "World, FBref", cells("successors", found, Method="replace")),
        *(cells("successors", found, Method="own league first, within reach"), "its own league first"),
    )
    fees = pair("real_fees", "Error", "Price, age and buyer")
    yield line(
        "Real fees: error in logs",
        *(
            "fees-and-reach",
            "a fresh valuation, an export",
            fees[0][::2],
            fees[1][::2],
            "price, age and buyer",
        ),
    )
    yield line(
        "A club's next season: error",
        *("the-window", "FBref points, FBref goals, World goals"),
        *(*pair("points", "Error", "From last season's goal difference"), "last season's goal difference"),
    )
    yield line(
        "Finding a player again by his style: mean of 1 / rank, for all / movers",
        *("style", "World, all leagues"),
        *(*pair("style", "`style`", "Cosine, per 90", Data="World, all leagues"), "plain cosine"),
    )
    ours, rival, theirs = (
        [cell.split(" / ")[0] for cell in cells("xg_untrained", heading)]
        for heading in ("Adapted", "Location alone", "The provider's own")
    )
    yield line(
        "Expected goals with no training: log loss",
        *("expected-goals", "Understat, StatsBomb", ours, rival),
        f"location alone; the provider's own has {', '.join(theirs)}",
    )
    values = pair("estimated_values", "Error", "Ridge")
    yield line(
        "Today's value from exports, against Transfermarkt: error in logs",
        *("values", "all ages, 21 or under", values[0][::3], values[1][::3], "a ridge regression"),
    )
    yield line(
        "Fair values against hidden prices: R²",
        *("values", "World twice, FBref, events", *pair("fair_values", "R²", "Ridge"), "a ridge regression"),
    )
    levels = pair("level", "Level", "Regression")
    yield line(
        "Level against valuations: correlation, overall / among team-mates",
        *("level", "FBref, events", levels[0][1:], levels[1][1:], "a regression"),
    )


def readme():
    return with_table(README.read_text("utf-8"), "headlines", list(headlines(PAGE.read_text("utf-8"))))
