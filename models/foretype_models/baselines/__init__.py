"""The models of White et al. (2015) and Dam et al. (2016), and the pointer network."""
