#!/usr/bin/env bash
# Prints what this machine lacks to run the test cluster, one thing a line; nothing if it can.
set -euo pipefail
# shellcheck source=tools.sh
source "$(dirname "${BASH_SOURCE[0]}")/tools.sh"

programs=(
  etcd kube-apiserver kube-controller-manager kube-scheduler kube-proxy kubelet kubectl
  containerd containerd-shim-runc-v2 ctr crun busybox
  ip iptables openssl tar unshare setpriv mount findmnt pkill
)
network_plugins=(bridge host-local loopback)

found() { command -v "$1" >/dev/null; }

if [[ $(uname -s) != Linux ]]; then
  echo 'Linux'
  exit
fi

if ((EUID != 0)); then
  echo 'root rights'
elif found unshare && ! unshare --net --mount --uts --ipc --pid --fork --mount-proc true 2>/dev/null; then
  echo 'permission to make network, mount and PID namespaces'
fi

for program in "${programs[@]}"; do
  found "$program" || echo "the program $program"
done

for plugin in "${network_plugins[@]}"; do
  [[ -x $CNI_BIN/$plugin ]] || echo "the CNI plugin $CNI_BIN/$plugin (CNI_BIN names another folder)"
done

# busybox is the only file in the sandbox image, so it cannot rely on shared libraries.
if found busybox && ldd "$(command -v busybox)" &>/dev/null; then
  echo 'a statically linked busybox'
fi
