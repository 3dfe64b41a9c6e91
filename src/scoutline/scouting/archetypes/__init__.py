"""Who is nearest to a kind of player?"""
