"""Training, calibration and evaluation of PRISM."""
