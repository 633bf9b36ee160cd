"""Tables, settings, errors and language facts."""
