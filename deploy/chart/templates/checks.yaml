{{- /* Refuses values that are each valid, but cannot work together. It renders nothing. */}}

{{- if and (gt (int .Values.replicas) 1) (eq (include "tenantry.storage" .) "ReadWriteOnce") }}
{{- fail "Replicas must share their archives. Set storage.s3.bucket, or storage.volume.accessMode=ReadWriteMany." }}
{{- end }}

{{- with .Values.storage.s3 }}
{{- $begun := or .bucket .endpoint .region .subDir .existingSecret }}
{{- if and $begun (not (and .bucket .existingSecret (or .endpoint .region))) }}
{{- fail "storage.s3 needs a bucket, an existingSecret, and an endpoint or a region." }}
{{- end }}
{{- end }}

{{- range .Values.tenants.static }}
{{- if or (hasPrefix "kube-" .) (eq . $.Release.Namespace) (has . $.Values.tenants.protected) }}
{{- fail (printf "The namespace %s is protected, so it cannot be in tenants.static." .) }}
{{- end }}
{{- end }}

{{- if hasPrefix "kube-" .Release.Namespace }}
{{- fail "The gateway can read every Secret in its own namespace. Install it in one of its own." }}
{{- end }}

{{- if and .Values.ingress.api.host (eq .Values.ingress.api.host .Values.ingress.router.host) }}
{{- fail "ingress.api.host and ingress.router.host must differ." }}
{{- end }}

{{- $taken := merge (include "tenantry.fixedSettings" . | fromYaml) (include "tenantry.referencedSettings" . | fromYaml) }}
{{- range keys .Values.settings }}
{{- if hasKey $taken . }}
{{- fail (printf "The chart sets %s itself, from its other values. Take it out of settings." .) }}
{{- end }}
{{- end }}
