"""Listing and playing moves quickly. The rules are asked, and skipped only where they are idle."""
