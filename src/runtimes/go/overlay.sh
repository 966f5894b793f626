#!/bin/sh
# Writes overlay.json into the folder $1: a build overlay that lets the host tag what goes to stdout and stderr.
#
# fmt prints to an *os.File, which offers no hook, and a pipe in its place would lose a crash's last words. So one
# call in os.File.Write is changed, for this build alone. Where that cannot be done, lines are left untagged.
set -eu

runtime=$(cd "$(dirname "$0")" && pwd)
os=$(go env GOROOT)/src/os

can_change() {
  # Go refuses to overlay a toolchain that it has downloaded.
  case $os in "$(go env GOMODCACHE)"/*) return 1 ;; esac
  grep -q 'n, e := f\.write(b)' "$os/file.go"
}

if can_change; then
  sed 's/n, e := f\.write(b)/n, e := f.interceptedWrite(b)/' "$os/file.go" >"$1/file.go"
  printf '{"Replace": {"%s": "%s", "%s": "%s"}}' \
    "$os/file.go" "$1/file.go" "$os/tenantry_intercept.go" "$runtime/_os/intercept.go" >"$1/overlay.json"
else
  echo "With this version of Go, the function's log lines will have no request ids."
  echo '{}' >"$1/overlay.json"
fi
