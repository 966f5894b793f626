{{ include "tenantry.policy" (list . "secrets") }}
  matchConstraints:
    resourceRules:
      - { apiGroups: [''], apiVersions: [v1], resources: [secrets], operations: [CREATE] }
  validations:
    # Kubernetes fills a Secret of the type service-account-token with a token of whichever account it names.
    - expression: object.type == 'Opaque'
      message: Tenantry may create only Opaque Secrets.
      reason: Forbidden
