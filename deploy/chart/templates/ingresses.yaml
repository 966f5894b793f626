{{- $ingresses := dict "tenantry" .Values.ingress.api "tenantry-router" .Values.ingress.router }}
{{- with (.Values.ingress.tenants).domain }}
{{- $_ := set $ingresses "tenantry-tenants" (merge (dict "host" (printf "*.%s" .)) $.Values.ingress.tenants) }}
{{- end }}
{{- range $name, $ingress := $ingresses }}
{{- $isApi := eq $name "tenantry" }}
{{- $service := ternary "tenantry" "tenantry-router" $isApi }}
{{- if $ingress.host }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ $name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "tenantry.labels" $ | nindent 4 }}
  {{- $annotations := include "tenantry.ingressAnnotations" $service | fromYaml }}
  annotations: {{- mergeOverwrite $annotations ($ingress.annotations | default dict) | toYaml | nindent 4 }}
spec:
  {{- with $.Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $ingress.tlsSecret }}
  tls:
    - hosts: [{{ quote $ingress.host }}]
      secretName: {{ quote . }}
  {{- end }}
  rules:
    - host: {{ quote $ingress.host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ $service }}
                port: { name: {{ ternary "api" "router" $isApi }} }
{{- end }}
{{- end }}
