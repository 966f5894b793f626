{{- $api := merge (dict "name" "tenantry" "target" "api") .Values.services.api }}
{{- $router := merge (dict "name" "tenantry-router" "target" "router" "port" 80) .Values.services.router }}
{{- /* Metrics take no token, so they have a Service of their own, which no value can expose. */}}
{{- $metrics := dict "name" "tenantry-metrics" "target" "metrics" "port" .Values.metrics.port "type" "ClusterIP" "clusterIP" "None" }}
{{- range list $api $router $metrics }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "tenantry.labels" $ | nindent 4 }}
    app.kubernetes.io/component: {{ .target }}
  {{- with .annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .type }}
  {{- with .clusterIP }}
  clusterIP: {{ quote . }}
  {{- end }}
  {{- with .ipFamilyPolicy }}
  ipFamilyPolicy: {{ . }}
  {{- end }}
  selector: {{- include "tenantry.selector" $ | nindent 4 }}
  ports:
    - { name: {{ .target }}, port: {{ .port }}, targetPort: {{ .target }} }
{{- end }}
