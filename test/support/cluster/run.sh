#!/usr/bin/env bash
# Usage: run.sh COMMAND [ARGUMENT...]
#
# Runs COMMAND beside a new one-node Kubernetes cluster that has real pods and our CRDs, and exits
# with its status. COMMAND is given:
#
#   KUBECONFIG   an admin's credentials
#   NODE_IP      the address at which pods reach servers that COMMAND starts
#   CLUSTER_DIR  the cluster's files, with a log for each component under logs/
#   TMPDIR       a folder that goes when the cluster does
#
# Pod and Service addresses are reachable directly. There is no DNS, registry or way out, and CPU
# and memory limits are not enforced. All state is in private namespaces and in memory, so there is
# nothing to tidy up, however the run ends.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=tools.sh
source "$here/tools.sh"

if (($# == 0)); then
  echo "Usage: $0 COMMAND [ARGUMENT...]" >&2
  exit 2
fi

lacking=$("$here/lacking.sh")
if [[ -n $lacking ]]; then
  printf 'The test cluster cannot start, for lack of:\n%s\n' "$lacking" >&2
  exit 1
fi

# unshare does not pass signals on, so tell its child. A namespace's first process drops signals
# until it has a handler for them, hence the repetition.
stop_and_exit() {
  while pkill -TERM -P "$unshare_pid"; do sleep 0.1; done
  kill -KILL "$unshare_pid" 2>/dev/null || true
  wait "$unshare_pid" 2>/dev/null || true
  exit "$1"
}

# --pdeathsig and --kill-child take the cluster down even if this script gets SIGKILL.
setpriv --pdeathsig KILL \
  unshare --net --mount --uts --ipc --pid --fork --mount-proc --kill-child \
  "$BASH" "$here/init.sh" "$@" <&0 &
unshare_pid=$!
trap 'stop_and_exit 129' HUP
trap 'stop_and_exit 130' INT
trap 'stop_and_exit 143' TERM
wait "$unshare_pid"
