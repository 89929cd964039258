"""Editions: what a frozen post shows, kept under its digest and checked by stored hashes alone."""
