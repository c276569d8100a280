#!/usr/bin/env bash
# Installs what editors/check.sh and the tests need. Afterwards, put DIR/bin on PATH.
set -euo pipefail

prefix=$(realpath -m "${1:?usage: editors/install-tools.sh DIR}")
# code-server brings the Node.js that packaging the extension needs.
packages=('llama.cpp=9222=cpu*' nvim=0.12.2 code-server=4.114.0 lua-language-server=3.17.1 stylua=2.5.2)

if [[ "$(cat "$prefix/.installed" 2>/dev/null)" != "${packages[*]}" ]]; then
  if ! command -v micromamba >/dev/null; then
    echo "micromamba is needed to install: ${packages[*]}" >&2
    exit 1
  fi
  action=create
  [[ -d "$prefix/conda-meta" ]] && action=install
  micromamba "$action" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${packages[@]}"
  echo "${packages[*]}" >"$prefix/.installed"
fi

if ! command -v chromium >/dev/null; then
  as_root=()
  [[ $EUID -eq 0 ]] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core
fi
