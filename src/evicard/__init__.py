"""Evidence cards from pinned receipts."""
