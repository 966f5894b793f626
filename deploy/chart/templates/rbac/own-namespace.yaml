apiVersion: v1
kind: ServiceAccount
metadata:
  name: tenantry
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "tenantry.labels" . | nindent 4 }}
  {{- with (.Values.serviceAccount).annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: tenantry
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "tenantry.labels" . | nindent 4 }}
rules:
  # The signing key, tenants' and admins' tokens, the plans, the webhooks, and the tombstones of purged logins.
  - apiGroups: ['']
    resources: [secrets]
    verbs: [get, list, watch, create, update, delete]
  # Choosing a leader.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list, watch, create, update, patch]
  {{- if include "tenantry.keepsIngresses" . }}
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [get, list, watch, create, update, delete]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: tenantry
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "tenantry.labels" . | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: tenantry }
subjects:
  - { kind: ServiceAccount, name: tenantry, namespace: {{ .Release.Namespace | quote }} }
