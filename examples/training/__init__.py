"""The parts of ``train_bot.py``."""
