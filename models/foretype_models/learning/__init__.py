"""The dynamic copy of the network. Only `learner` needs torch."""
