"""The measurements behind the figures in docs/. Each takes a data folder; docs/benchmarks.md describes it."""
