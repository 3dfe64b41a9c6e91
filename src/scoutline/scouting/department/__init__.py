"""What all actions share: who is acting, whom a record is about, amounts of money, and sheets."""
