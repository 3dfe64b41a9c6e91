"""How good were the chances?"""
