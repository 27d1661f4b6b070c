"""Sentence bias and topic stance for news articles, computed on this machine."""

from prism_local.analyzer import Analyzer
from prism_local.errors import InputError, PrismError
from prism_local.report import Report, Sentence, Source, TopicStance

__all__ = ["Analyzer", "InputError", "PrismError", "Report", "Sentence", "Source", "TopicStance"]
