#!/bin/sh
# Installs a Node.js function's dependencies. Runs in $SRC_PKG, and leaves the result at $DEPLOY_PKG.
set -eu

if [ -f package-lock.json ]; then
  npm ci --omit=dev --no-audit --no-fund --no-update-notifier
elif [ -f package.json ]; then
  npm install --omit=dev --no-audit --no-fund --no-update-notifier
fi
cp -a "$SRC_PKG" "$DEPLOY_PKG"
