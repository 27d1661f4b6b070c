"""Loaders for the public data sets, in their upstream layout, and for the labels that the project holds."""
