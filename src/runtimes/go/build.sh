#!/bin/sh
# Compiles the Go function at $SRC_PKG, together with the host, into one static executable at $DEPLOY_PKG.
# If the source has other files than Go's, $DEPLOY_PKG is a folder of those, with the executable among them.
set -eu

runtime=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CGO_ENABLED=0 GOWORK=off

# The build adds files to the package, so it works on a copy.
package=$work/src/function
mkdir -p "$package"
if [ -d "$SRC_PKG" ]; then
  cp -R "$SRC_PKG/." "$package"
else
  cp "$SRC_PKG" "$package/main.go"
fi
chmod -R u+w "$package"

cp -R "$package" "$work/files"
rm -rf "$work/files/vendor"
find "$work/files" ! -type d \( -name '*.go' -o -name go.mod -o -name go.sum \) -exec rm {} +

echo "Compiling with $(go env GOVERSION). The first build also compiles the standard library."
cd "$runtime"
sh overlay.sh "$work"
# With the overlay too, so that the standard library is compiled only once.
GOFLAGS='' go build -overlay "$work/overlay.json" -trimpath -buildvcs=false -o "$work/register" ./register

cd "$package"
if [ -d vendor ] && [ ! -f go.mod ]; then
  # Only GOPATH mode reads a vendor folder from before modules.
  export GO111MODULE=off GOPATH="$work"
  module=function
else
  if [ -d vendor ]; then mode=vendor; else mode=mod; fi
  export GOFLAGS="${GOFLAGS:-} -mod=$mode -modcacherw"
  [ -f go.mod ] || go mod init function 2>/dev/null
  module=$(go list -m)
fi

cp -R "$runtime/host" tenantryhost
chmod -R u+w tenantryhost
"$work/register" "$module/tenantryhost"
go build -overlay "$work/overlay.json" -trimpath -buildvcs=false -ldflags='-s -w' -o "$work/executable" .
if [ -n "$(find "$work/files" ! -type d)" ]; then
  mv "$work/executable" "$work/files/.tenantry-function"
  mv "$work/files" "$DEPLOY_PKG"
else
  mv "$work/executable" "$DEPLOY_PKG"
fi
