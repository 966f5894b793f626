{{- /* Tenants' network policies let fetchers reach the API server at the addresses that this one object lists. */ -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: tenantry-api-server-addresses
  namespace: default
  labels: {{- include "tenantry.labels" . | nindent 4 }}
rules:
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    resourceNames: [kubernetes]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: tenantry-api-server-addresses
  namespace: default
  labels: {{- include "tenantry.labels" . | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: tenantry-api-server-addresses }
subjects:
  - { kind: ServiceAccount, name: tenantry, namespace: {{ .Release.Namespace | quote }} }
