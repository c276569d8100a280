"""The languages, and what each does in its own way. The pipeline knows only `text/language.py`."""
