{{- /*
What the gateway may do in every namespace. RBAC cannot say "only in tenants", so each write here is narrowed
by a policy in ../policies. docs/reference/kubernetes.md gives the reason for each rule.
*/}}
{{- $roles := .Files.Get "generated/roles.yaml" | fromYaml }}
{{- $roleNames := list $roles.fetcher.name $roles.builder.name $roles.gateway.name | toJson -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: tenantry-gateway
  labels: {{- include "tenantry.labels" . | nindent 4 }}
rules:
  - apiGroups: ['']
    resources: [namespaces]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: ['']
    resources: [events]
    verbs: [create]

  # Fission's objects.
  - apiGroups: [fission.io]
    resources: [environments, packages, functions, httptriggers, timetriggers]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [fission.io]
    resources: [packages/status, canaryconfigs/status]
    verbs: [patch]
  - apiGroups: [fission.io]
    resources: [canaryconfigs]
    verbs: [get, list, watch, patch, delete]
  - apiGroups: [fission.io]
    resources: [kuberneteswatchtriggers, messagequeuetriggers]
    verbs: [list, delete]

  # What a tenant is given. A create cannot be limited by name.
  - apiGroups: ['']
    resources: [serviceaccounts]
    verbs: [create]
  - apiGroups: ['']
    resources: [serviceaccounts]
    resourceNames: [fission-fetcher, fission-builder]
    verbs: [get, list, watch, update, delete]
  - apiGroups: ['']
    resources: [resourcequotas, limitranges]
    verbs: [list, watch, create]
  - apiGroups: ['']
    resources: [resourcequotas, limitranges]
    resourceNames: [tenantry]
    verbs: [get, update, delete]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [list, watch, create]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    resourceNames: [tenantry-functions, tenantry-builders]
    verbs: [get, update, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings]
    verbs: [list, watch, create]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings]
    resourceNames: {{ $roleNames }}
    verbs: [get, update, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: {{ $roleNames }}
    verbs: [bind]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles, clusterrolebindings]
    verbs: [list, watch]

  # Workloads. Making and changing them takes the binding in a tenant; clearing them away must not.
  - apiGroups: ['']
    resources: [pods, services]
    verbs: [list, watch, delete]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [list, watch, delete]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list, watch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: tenantry-gateway
  labels: {{- include "tenantry.labels" . | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: tenantry-gateway }
subjects:
  - { kind: ServiceAccount, name: tenantry, namespace: {{ .Release.Namespace | quote }} }
