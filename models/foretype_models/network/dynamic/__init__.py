"""The dynamic copy: an output layer on the frozen network, which learns one project by gradient steps."""
