"""Who can replace him?"""
