"""The Python API, one module a command. The command line calls these same functions."""
