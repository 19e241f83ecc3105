"""From a checked table to compared, tuned and frozen models."""
