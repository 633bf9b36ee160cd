"""Reading court rulings."""
