"""Readers of test, coverage, lint and benchmark reports: what a tool's report says, in one shape whatever the tool.

`functions` joins them to the expression language. This module imports nothing, so that a card that reads no report
does not pay for the readers.
"""
