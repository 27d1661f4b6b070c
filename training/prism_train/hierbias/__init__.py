"""Training, calibration and evaluation of HierBias."""
