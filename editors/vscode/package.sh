#!/usr/bin/env bash
# Builds foretype.vsix, with a wheel of the server inside. Needs Node.js 22, and Python with pip.
set -euo pipefail
cd "$(dirname "$0")"

[[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --ignore-scripts --no-audit --no-fund

rm -rf bundled dist
python3 -m pip wheel --quiet --no-deps --wheel-dir bundled ../..
cp ../../constraints.txt bundled/
mkdir bundled/scripts && cp ../../scripts/install bundled/scripts/
cp ../../LICENSE .

npx esbuild src/extension.ts --bundle --external:vscode --platform=node --target=node20 --minify \
  --log-level=warning --outfile=dist/extension.js
npm ls --omit=dev --all --parseable | tail -n +2 | while read -r package; do
  printf '\n== %s ==\n' "${package##*node_modules/}"
  find "$package" -maxdepth 1 -iname 'licen[sc]e*' -exec cat {} +
done >dist/third-party-licences.txt

npx vsce package --no-dependencies --allow-missing-repository --out foretype.vsix
