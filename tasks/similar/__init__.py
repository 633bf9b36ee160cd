"""Similar rulings and their cluster maps."""
