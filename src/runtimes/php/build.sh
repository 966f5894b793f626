#!/bin/sh
# Installs a PHP function's dependencies. Runs in $SRC_PKG, and leaves the result at $DEPLOY_PKG.
set -eu

if [ -f "$SRC_PKG/composer.json" ]; then
  # Composer turns plugins off for root, which a build in a container often is.
  export COMPOSER_ALLOW_SUPERUSER=1
  if [ -n "${TENANTRY_PHP_PLATFORM:-}" ]; then
    # A copy, since the image's own may be read-only, and may name a mirror.
    home=$(mktemp -d)
    cp -RL "${COMPOSER_HOME:-$HOME/.composer}"/*.json "$home" 2>/dev/null || true
    export COMPOSER_HOME="$home"
    php "$(dirname "$0")/platform.php" configure "$TENANTRY_PHP_PLATFORM"
  fi
  composer install --no-dev --no-interaction --no-progress
fi
cp -a "$SRC_PKG" "$DEPLOY_PKG"
