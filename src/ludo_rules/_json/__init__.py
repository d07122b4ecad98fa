"""Strict JSON within limits: the tools with which each part reads and writes its documents."""
