"""How good is he, and how good can he become?"""
