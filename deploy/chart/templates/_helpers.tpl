{{/* Names are fixed, not derived from the release: a server sees every tenant, so a cluster has one. */}}

{{- define "tenantry.selector" -}}
app.kubernetes.io/name: tenantry
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* The server repairs only roles that are managed by `tenantry`, so it leaves those with these labels alone. */}}
{{- define "tenantry.labels" -}}
{{ include "tenantry.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "tenantry.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{- define "tenantry.adminSecret" -}}
{{ .Values.adminToken.existingSecret | default "tenantry-admin" }}
{{- end }}

{{- define "tenantry.claim" -}}
{{ .Values.storage.volume.existingClaim | default "tenantry-archives" }}
{{- end }}

{{/* Where archives are kept: S3, ReadWriteMany or ReadWriteOnce. */}}
{{- define "tenantry.storage" -}}
{{ if .Values.storage.s3.bucket }}S3{{ else }}{{ .Values.storage.volume.accessMode }}{{ end }}
{{- end }}

{{/* The values of `database`, as YAML. `helm upgrade --reuse-values` from a chart without them brings no defaults. */}}
{{- define "tenantry.database" -}}
{{ mergeOverwrite (dict "urlKey" "url" "caKey" "ca.crt") (.Values.database | default dict) | toYaml }}
{{- end }}

{{/* The URL of one entry of `ingress`, or nothing if it has no host. */}}
{{- define "tenantry.ingressUrl" -}}
{{ if .host }}http{{ if .tlsSecret }}s{{ end }}://{{ .host }}{{ end }}
{{- end }}

{{/* Not empty if the server makes Ingresses of its own. */}}
{{- define "tenantry.keepsIngresses" -}}
{{ if or .Values.tenants.createIngresses (.Values.ingress.domains).enabled }}true{{ end }}
{{- end }}

{{/*
Takes a Service's name. Both NGINX controllers cap a body at 1 MB and a silence at 60 s, and the server has limits
of its own. F5's keeps a whole body on its disk before the server can refuse it, so there a cap remains.
*/}}
{{- define "tenantry.ingressAnnotations" -}}
nginx.ingress.kubernetes.io/proxy-body-size: "0"
nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
nginx.ingress.kubernetes.io/proxy-read-timeout: "86400"
nginx.org/client-max-body-size: 100m
nginx.org/proxy-read-timeout: 86400s
nginx.org/proxy-buffering: "false"
nginx.org/websocket-services: {{ . }}
{{- end }}
