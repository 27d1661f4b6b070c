"""Checks the installation, starts the server at login, and writes the extension's folder."""
