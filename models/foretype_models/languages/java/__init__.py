"""All that knows Java: its syntax, types, imports and libraries."""
