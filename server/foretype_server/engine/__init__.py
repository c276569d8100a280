"""Documents, projects and their completions. It knows nothing of the protocol that carries them."""
