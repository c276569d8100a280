"""The service: LSP over WebSocket for several editors, its page, and the bridge to it from stdio."""
