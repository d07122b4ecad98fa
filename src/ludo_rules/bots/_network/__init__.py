"""The value network behind the learned bot."""
