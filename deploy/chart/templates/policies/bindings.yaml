{{- $roles := .Files.Get "generated/roles.yaml" | fromYaml -}}
{{ include "tenantry.policy" (list . "bindings") }}
  matchConstraints:
    resourceRules:
      - apiGroups: [rbac.authorization.k8s.io]
        apiVersions: [v1]
        resources: [rolebindings]
        operations: [CREATE, UPDATE]
  variables:
    # For each role, the namespace and name of the one account that may have it.
    - name: holders
      expression: >-
        {
          '{{ $roles.fetcher.name }}': request.namespace + '/fission-fetcher',
          '{{ $roles.builder.name }}': request.namespace + '/fission-builder',
          '{{ $roles.gateway.name }}': '{{ .Release.Namespace }}/tenantry'
        }
  validations:
    - expression: >-
        object.roleRef.kind == 'ClusterRole' &&
        object.roleRef.name == object.metadata.name &&
        object.roleRef.name in variables.holders &&
        object.?subjects.orValue([]).all(subject,
          subject.kind == 'ServiceAccount' &&
          subject.?namespace.orValue('') + '/' + subject.name == variables.holders[object.roleRef.name]
        )
      message: Tenantry may bind only its three roles, each to its own account.
      reason: Forbidden
