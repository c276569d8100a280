"""Everything that predicts Java from plain text. It knows nothing of editors or of where a project lives."""
