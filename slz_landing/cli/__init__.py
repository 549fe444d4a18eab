"""The slz command."""
