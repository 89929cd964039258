"""Where the parts of the built-in blocks stand: grids, columns, entries, bars and axes."""
