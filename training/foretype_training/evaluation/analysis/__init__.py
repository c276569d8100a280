"""Measures `foretype similar` and `foretype surprise` on seeded copies and mistakes."""
