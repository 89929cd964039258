"""Posts, exports, the preview page and all-or-nothing writing."""
