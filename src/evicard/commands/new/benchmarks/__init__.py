"""Drafts for benchmark reports: `entries` for one report, and `comparison` for one before a change and one after."""
