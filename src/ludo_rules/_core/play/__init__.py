"""What callers ask for: playing, finding and telling moves, and why not."""
