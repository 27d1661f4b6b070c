"""One story from every side."""
