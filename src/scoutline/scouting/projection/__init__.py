"""What will he do at our club next season?"""
