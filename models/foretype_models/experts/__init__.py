"""The experts. Each proposes candidates for the next token, and describes all candidates by features."""
