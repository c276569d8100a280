#!/usr/bin/env bash
# Lints and type-checks both plugins and the service's page, and builds editors/vscode/foretype.vsix.
# The programs come from install-tools.sh.
set -euo pipefail
cd "$(dirname "$0")"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

stylua --check nvim
VIMRUNTIME=$(nvim --clean --headless -c 'lua io.write(vim.env.VIMRUNTIME)' -c quit) \
  lua-language-server --check="$PWD/nvim" --checklevel=Warning --logpath="$scratch/log" --metapath="$scratch/meta"

vscode/package.sh
npm --prefix vscode run --silent check

# The page has no packages of its own, and borrows the extension's tools.
cd ..
PATH="$PWD/editors/vscode/node_modules/.bin:$PATH"
page=server/foretype_server/web/page
prettier --print-width 120 --check "$page"
tsc --project "$page/jsconfig.json"
eslint --config editors/vscode/eslint.config.mjs --max-warnings 0 "$page"
