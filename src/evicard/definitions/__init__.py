"""Settings and card definitions, held to their schemas."""
