"""Checks the installation, and starts the server at login."""
