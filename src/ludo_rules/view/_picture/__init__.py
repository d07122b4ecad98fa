"""The SVG picture, a layer to a file."""
