"""The language server and the `foretype` command."""
