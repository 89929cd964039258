"""A project's own templates: the sandbox that runs them, and the checks on what they draw."""
