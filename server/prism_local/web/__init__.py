"""The HTTP server: `docs/api.md` is its contract."""
