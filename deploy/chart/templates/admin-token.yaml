{{- /*
The installation id and signing key are not here. The server makes the Secret tenantry-installation at its
first start, outside the release, so that no upgrade, rollback or uninstall can replace them.
*/}}
{{- if not .Values.adminToken.existingSecret }}
{{- $kept := lookup "v1" "Secret" .Release.Namespace "tenantry-admin" | dig "data" "token" "" -}}
apiVersion: v1
kind: Secret
metadata:
  name: tenantry-admin
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "tenantry.labels" . | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
data:
  token: {{ $kept | default (print "tnt_" (randAlphaNum 32) | b64enc) | quote }}
{{- end }}
