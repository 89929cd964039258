"""What every stage shares: findings, limits, exact numbers, printable text and safe reading."""

VERSION = "0.2.0"
