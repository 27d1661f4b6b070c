"""Expected failures. Each message is one line that names the cause and says what to do."""


class PrismError(Exception):
    """The base of every failure that a user can put right."""


class ModelError(PrismError):
    """A model could not be downloaded, built or loaded."""


class ModelGoneError(ModelError):
    """An unloaded model's files are no longer those that it was loaded from."""


class PackError(PrismError):
    """A topic pack is unreadable or unusable."""
