"""Data loaders, torch models, training, export and evaluation: the `prism-train` command."""
