"""Where a known price comes from, as the column `value_source` says it."""

OWN = "your figure"
VALUATION = "valuation"  # Transfermarkt's, or one that a table gives for its own season.
EXPORT = "export"  # It has the export's date, and is mostly far older.
# Transfermarkt values a player about twice a year, so a valuation of this age is still his current one.
FRESH_YEARS = 0.75
