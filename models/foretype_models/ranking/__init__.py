"""Sets the experts' features side by side, and mixes them into one probability for each candidate."""
