"""An editor's session, with its documents and projects. It knows nothing of the protocol."""
