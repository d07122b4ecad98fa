"""All text for players."""
