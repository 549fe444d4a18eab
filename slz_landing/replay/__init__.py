"""Recordings run through the stack, commanding nothing."""
