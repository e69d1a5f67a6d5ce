"""What the user has made, as one frozen value, with the edits that make new ones."""
