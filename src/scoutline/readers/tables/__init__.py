"""Tables of players: FBref, Wyscout's search export, FIFA ratings, or any other with names and numbers."""
