"""The topic packs that a user keeps, and the choice among them."""
