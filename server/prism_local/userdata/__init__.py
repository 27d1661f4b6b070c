"""The data folder: settings, the token, packs and corrections."""
