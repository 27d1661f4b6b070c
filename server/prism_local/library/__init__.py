"""The user's own articles (`docs/library.md`), and other perspectives among them (`docs/perspectives.md`)."""
