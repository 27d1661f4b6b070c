"""Inference for HierBias and PRISM on CTranslate2 and NumPy, with the shipped weights and topic pack."""
