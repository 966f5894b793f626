{{- /*
A pod spec that the cluster refuses would stop every function. So before anything else changes, a hook shows each
to the API server as a PodTemplate, which runs nothing and is deleted at once. What only a real pod would be
refused for is checked here.
*/}}
{{- $ours := .Files.Get "generated/pods.yaml" | fromYaml }}
{{- range $name, $given := pick .Values "runtimePodSpec" "builderPodSpec" }}
{{- if $given }}

{{- if or (hasKey $given "enabled") (hasKey $given "podSpec") }}
{{- fail (printf "%s is a pod spec itself. Move what is under its podSpec up to it, and take out enabled." $name) }}
{{- end }}

{{- $volumes := $given.volumes | default list }}
{{- range $volumes }}
{{- if has .name $ours.volumes }}
{{- fail (printf "%s.volumes: the name %s is already in use in Tenantry's pods." $name .name) }}
{{- end }}
{{- end }}

{{- /* What policies/pods.yaml refuses. */}}
{{- $privileges := list }}
{{- range list "hostNetwork" "hostPID" "hostIPC" }}
{{- if get $given . }}{{ $privileges = append $privileges . }}{{ end }}
{{- end }}
{{- if not (has ($given.serviceAccountName | default "") (list "" "fission-fetcher" "fission-builder")) }}
{{- $privileges = append $privileges "serviceAccountName" }}
{{- end }}
{{- range $volumes }}
{{- if hasKey . "hostPath" }}{{ $privileges = append $privileges (printf "the hostPath volume %s" .name) }}{{ end }}
{{- end }}
{{- range concat ($given.containers | default list) ($given.initContainers | default list) }}
{{- if or (.securityContext).privileged (without (((.securityContext).capabilities).add | default list) "NET_ADMIN" "NET_RAW") }}
{{- $privileges = append $privileges (printf "the securityContext of %s" .name) }}
{{- end }}
{{- end }}
{{- if and $privileges (not $.Values.tenants.allowPrivilegedPods) }}
{{- fail (printf "%s has what the chart's admission policy refuses without tenants.allowPrivilegedPods: %s." $name (join ", " $privileges)) }}
{{- end }}

{{- /* A tool that only renders the chart finds nothing, not even kube-system. */}}
{{- range $kind, $version := dict "PriorityClass" "scheduling.k8s.io/v1" "RuntimeClass" "node.k8s.io/v1" }}
{{- $field := print (untitle $kind) "Name" }}
{{- with get $given $field }}
{{- if and (lookup "v1" "Namespace" "" "kube-system") (not (lookup $version $kind "" .)) }}
{{- fail (printf "%s.%s: the cluster has no %s named %s. Create it first." $name $field $kind .) }}
{{- end }}
{{- end }}
{{- end }}

{{- /* Stand-ins for what the server adds. They are restricted, so that Pod Security warns only of what was given. */}}
{{- $spec := deepCopy $given }}
{{- $standIn := include "tenantry.standInContainer" $ | fromYaml }}
{{- $_ := set $spec "containers" ($spec.containers | default (list (dict "name" "main"))) }}
{{- range concat $spec.containers ($spec.initContainers | default list) }}
{{- if not .image }}
{{- $_ := set . "securityContext" (.securityContext | default $standIn.securityContext) }}
{{- $_ := set . "image" $standIn.image }}
{{- end }}
{{- end }}
{{- range $ours.volumes }}{{ $volumes = append $volumes (dict "name" . "emptyDir" dict) }}{{ end }}
{{- $_ := set $spec "volumes" $volumes }}
{{- $_ := set $spec "terminationGracePeriodSeconds" (max 0 $spec.terminationGracePeriodSeconds | default (get $ours.graceSeconds $name)) }}
---
apiVersion: v1
kind: PodTemplate
metadata:
  name: tenantry-{{ kebabcase $name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "tenantry.labels" $ | nindent 4 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded,hook-failed
template:
  spec: {{ toJson $spec }}
{{- end }}
{{- end }}

{{- define "tenantry.standInContainer" -}}
image: {{ include "tenantry.image" . | quote }}
securityContext:
  runAsNonRoot: true
  allowPrivilegeEscalation: false
  capabilities: { drop: [ALL] }
  seccompProfile: { type: RuntimeDefault }
{{- end }}
