# shellcheck shell=bash
# etcd, the API server, the controllers and the scheduler. Sourced.

# The fault proxy serves this certificate too, which is why it covers loopback.
CERTIFICATE=$CLUSTER_DIR/api-server.crt
CERTIFICATE_KEY=$CLUSTER_DIR/api-server.key
ACCOUNT_KEY=$CLUSTER_DIR/service-accounts.key

# Every kind costs a watch, and several requests whenever a namespace is deleted.
UNUSED_APIS=(
  autoscaling/v1 batch/v1 certificates.k8s.io/v1 events.k8s.io/v1 flowcontrol.apiserver.k8s.io/v1
  resource.k8s.io/v1 apps/v1/controllerrevisions
)
UNUSED_FEATURES=DynamicResourceAllocation=false
CONTROLLERS=(
  deployment endpointslice garbagecollector horizontalpodautoscaling namespace nodelifecycle
  persistentvolume-binder podgc pv-protection pvc-protection replicaset resourcequota
  root-ca-cert-publisher serviceaccount
)

write_credentials() {
  # The cheapest kind to check, as each server that a test starts opens a connection for each of its watches.
  openssl genpkey -algorithm ed25519 -out "$CERTIFICATE_KEY"
  openssl req -x509 -key "$CERTIFICATE_KEY" -out "$CERTIFICATE" -days 30 -subj /CN=test-cluster \
    -addext "subjectAltName=IP:$NODE_IP,IP:$API_SERVICE_IP,IP:127.0.0.1,DNS:kubernetes.default.svc"
  openssl ecparam -genkey -name prime256v1 -noout -out "$ACCOUNT_KEY"

  local admin_token
  admin_token=$(openssl rand -hex 24)
  echo "$admin_token,admin,admin,system:masters" >"$CLUSTER_DIR/users.csv"
  cat >"$KUBECONFIG" <<YAML
apiVersion: v1
kind: Config
current-context: test
contexts:
  - name: test
    context: {cluster: test, user: admin}
clusters:
  - name: test
    cluster: {server: "https://$NODE_IP:6443", certificate-authority: $CERTIFICATE}
users:
  - name: admin
    user: {token: "$admin_token"}
YAML
}

start_api_server() {
  local etcd_url=http://127.0.0.1:2379
  write_credentials
  # The API server cannot ask etcd 3.4.16 for a progress report, so a watch that names no
  # resourceVersion may fail with "Too large resource version". No client here sends one, and
  # reports every second or two would double what an idle cluster costs.
  launch etcd etcd --data-dir="$CLUSTER_DIR/etcd" \
    --listen-client-urls=$etcd_url --advertise-client-urls=$etcd_url
  launch kube-apiserver restart_when_killed "$CLUSTER_DIR/api-server.pid" kube-apiserver \
    --etcd-servers=$etcd_url \
    --advertise-address="$NODE_IP" \
    --service-cluster-ip-range="$SERVICE_RANGE" \
    --tls-cert-file="$CERTIFICATE" \
    --tls-private-key-file="$CERTIFICATE_KEY" \
    --token-auth-file="$CLUSTER_DIR/users.csv" \
    --authorization-mode=RBAC \
    --enable-priority-and-fairness=false \
    --feature-gates=$UNUSED_FEATURES \
    --runtime-config="$(printf '%s=false,' "${UNUSED_APIS[@]}")" \
    --service-account-issuer=https://kubernetes.default.svc \
    --service-account-key-file="$ACCOUNT_KEY" \
    --service-account-signing-key-file="$ACCOUNT_KEY" \
    --kubelet-preferred-address-types=InternalIP
}

start_controllers() {
  # Without an election to lose, both outlive a restart of the API server. The rates are raised for
  # tests that make and delete hundreds of namespaces.
  local shared=(
    --kubeconfig="$KUBECONFIG" --leader-elect=false --secure-port=0 --feature-gates="$UNUSED_FEATURES"
    --kube-api-qps=1000 --kube-api-burst=2000
  )
  launch kube-controller-manager kube-controller-manager "${shared[@]}" \
    --controllers="$(IFS=, && echo "${CONTROLLERS[*]}")" \
    --concurrent-namespace-syncs=50 \
    --flex-volume-plugin-dir="$CLUSTER_DIR/volume-plugins" \
    --root-ca-file="$CERTIFICATE" \
    --service-account-private-key-file="$ACCOUNT_KEY"
  launch kube-scheduler kube-scheduler "${shared[@]}"
}
