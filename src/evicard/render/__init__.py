"""Card layout: the frame, the built-in block templates and the themes."""
