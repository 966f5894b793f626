#!/bin/sh
# Installs a Ruby function's gems. Runs in $SRC_PKG, and leaves the result at $DEPLOY_PKG.
set -eu

if [ -f Gemfile ]; then
  # Not frozen: a Gemfile.lock keeps its versions, but may come from another platform or Bundler.
  BUNDLE_PATH=vendor/bundle BUNDLE_WITHOUT=development:test BUNDLE_APP_CONFIG="$HOME/.bundle" bundle install
  rm -rf vendor/bundle/ruby/*/cache
fi
cp -a "$SRC_PKG" "$DEPLOY_PKG"
