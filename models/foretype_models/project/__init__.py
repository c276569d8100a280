"""What is known of a project: a record of each file, n-gram counts, and the snapshot that holds them."""
