"""What only an export needs: its folder, PNG files, and posts whose links work in their new place."""
