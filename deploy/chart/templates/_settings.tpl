{{/* The variables that must agree with the rest of the chart. An empty one is left unset. */}}
{{- define "tenantry.fixedSettings" -}}
{{- $tenants := .Values.tenants -}}
TENANTRY_BACKEND: kubernetes
TENANTRY_PORT: 4000
TENANTRY_ROUTER_PORT: 8888
TENANTRY_METRICS_PORT: {{ .Values.metrics.port }}
TENANTRY_DATA_DIR: /data
TENANTRY_SHARED_DATA_DIR: {{ eq (include "tenantry.storage" .) "ReadWriteMany" }}
TENANTRY_LEADER_ELECTION: true
TENANTRY_NAMESPACE: {{ .Release.Namespace | quote }}
TENANTRY_IMAGE: {{ include "tenantry.image" . | quote }}
TENANTRY_GATEWAY_ACCOUNT: tenantry
TENANTRY_GATEWAY_SELECTOR: app.kubernetes.io/name=tenantry,app.kubernetes.io/instance={{ .Release.Name }}
TENANTRY_GATEWAY_URL: {{ .Values.gatewayUrl | default (include "tenantry.apiServiceUrl" .) | quote }}
TENANTRY_REMOVAL_STRATEGY: {{ $tenants.removalStrategy }}
TENANTRY_ALLOW_PRIVILEGED_PODS: {{ $tenants.allowPrivilegedPods }}
TENANTRY_INGRESS_SERVICE: {{ ternary "tenantry-router" "" $tenants.createIngresses | quote }}
{{- if include "tenantry.keepsIngresses" . }}
{{- $domains := .Values.ingress.domains | default dict }}
{{- $annotations := include "tenantry.ingressAnnotations" "tenantry-router" | fromYaml }}
TENANTRY_DOMAIN_INGRESS_SERVICE: tenantry-router
TENANTRY_DOMAIN_INGRESS_CLASS: {{ .Values.ingress.className | quote }}
TENANTRY_DOMAIN_INGRESS_ANNOTATIONS: {{ mergeOverwrite $annotations ($domains.annotations | default dict) | toJson | replace "$" "$$" | quote }}
TENANTRY_DOMAIN_TLS: {{ dig "tls" true $domains }}
{{- else }}
TENANTRY_DOMAIN_INGRESS_SERVICE: ""
{{- end }}
FISSION_RESOURCE_NAMESPACES: {{ join "," $tenants.static | quote }}
FISSION_DEFAULT_NAMESPACE: ""
{{- with (.Values.ingress.tenants).domain }}
TENANTRY_TENANT_DOMAIN: {{ quote . }}
{{- end }}
TENANTRY_EGRESS_ALLOW: {{ join "," ($tenants.egress).allow | quote }}
TENANTRY_EGRESS_NAMESPACES: {{ join "," ($tenants.egress).namespaces | quote }}
TENANTRY_TRUSTED_PROXIES: {{ join "," .Values.trustedProxies | quote }}
{{- /* A $(NAME) in a pod spec is for that pod. Unescaped, the kubelet would fill it in from the gateway's variables. */}}
TENANTRY_RUNTIME_POD_SPEC: {{ with .Values.runtimePodSpec }}{{ toJson . | replace "$" "$$" | quote }}{{ else }}""{{ end }}
TENANTRY_BUILDER_POD_SPEC: {{ with .Values.builderPodSpec }}{{ toJson . | replace "$" "$$" | quote }}{{ else }}""{{ end }}
{{- $steps := list }}
{{- range .Values.steps }}
{{- $steps = append $steps (omit . "existingSecret" "secretKey") }}
{{- end }}
TENANTRY_STEPS: {{ with $steps }}{{ toJson . | replace "$" "$$" | quote }}{{ else }}""{{ end }}
{{- with .Values.storage.s3 }}
STORAGE_S3_BUCKET_NAME: {{ .bucket | quote }}
STORAGE_S3_ENDPOINT: {{ .endpoint | quote }}
STORAGE_S3_REGION: {{ .region | quote }}
STORAGE_S3_SUB_DIR: {{ .subDir | quote }}
{{- end }}
{{- end }}

{{/* The variables that the pod reads from somewhere else, each with its `valueFrom`. */}}
{{- define "tenantry.referencedSettings" -}}
{{- $database := include "tenantry.database" . | fromYaml -}}
TENANTRY_POD_ADDRESS:
  fieldRef: { fieldPath: status.podIP }
TENANTRY_ADMIN_TOKEN:
  secretKeyRef: { name: {{ include "tenantry.adminSecret" . | quote }}, key: token }
{{- with $database.existingSecret }}
TENANTRY_DATABASE_URL:
  secretKeyRef: { name: {{ quote . }}, key: {{ quote $database.urlKey }} }
{{- end }}
{{- range .Values.steps }}
TENANTRY_STEP_SECRET_{{ .name | upper | replace "-" "_" }}:
  secretKeyRef: { name: {{ quote .existingSecret }}, key: {{ .secretKey | default "secret" | quote }} }
{{- end }}
{{- with .Values.storage.s3.existingSecret }}
STORAGE_S3_ACCESS_KEY_ID:
  secretKeyRef: { name: {{ quote . }}, key: accessKeyId }
STORAGE_S3_SECRET_ACCESS_KEY:
  secretKeyRef: { name: {{ quote . }}, key: secretAccessKey }
{{- end }}
{{- end }}

{{/* The variables that `settings` may replace. */}}
{{- define "tenantry.defaultSettings" -}}
{{- $routerServiceUrl := printf "http://tenantry-router.%s.svc" .Release.Namespace -}}
TENANTRY_HOST: "::"
TENANTRY_PUBLIC_URL: {{ include "tenantry.ingressUrl" .Values.ingress.api | default (include "tenantry.apiServiceUrl" .) }}
TENANTRY_ROUTER_URL: {{ include "tenantry.ingressUrl" .Values.ingress.router | default $routerServiceUrl }}
{{- if not (include "tenantry.database" . | fromYaml).existingSecret }}
# A function's event takes about 4 KiB in SQLite, so the server's own limit could fill the archives' claim.
TENANTRY_MAX_EVENTS: "500000"
{{- end }}
{{- end }}

{{- define "tenantry.apiServiceUrl" -}}
http://tenantry.{{ .Release.Namespace }}.svc:{{ .Values.services.api.port }}
{{- end }}

{{- define "tenantry.env" -}}
{{- $defaults := include "tenantry.defaultSettings" . | fromYaml }}
{{- $fixed := include "tenantry.fixedSettings" . | fromYaml }}
{{- range $name, $value := mergeOverwrite $defaults .Values.settings $fixed }}
{{- /* As JSON, a large number keeps its digits, and a list of issuers can be written as YAML. */}}
{{- with kindIs "string" $value | ternary $value (toJson $value) }}
- name: {{ $name }}
  value: {{ quote . }}
{{- end }}
{{- end }}
{{- range $name, $source := include "tenantry.referencedSettings" . | fromYaml }}
- name: {{ $name }}
  valueFrom: {{ toJson $source }}
{{- end }}
{{- with .Values.extraEnv }}
{{ toYaml . }}
{{- end }}
{{- end }}
