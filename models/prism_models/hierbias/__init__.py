"""HierBias's inference: which sentences are biased."""
