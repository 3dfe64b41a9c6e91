"""Tables of players' seasons: FBref, Wyscout's search export, FIFA ratings, or any other with names and numbers."""
