{{- /* A pod that reached its node, or had another account's token, would get around every other policy. */}}
{{- if not .Values.tenants.allowPrivilegedPods -}}
{{ include "tenantry.policy" (list . "pods") }}
  matchConstraints:
    resourceRules:
      - { apiGroups: [''], apiVersions: [v1], resources: [pods], operations: [CREATE] }
      - { apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [CREATE, UPDATE] }
  variables:
    - name: pod
      expression: "request.kind.kind == 'Pod' ? dyn(object).spec : dyn(object).spec.template.spec"
    - name: containers
      expression: variables.pod.containers + variables.pod.?initContainers.orValue([])
  validations:
    - expression: variables.pod.?serviceAccountName.orValue('') in ['fission-fetcher', 'fission-builder']
      message: Tenantry's pods may run only as fission-fetcher or fission-builder.
      reason: Forbidden
    # The two capabilities are those that a service mesh adds to the pods that it joins.
    - expression: >-
        !variables.pod.?hostNetwork.orValue(false) &&
        !variables.pod.?hostPID.orValue(false) &&
        !variables.pod.?hostIPC.orValue(false) &&
        !variables.pod.?volumes.orValue([]).exists(volume, has(volume.hostPath)) &&
        variables.containers.all(container,
          !container.?securityContext.?privileged.orValue(false) &&
          container.?securityContext.?capabilities.?add.orValue([]).all(added, added in ['NET_ADMIN', 'NET_RAW'])
        )
      message: Tenantry's pods may not reach their node.
      reason: Forbidden
{{- end }}
