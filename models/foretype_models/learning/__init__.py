"""The dynamic copy of the network. `adaptation` and `ledger` need no torch."""
