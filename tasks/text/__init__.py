"""Text handling that several domains share."""
