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
    # Each of these is a cluster admin's word, or a mark that the gateway could write only after it had one.
    - name: wasHandedOver
      expression: >-
        variables.wasMadeForTenant ||
        oldObject.metadata.?labels[?'fission.io/managed'].orValue('') == 'true' ||
        oldObject.metadata.?annotations.orValue({}).exists(key,
          key in ['tenantry.io/onboarded', 'tenantry.io/detached', 'tenantry.io/purged']
        )
        {{- with concat .Values.tenants.static (.Values.tenants.adoptable | default list) }}
        || variables.name.matches('^({{ join "|" . | replace "*" ".*" }})$')
        {{- end }}
  validations:
    - expression: '!variables.isProtected'
      messageExpression: {{ include "tenantry.whyProtected" . | quote }}
      reason: Forbidden
    - expression: request.operation != 'UPDATE' || variables.wasHandedOver
      messageExpression: >-
        'The namespace ' + variables.name + ' exists and has never been a tenant, so Tenantry may not take it up. ' +
        'A cluster admin can run "kubectl label namespace ' + variables.name + ' fission.io/managed=true", ' +
        'or list it in the Helm value tenants.adoptable.'
      reason: Forbidden
    - expression: request.operation != 'DELETE' || variables.wasMadeForTenant
      message: Tenantry may delete only a namespace that was made for a tenant.
      reason: Forbidden
    - expression: request.operation != 'UPDATE' || variables.wasMadeForTenant || !variables.isMadeForTenant
      message: Tenantry may not mark an existing namespace as made for a tenant.
      reason: Forbidden
