"""How good a player is: PlayeRank, the adjusted rating, levels, league strengths, and their tests."""
