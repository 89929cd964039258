"""A capture's inputs: which files they are, their state before the run, and what has changed in them since."""
