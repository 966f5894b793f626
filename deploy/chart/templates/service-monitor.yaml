{{- $monitor := .Values.metrics.serviceMonitor }}
{{- if $monitor.enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: tenantry
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- merge (include "tenantry.labels" . | fromYaml) $monitor.labels | toYaml | nindent 4 }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "tenantry.selector" . | nindent 6 }}
      app.kubernetes.io/component: metrics
  endpoints:
    - port: metrics
      path: /metrics
      interval: {{ $monitor.interval }}
      # Keeps a tenant's `namespace` label from being replaced by the gateway's own.
      honorLabels: true
{{- end }}
