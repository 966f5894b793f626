{{- /* Refuses what the schema cannot: values that the server would not start with, or that cannot work together. It renders nothing. */}}

{{- $storage := include "tenantry.storage" . }}
{{- $database := include "tenantry.database" . | fromYaml }}

{{- if and (gt (int .Values.replicas) 1) (eq $storage "ReadWriteOnce") }}
{{- fail "Replicas must share their archives and their history. Set storage.s3.bucket or storage.volume.accessMode=ReadWriteMany, and database.existingSecret." }}
{{- end }}

{{- with .Values.storage.s3 }}
{{- $begun := or .bucket .endpoint .region .subDir .existingSecret }}
{{- if and $begun (not (and .bucket (or .endpoint .region))) }}
{{- fail "storage.s3 needs a bucket, and an endpoint or a region." }}
{{- end }}
{{- end }}

{{- if hasKey .Values.settings "TENANTRY_DATABASE_URL" }}
{{- fail "TENANTRY_DATABASE_URL may hold a password. Take it out of settings, put it in a Secret, and name that in database.existingSecret." }}
{{- end }}

{{- if and (ne $storage "ReadWriteOnce") (not $database.existingSecret) }}
{{- fail (printf `With archives in S3 or on a ReadWriteMany volume, two servers can run at once, even with one replica, so they need PostgreSQL for their history. Create an empty database, and put its URL in a Secret:

  kubectl -n %s create secret generic tenantry-database --from-literal=url='postgres://USER:PASSWORD@HOST/DATABASE?sslmode=verify-full'

Then run this command again with --set database.existingSecret=tenantry-database. Tenants, functions and archives stay as they are.` .Release.Namespace) }}
{{- end }}

{{- if and $database.caSecret (not $database.existingSecret) }}
{{- fail "database.caSecret needs database.existingSecret, with the database's URL." }}
{{- end }}

{{- range keys .Values.settings }}
{{- if hasPrefix "TENANTRY_STEP_SECRET_" . }}
{{- fail (printf "%s is a secret. Take it out of settings, put it in a Secret, and name that in the step's existingSecret." .) }}
{{- end }}
{{- end }}

{{- $parts := list "provisioner" "executor" "router" "buildermgr" "timer" }}
{{- $ordered := $parts }}
{{- range .Values.steps }}
{{- if has .name $parts }}
{{- fail (printf "steps: there is already a part named %s." .name) }}
{{- end }}
{{- $parts = append $parts .name }}
{{- end }}
{{- /* Each round puts at least one more step in order, unless those that are left wait for each other. */}}
{{- range .Values.steps }}
{{- range $step := $.Values.steps }}
{{- $mayStart := true }}
{{- range $step.after }}
{{- if not (has . $parts) }}
{{- fail (printf "steps: %s comes after %s, which is no part. The parts are: %s." $step.name . (join ", " $parts)) }}
{{- end }}
{{- $mayStart = and $mayStart (has . $ordered) }}
{{- end }}
{{- if $mayStart }}
{{- $ordered = append $ordered $step.name }}
{{- end }}
{{- end }}
{{- end }}
{{- range .Values.steps }}
{{- if not (has .name $ordered) }}
{{- fail (printf "steps: %s could never start, since `after` leads from it into a cycle." .name) }}
{{- end }}
{{- end }}

{{- range .Values.tenants.static }}
{{- if or (hasPrefix "kube-" .) (eq . $.Release.Namespace) (has . $.Values.tenants.protected) }}
{{- fail (printf "The namespace %s is protected, so it cannot be in tenants.static." .) }}
{{- end }}
{{- end }}

{{- include "tenantry.checkEgress" (.Values.tenants.egress).allow }}
{{- include "tenantry.checkProxies" .Values.trustedProxies }}

{{- with (.Values.ingress.tenants).domain }}
{{- $label := "[a-z0-9]([-a-z0-9]*[a-z0-9])?" }}
{{- if or (not (regexMatch (printf `^%s(\.%s)*$` $label $label) .)) (regexMatch `(^|\.)\d+$` .) (gt (len .) 253) }}
{{- fail (printf "ingress.tenants.domain: %q is not a domain such as example.net." .) }}
{{- end }}
{{- end }}

{{- if hasPrefix "kube-" .Release.Namespace }}
{{- fail "The gateway can read every Secret in its own namespace. Install it in one of its own." }}
{{- end }}

{{- if and .Values.ingress.api.host (eq .Values.ingress.api.host .Values.ingress.router.host) }}
{{- fail "ingress.api.host and ingress.router.host must differ." }}
{{- end }}

{{- if (.Values.ingress.tenants).domain }}
{{- if or (not .Values.ingress.router.host) (ne (empty .Values.ingress.router.tlsSecret) (empty .Values.ingress.tenants.tlsSecret)) }}
{{- fail "Tenants' URLs have the scheme of the router's. With ingress.tenants.domain, set ingress.router.host, and give a tlsSecret to both or to neither." }}
{{- end }}
{{- end }}

{{- $taken := merge (include "tenantry.fixedSettings" . | fromYaml) (include "tenantry.referencedSettings" . | fromYaml) }}
{{- range keys .Values.settings }}
{{- if hasKey $taken . }}
{{- fail (printf "The chart sets %s itself, from its other values. Take it out of settings." .) }}
{{- end }}
{{- end }}
