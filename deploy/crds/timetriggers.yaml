apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: timetriggers.fission.io
spec:
  group: fission.io
  scope: Namespaced
  names:
    kind: TimeTrigger
    listKind: TimeTriggerList
    plural: timetriggers
    singular: timetrigger
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Cron
          type: string
          jsonPath: .spec.cron
        - name: Function
          type: string
          jsonPath: .spec.functionref.name
        - name: Method
          type: string
          jsonPath: .spec.method
          priority: 1
        - name: Subpath
          type: string
          jsonPath: .spec.subpath
          priority: 1
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: A schedule on which a function is called.
          x-kubernetes-preserve-unknown-fields: true
          required:
            - spec
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              required:
                - cron
                - functionref
              properties:
                cron:
                  type: string
                  description: When to call, as a cron expression.
                functionref:
                  type: object
                  description: What to call, in the namespace of the trigger.
                  x-kubernetes-preserve-unknown-fields: true
                  required:
                    - type
                    - name
                  properties:
                    type:
                      type: string
                      description: Either name or function-weights.
                    name:
                      type: string
                      description: The function. Empty when weights are used.
                    functionweights:
                      type: object
                      description: The percentage of calls that each function gets.
                      nullable: true
                      additionalProperties:
                        type: integer
                method:
                  type: string
                  description: The HTTP method of the call.
                  default: POST
                subpath:
                  type: string
                  description: The path that the function sees.
                  default: /
