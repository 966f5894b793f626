#!/bin/sh
# Installs a PHP function's dependencies. Runs in $SRC_PKG, and leaves the result at $DEPLOY_PKG.
set -eu

if [ -f "$SRC_PKG/composer.json" ]; then
  # Composer turns plugins off for root, which a build in a container often is.
  export COMPOSER_ALLOW_SUPERUSER=1
  composer install --no-dev --no-interaction --no-progress
fi
cp -a "$SRC_PKG" "$DEPLOY_PKG"
