"""Runs the stages in order: inputs, evaluation, drawing, lint, outlines and output files."""
