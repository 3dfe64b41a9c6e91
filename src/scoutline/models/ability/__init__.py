"""The level: how good a player is, on one scale for every league, club and kind of data."""
