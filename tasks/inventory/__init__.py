"""The sense inventory and its examples."""
