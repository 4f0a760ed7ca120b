"""Scripts that make the arrays in iconoid/vision/learned. CONTRIBUTING.md gives their order."""
