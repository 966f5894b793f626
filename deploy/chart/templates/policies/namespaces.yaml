{{ include "tenantry.policy" (list . "namespaces") }}
  matchConstraints:
    resourceRules:
      - { apiGroups: [''], apiVersions: [v1], resources: [namespaces], operations: [CREATE, UPDATE, DELETE] }
  variables:
    - name: name
      expression: "(request.operation == 'DELETE' ? oldObject : object).metadata.name"
    - name: isProtected
      expression: {{ include "tenantry.isProtected" . | quote }}
    # The marks by which a purge knows that the whole namespace is to go.
    - name: wasMadeForTenant
      expression: >-
        oldObject.metadata.?annotations[?'tenantry.io/created'].orValue('') == 'true' ||
        oldObject.metadata.?labels[?'managed-by'].orValue('') == 'fission-console'
    - name: isMadeForTenant
      expression: >-
        object.metadata.?annotations[?'tenantry.io/created'].orValue('') == 'true' ||
        object.metadata.?labels[?'managed-by'].orValue('') == 'fission-console'
  validations:
    - expression: '!variables.isProtected'
      message: Tenantry may not change a protected namespace.
      reason: Forbidden
    - expression: request.operation != 'DELETE' || variables.wasMadeForTenant
      message: Tenantry may delete only a namespace that was made for a tenant.
      reason: Forbidden
    - expression: request.operation != 'UPDATE' || variables.wasMadeForTenant || !variables.isMadeForTenant
      message: Tenantry may not mark an existing namespace as made for a tenant.
      reason: Forbidden
