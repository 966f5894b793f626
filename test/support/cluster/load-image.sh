#!/usr/bin/env bash
# Usage: load-image.sh NAME ROOTFS CONFIG
#
# Gives the running test cluster an image whose only layer is the folder ROOTFS. CONFIG is the
# "config" object of an OCI image, as JSON: Entrypoint, Cmd, Env, User and so on.
set -euo pipefail
name=$1 rootfs=$2 config=$3
# Without this, ctr would turn to the machine's own containerd.
socket=${CLUSTER_DIR:?run this inside run.sh}/containerd.sock

case $(uname -m) in
  x86_64) architecture=amd64 ;;
  aarch64) architecture=arm64 ;;
  *) architecture=$(uname -m) ;;
esac

parts=$(mktemp -d)
trap 'rm -rf "$parts"' EXIT

tar --create --numeric-owner --file "$parts/files.tar" --directory "$rootfs" .
read -r digest _ < <(sha256sum "$parts/files.tar")
cat >"$parts/image.json" <<JSON
{
  "os": "linux",
  "architecture": "$architecture",
  "config": $config,
  "rootfs": { "type": "layers", "diff_ids": ["sha256:$digest"] }
}
JSON
cat >"$parts/manifest.json" <<JSON
[{ "RepoTags": ["$name"], "Config": "image.json", "Layers": ["files.tar"] }]
JSON

tar --create --directory "$parts" manifest.json image.json files.tar |
  ctr --address "$socket" --namespace k8s.io images import - >/dev/null
