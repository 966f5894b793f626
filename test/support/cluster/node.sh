# shellcheck shell=bash
# containerd, the kubelet and kube-proxy. Sourced.

SANDBOX_IMAGE=tenantry.test/sandbox:1
export CONTAINERD_ADDRESS=$CLUSTER_DIR/containerd.sock

write_pod_network() {
  mkdir "$CLUSTER_DIR/cni"
  cat >"$CLUSTER_DIR/cni/pods.conflist" <<JSON
{
  "cniVersion": "1.0.0",
  "name": "pods",
  "plugins": [
    {
      "type": "bridge",
      "bridge": "$BRIDGE",
      "isDefaultGateway": true,
      "hairpinMode": true,
      "ipam": { "type": "host-local", "ranges": [[{ "subnet": "$POD_RANGE", "gateway": "$NODE_IP" }]] }
    }
  ]
}
JSON
}

# start_container_runtime IMAGE_LOADER
start_container_runtime() {
  local load_image=$1 crun=$CLUSTER_DIR/crun-without-cgroups
  # Unless its file is read-only, crun makes such a copy of itself and starts again, at every call.
  local program
  program=$(realpath "$(command -v crun)")
  mount -o bind,ro "$program" "$program"
  # containerd has no setting that passes a flag to the runtime.
  cat >"$crun" <<'SH'
#!/bin/sh
exec crun --cgroup-manager=disabled "$@"
SH
  chmod +x "$crun"
  write_pod_network
  cat >"$CLUSTER_DIR/containerd.toml" <<TOML
version = 2
# This plugin would make a folder in /opt.
disabled_plugins = ["io.containerd.internal.v1.opt"]
grpc.address = "$CONTAINERD_ADDRESS"

[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "$SANDBOX_IMAGE"
disable_apparmor = true
disable_cgroup = true
restrict_oom_score_adj = true
cni = { bin_dir = "$CNI_BIN", conf_dir = "$CLUSTER_DIR/cni" }

[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
runtime_type = "io.containerd.runc.v2"
options.BinaryName = "$crun"
TOML
  launch containerd containerd --config "$CLUSTER_DIR/containerd.toml"
  await containerd ctr --connect-timeout 1s version

  install -D "$(command -v busybox)" "$CLUSTER_DIR/sandbox/busybox"
  "$load_image" "$CLUSTER_DIR/sandbox" "$SANDBOX_IMAGE" '{"Entrypoint": ["/busybox", "sleep", "365d"]}'
}

start_node() {
  cat >"$CLUSTER_DIR/kubelet.yaml" <<YAML
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix://$CONTAINERD_ADDRESS
volumePluginDir: $CLUSTER_DIR/volume-plugins
resolvConf: ""
maxPods: 200
kubeAPIQPS: 200
kubeAPIBurst: 400
# Events about containers would be a quarter of all writes, and nothing depends on them.
eventRecordQPS: 1
eventBurst: 10

# Make no cgroups, and put up with whatever the machine is like.
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
featureGates:
  KubeletInUserNamespace: true
  DynamicResourceAllocation: false
  # Without cgroups it takes some pods for ones that need resizing, and crashes on them.
  InPlacePodVerticalScaling: false

# An image that is collected cannot be pulled again, and an eviction would look like our bug.
imageGCHighThresholdPercent: 100
localStorageCapacityIsolation: false
evictionHard:
  memory.available: 0%

# The API server has no client certificate to show when it fetches logs.
authentication:
  anonymous:
    enabled: true
  webhook:
    enabled: false
authorization:
  mode: AlwaysAllow
YAML
  launch kubelet kubelet --kubeconfig="$KUBECONFIG" --config="$CLUSTER_DIR/kubelet.yaml" --node-ip="$NODE_IP"
  # The zeros leave the machine's connection tracking as it is. Masquerading brings a reply from one
  # pod to another back through the node, also on kernels whose bridges bypass iptables.
  launch kube-proxy kube-proxy --kubeconfig="$KUBECONFIG" --bind-address="$NODE_IP" \
    --proxy-mode=iptables --iptables-min-sync-period=0 --masquerade-all \
    --conntrack-max-per-core=0 --conntrack-tcp-timeout-established=0 --conntrack-tcp-timeout-close-wait=0
}

# A new node is tainted until a controller has seen that it is ready.
node_takes_pods() {
  local state
  state=$(kubectl get node node -o 'jsonpath={.status.conditions[?(@.type=="Ready")].status}{.spec.taints}')
  echo "$state"
  [[ $state == True ]]
}

services_are_routed() {
  kubectl --server "https://$API_SERVICE_IP" --request-timeout 1s get --raw /readyz
}
