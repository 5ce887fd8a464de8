#!/usr/bin/env bash
# Installs conda-forge's Mesa 26, the oracle and benchmark peer, and prints the file that selects it:
#   export __EGL_VENDOR_LIBRARY_FILENAMES=$(bash scripts/install-mesa.sh)
set -euo pipefail
prefix=${1:-${XDG_CACHE_HOME:-$HOME/.cache}/anygl/mesa-26}
if [ ! -f "$prefix/egl.json" ]; then
  command -v micromamba >/dev/null || { echo 'Installing Mesa 26 needs micromamba on the PATH.' >&2; exit 1; }
  micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge 'mesalib=26' >&2
  printf '{"file_format_version":"1.0.0","ICD":{"library_path":"%s"}}\n' "$prefix/lib/libEGL_mesa.so.0" >"$prefix/egl.json"
fi
echo "$prefix/egl.json"
