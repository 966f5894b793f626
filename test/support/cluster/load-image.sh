#!/usr/bin/env bash
# Usage: load-image.sh ROOTFS NAME CONFIG [NAME CONFIG]...
#
# Gives the running test cluster images whose only layer is the folder ROOTFS. CONFIG is the
# "config" object of an OCI image, as JSON: Entrypoint, Cmd, Env, User and so on.
set -euo pipefail
rootfs=$1
shift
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
read -r digest _ < <(openssl dgst -sha256 -r "$parts/files.tar")
entries=()
while (($# > 0)); do
  image=image-${#entries[@]}.json
  cat >"$parts/$image" <<JSON
{
  "os": "linux",
  "architecture": "$architecture",
  "config": $2,
  "rootfs": { "type": "layers", "diff_ids": ["sha256:$digest"] }
}
JSON
  entries+=("{ \"RepoTags\": [\"$1\"], \"Config\": \"$image\", \"Layers\": [\"files.tar\"] }")
  shift 2
done
(IFS=, && echo "[${entries[*]}]") >"$parts/manifest.json"

(cd "$parts" && tar --create -- *) |
  ctr --address "$socket" --namespace k8s.io images import - >/dev/null
