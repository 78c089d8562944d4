"""The measurements in docs/benchmarks.md. Run one from the repository's root: `python -m benchmarks.traces`."""
