{{- $volume := .Values.storage.volume }}
{{- if not (or .Values.storage.s3.bucket $volume.existingClaim) -}}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: tenantry-archives
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "tenantry.labels" . | nindent 4 }}
  annotations:
    # It holds tenants' code, and the history unless there is a database.
    helm.sh/resource-policy: keep
spec:
  accessModes: [{{ $volume.accessMode }}]
  {{- with $volume.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: { storage: {{ quote $volume.size }} }
{{- end }}
