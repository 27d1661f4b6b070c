"""Analyses a corpus: on one machine or on Ray, from the command line or from Python. See `docs/batch.md`."""
