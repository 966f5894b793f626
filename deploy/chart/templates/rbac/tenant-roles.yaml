{{- /* The chart binds none of these. The gateway does, in each tenant. */}}
{{- range .Files.Get "generated/roles.yaml" | fromYaml }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ .name }}
  labels: {{- include "tenantry.labels" $ | nindent 4 }}
rules: {{- toYaml .rules | nindent 2 }}
{{- end }}
