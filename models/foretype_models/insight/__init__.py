"""What the network says of finished code: what it resembles, where it surprises, how it might go on."""
