image:
  # Build the Dockerfile, and push it to a registry that every node can pull from.
  repository: tenantry
  # The chart's appVersion unless given.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets, for the gateway's pods only. Function pods pull this image too.
  pullSecrets: []

# More than one needs a database, and S3 or a ReadWriteMany volume.
replicas: 1

adminToken:
  # A Secret with the key `token`. Without one, the chart generates a token and keeps it.
  # Tools that only render the chart, such as Argo CD, cannot keep it, and need this.
  existingSecret: ""

# A PostgreSQL database for the history: events, usage, logs and the audit log. The chart deploys none.
# Without one, the history is a SQLite file on the volume. S3 and a ReadWriteMany volume both need one.
database:
  # A Secret with a URL such as postgres://user:password@host/tenantry?sslmode=verify-full.
  existingSecret: ""
  urlKey: url
  # A Secret with the certificate of the database's CA, if that is not a public one.
  # The URL must then have sslrootcert=/etc/tenantry/database/ca.crt.
  caSecret: ""
  caKey: ca.crt

# Where archives are kept: in S3 if a bucket is named, else on a volume.
storage:
  volume:
    # Without one, the chart makes a claim, which outlives the release.
    existingClaim: ""
    # ReadWriteOnce or ReadWriteMany. Of an existing claim, say which it is.
    accessMode: ReadWriteOnce
    # For the archives, and for the history unless there is a database.
    size: 10Gi
    # The cluster's default unless given.
    storageClass: ""
  s3:
    bucket: ""
    # An endpoint, or for Amazon a region.
    endpoint: ""
    region: ""
    subDir: ""
    # A Secret with the keys `accessKeyId` and `secretAccessKey`. Without one, the pod's or the node's role is used.
    existingSecret: ""

tenants:
  # Namespaces that are tenants without a label.
  static: []
  # Existing namespaces that onboardTenant may take up, and so read the Secrets of. `*` stands for any text,
  # as in team-*. Any other needs a cluster admin's label, unless it was a tenant before.
  adoptable: []
  # Namespaces that can never be tenants, whatever their labels and their past, besides kube-* and the release's.
  protected: []
  # What tenants' pods may reach besides DNS, the gateway, their own namespace and public addresses.
  egress:
    # Addresses and ranges, each perhaps with a port, such as 10.1.0.0/16 or 10.0.0.5:5432. Or only `all`.
    allow: []
    # Namespaces whose pods they may reach, such as that of a shared database.
    namespaces: []
  # What losing the label does: dispatch-remove retires the tenant, track-only warns.
  removalStrategy: dispatch-remove
  # Lets tenants' pod specs have fields that give privilege.
  allowPrivilegedPods: false
  # Honours `createingress` on triggers. Tenants then choose an Ingress's host, path and annotations.
  createIngresses: false

# HTTP endpoints of yours that every tenant is added to and removed from. See docs/guides/extending.md.
steps: []
# - name: billing
#   url: http://billing.platform.svc/tenantry
#   # A Secret with the signing secret under the key `secret`, or the one that `secretKey` names.
#   existingSecret: billing-step
#   after: [provisioner]
#   resyncSeconds: 86400
#   deadlineSeconds: 3600

# Parts of a pod spec that every function pod, or every build pod, starts from, such as tolerations.
runtimePodSpec: {}
builderPodSpec: {}

# The addresses or ranges of your ingress controller or load balancer. Only their X-Forwarded-* headers are believed.
trustedProxies: []

serviceAccount:
  # For a cloud role, such as eks.amazonaws.com/role-arn.
  annotations: {}

# Any other variable of docs/reference/settings.md, such as TENANTRY_POOL_SIZE: 1.
settings: {}
# More entries for the container's env, such as those that come from a Secret.
extraEnv: []

# The API port as function pods reach it. The Service's DNS name unless given.
gatewayUrl: ""

services:
  api:
    type: ClusterIP
    port: 4000
    clusterIP: ""
    # PreferDualStack gives it an address of each family. The cluster's first family unless given.
    ipFamilyPolicy: ""
    annotations: {}
  # Always on port 80.
  router:
    type: ClusterIP
    clusterIP: ""
    ipFamilyPolicy: ""
    annotations: {}

# An Ingress is made for each host that is given. Keep them apart: functions serve tenants' own pages.
# Each has annotations that lift NGINX's limits of 1 MB and 60 s. Yours are laid over those.
ingress:
  className: ""
  api:
    host: ""
    tlsSecret: ""
    annotations: {}
  router:
    host: ""
    tlsSecret: ""
    annotations: {}
  # Serves each tenant at <tenant>.<domain>. It needs router.host, a wildcard DNS record and, if the router
  # has TLS, a wildcard certificate. Use a domain that serves nothing else, and is on the Public Suffix List.
  tenants:
    domain: ""
    tlsSecret: ""
    annotations: {}
  # Gives each custom domain an Ingress. So does tenants.createIngresses.
  domains:
    enabled: false
    # Each Ingress then names a Secret of its own, for the issuer of your certificates to fill.
    tls: true
    # Such as cert-manager.io/cluster-issuer: letsencrypt.
    annotations: {}

metrics:
  port: 9090
  # Needs the Prometheus operator.
  serviceMonitor:
    enabled: false
    interval: 30s
    labels: {}

resources:
  requests:
    cpu: 100m
    memory: 256Mi
  limits:
    memory: 1Gi

podAnnotations: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
