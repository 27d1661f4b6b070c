"""The user's own articles, and other perspectives among them. `docs/library.md` explains both."""
