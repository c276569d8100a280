"""A module for each subcommand. Its `register` is cheap: slow imports wait until it runs."""
