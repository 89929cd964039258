"""The scene, which lists what a file paints, and the code that turns shapes, paints and clips into it."""
