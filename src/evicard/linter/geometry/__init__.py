"""Plane geometry: matrices, boxes, paths, and the regions that fills and strokes cover."""
