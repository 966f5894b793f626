{{- $roles := .Files.Get "generated/roles.yaml" | fromYaml -}}
{{ include "tenantry.policy" (list . "tenants-only") }}
    # In its own namespace, its Role is the limit on Secrets.
    - name: not-its-own-state
      expression: >-
        request.namespace != '{{ .Release.Namespace }}' ||
        request.resource.resource != 'secrets'
  # Everything that the gateway's ClusterRoles can write in a namespace. A test keeps the two in step.
  matchConstraints:
    resourceRules:
      {{- $core := list "configmaps" "events" "limitranges" "pods" "resourcequotas" "resourcequotas/status" "secrets" "serviceaccounts" "services" }}
      {{- range $group, $resources := dict
        "" $core
        "apps" (list "deployments")
        "autoscaling" (list "horizontalpodautoscalers")
        "fission.io" (list "*/*")
        "networking.k8s.io" (list "networkpolicies")
        "rbac.authorization.k8s.io" (list "rolebindings") }}
      - apiGroups: [{{ quote $group }}]
        apiVersions: ['*']
        resources: {{ toJson $resources }}
        operations: [CREATE, UPDATE, DELETE]
      {{- end }}
  variables:
    - name: name
      expression: request.namespace
    - name: isProtected
      expression: {{ include "tenantry.isProtected" . | quote }}
    - name: wasOnboarded
      expression: has(namespaceObject.metadata.annotations) && 'tenantry.io/onboarded' in namespaceObject.metadata.annotations
    - name: wasDetached
      expression: has(namespaceObject.metadata.annotations) && 'tenantry.io/detached' in namespaceObject.metadata.annotations
    - name: isTenant
      expression: >-
        namespaceObject.metadata.?labels[?'fission.io/managed'].orValue('') == 'true'
        {{- with .Values.tenants.static }}
        || variables.name in {{ toJson . }}
        {{- end }}
        {{- if eq .Values.tenants.removalStrategy "track-only" }}
        || (variables.wasOnboarded && !variables.wasDetached)
        {{- end }}
    - name: isCleanUp
      expression: >-
        request.operation != 'CREATE' &&
        oldObject.metadata.?labels[?'app.kubernetes.io/managed-by'].orValue('') == 'tenantry'
    # A purge deletes Fission's objects, whoever wrote them, and binds the gateway again to reach its Secrets.
    - name: isPurge
      expression: >-
        (variables.wasOnboarded || variables.wasDetached) && (
          request.operation == 'CREATE'
            ? request.resource.resource == 'rolebindings' && object.metadata.name == '{{ $roles.gateway.name }}'
            : request.resource.group == 'fission.io'
        )
  validations:
    - expression: '!variables.isProtected'
      messageExpression: {{ include "tenantry.whyProtected" . | quote }}
      reason: Forbidden
    - expression: variables.isTenant || variables.isCleanUp || variables.isPurge
      message: Outside its tenants, Tenantry may only clean up after itself.
      reason: Forbidden
