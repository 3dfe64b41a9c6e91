"""Who plays like him?"""
