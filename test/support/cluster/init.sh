# shellcheck shell=bash
# The first process in the cluster's namespaces: brings the cluster up, then runs the command.
# When it exits, the kernel ends every other process there and frees the mounts and the network.
set -euo pipefail

if (($$ != 1)); then
  echo 'This would change the mounts and network of the machine itself. Use run.sh.' >&2
  exit 1
fi
trap 'exit 143' TERM

here=$(dirname "${BASH_SOURCE[0]}")
repository=$(cd "$here/../../.." && pwd)

export CLUSTER_DIR=/run/tenantry-cluster
export KUBECONFIG=$CLUSTER_DIR/kubeconfig
export KUBECACHEDIR=$CLUSTER_DIR/kubectl-cache
export NODE_IP=10.244.0.1
POD_RANGE=10.244.0.0/22
SERVICE_RANGE=10.96.0.0/16
API_SERVICE_IP=10.96.0.1
BRIDGE=pods0
# No proxy can be reached from here.
unset {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY

# shellcheck source=components.sh
source "$here/components.sh"
# shellcheck source=isolation.sh
source "$here/isolation.sh"
# shellcheck source=control-plane.sh
source "$here/control-plane.sh"
# shellcheck source=node.sh
source "$here/node.sh"

trap report_failed_start EXIT
isolate_files "$repository" "$PWD" "$HOME" "${XDG_CACHE_HOME:-$HOME}"
export TMPDIR=$CLUSTER_DIR/tmp
mkdir -p "$CLUSTER_DIR/logs"
mkdir -m 1777 "$TMPDIR"
isolate_kernel_settings
create_network

start_api_server
start_container_runtime "$here/load-image.sh"
await 'the API server' kubectl get --raw /readyz
kubectl apply -f "$repository/deploy/crds" >/dev/null
start_controllers
start_node
await 'the CRDs' kubectl wait --for condition=Established --timeout 0 crd --all
await 'the default service account' kubectl get serviceaccount default
await 'the node' node_takes_pods
await 'Service routing' services_are_routed
trap - EXIT

# In the background, since bash runs no trap while a foreground command lasts. That would leave the
# command deaf to SIGINT, which env undoes.
env --default-signal=INT,QUIT "$@" <&0 &
wait $!
