"""What runs in the model's own process. The server imports none of it, since its libraries are heavy."""
