#!/bin/sh
# Installs a Python function's dependencies. Runs in $SRC_PKG, and leaves the result at $DEPLOY_PKG.
# An app also gets what it lacks of its server: uvicorn, a2wsgi and wsproto.
set -eu

mkdir -p "$DEPLOY_PKG"
# First, so that the function's own files win, and so that nothing that pip leaves among them is kept.
cp -a "$SRC_PKG/." "$DEPLOY_PKG"
exec python3 -B -u "$(dirname "$0")/build.py"
