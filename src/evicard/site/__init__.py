"""The HTML page, the preview server, the export folder and PNG files."""
