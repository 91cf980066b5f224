"""Measurements of quality, speed and memory. Run one with `./run exec python -m benchmarks.NAME`."""
