"""Training language models on rulings."""
