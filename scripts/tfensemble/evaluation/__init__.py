"""Metrics, the verdict and the result tables."""
