"""Running a command and recording it as a receipt."""
