"""Measures speed and memory, on Linux. `docs/speed.md` gives the method."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime reports to Microsoft unless this is set before it loads.
