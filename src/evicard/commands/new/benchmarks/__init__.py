"""Drafts for benchmark reports: `entries` for one, `comparison` for before and after, and `runs` for several."""
