#!/bin/sh
# Installs a Node.js project's dependencies and runs its build script. Runs in $SRC_PKG, and leaves the result at
# $DEPLOY_PKG.
set -eu

if [ -f package.json ]; then
  node "$(dirname "$0")/build.mjs"
fi
mv "$SRC_PKG" "$DEPLOY_PKG"
