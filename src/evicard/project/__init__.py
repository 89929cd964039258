"""Runs the stages: definitions, pins, receipts, values, evidence, typeset SVG, lint, outlines, files."""
