#!/bin/sh
# Installs a Python function's dependencies. Runs in $SRC_PKG, and leaves the result at $DEPLOY_PKG.
set -eu

mkdir -p "$DEPLOY_PKG"
if [ -f requirements.txt ]; then
  python3 -m pip install --requirement requirements.txt --target "$DEPLOY_PKG" \
    --no-compile --no-cache-dir --no-input --disable-pip-version-check
  # Bytecode that is checked by hash survives being archived. Some packages ship files that do not compile.
  python3 -m compileall -qq --invalidation-mode checked-hash "$DEPLOY_PKG" || true
fi
# Last, so that the function's own files win.
cp -a "$SRC_PKG/." "$DEPLOY_PKG"
