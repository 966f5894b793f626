{{/*
A policy's binding, and the start of the policy itself, which judges the gateway's requests and nobody else's.
The caller goes on with the rest of its spec. Takes a list: the root context, and a name.

Every validation gives the reason Forbidden. With the default, Invalid, the server would blame the object
and not try again.
*/}}
{{- define "tenantry.policy" -}}
{{- $root := first . }}
{{- $name := print "tenantry-" (last .) -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels: {{- include "tenantry.labels" $root | nindent 4 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "tenantry.labels" $root | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConditions:
    - name: by-the-gateway
      expression: request.userInfo.username == 'system:serviceaccount:{{ $root.Release.Namespace }}:tenantry'
{{- end }}

{{/* In CEL: whether the namespace named by `variables.name` can never be a tenant. */}}
{{- define "tenantry.isProtected" -}}
variables.name.startsWith('kube-') || variables.name in {{ append .Values.tenants.protected .Release.Namespace | toJson }}
{{- end }}

{{/* In CEL: why that namespace is protected, and what to do about it. */}}
{{- define "tenantry.whyProtected" -}}
'The namespace ' + variables.name + ' is protected, so Tenantry may not use it. ' + (
  variables.name.startsWith('kube-') ? 'Names that begin with kube- belong to Kubernetes. Choose another name.' :
  variables.name == '{{ .Release.Namespace }}' ? 'Tenantry itself runs there. Choose another name.' :
  'It is listed in the Helm value tenants.protected. Choose another name, or have a cluster admin take it off that list.'
)
{{- end }}
