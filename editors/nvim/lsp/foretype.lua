return require("foretype.server").lsp_config()
