"""Any number of entrants, each in a process of its own."""
