"""What the heads' outputs stand for."""

TYPES = ("loaded_language", "framing", "informational", "source_restriction")
"""The type head's classes. It has a fifth, for no bias."""
WEAK_SOURCING = TYPES.index("source_restriction")
VOICES = ("writer", "quoted", "reported")
ROLES = ("loaded", "informational", "source", "cue", "content")
"""What a word may be part of: either kind of bias, or an attribution as PolNeAR marks them."""
ANY, OWN = range(2)
"""The bias head's outputs: bias in anybody's words, and bias that is the writer's."""
