"""The reader's corrections of marks, kept as training data."""
