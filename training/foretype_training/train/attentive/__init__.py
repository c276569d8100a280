"""Training the attentive network on groups of related files."""
