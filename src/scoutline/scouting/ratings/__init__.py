"""How good is he?"""
