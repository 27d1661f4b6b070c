"""PRISM's inference: which topics a passage concerns, and which position it holds."""
