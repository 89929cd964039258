"""What a card claims, and the public statement of those claims."""
