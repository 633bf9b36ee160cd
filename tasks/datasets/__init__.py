"""Training data from the sense tags, and gold sets from people's answers."""
