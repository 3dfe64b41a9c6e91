"""What does he cost?"""
