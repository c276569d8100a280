"""Fetches the pretrained model and runs it in a child process, which the editors of one server share."""
