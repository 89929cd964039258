"""What only the preview needs: a local HTTP server, and a way to notice that the project has changed."""
