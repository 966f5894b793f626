apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: httptriggers.fission.io
spec:
  group: fission.io
  scope: Namespaced
  names:
    kind: HTTPTrigger
    listKind: HTTPTriggerList
    plural: httptriggers
    singular: httptrigger
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Methods
          type: string
          jsonPath: .spec.methods
        - name: URL
          type: string
          jsonPath: .spec.relativeurl
        - name: Prefix
          type: string
          jsonPath: .spec.prefix
        - name: Function
          type: string
          jsonPath: .spec.functionref.name
        - name: Host
          type: string
          jsonPath: .spec.host
          priority: 1
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: A route from HTTP requests to a function.
          x-kubernetes-preserve-unknown-fields: true
          required:
            - spec
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              required:
                - functionref
              properties:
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
                relativeurl:
                  type: string
                  description: The path to match, which may hold {parameters}.
                prefix:
                  type: string
                  description: Matches every path below this one. Empty means unset.
                  nullable: true
                keepPrefix:
                  type: boolean
                  description: Leaves the prefix in the path that the function sees.
                methods:
                  type: array
                  description: The HTTP methods to match.
                  nullable: true
                  items:
                    type: string
                method:
                  type: string
                  description: A single method. Superseded by methods.
                host:
                  type: string
                  description: Matches only requests for this host.
                createingress:
                  type: boolean
                  description: Asks for an Ingress to the route.
                ingressconfig:
                  type: object
                  description: The details of that Ingress.
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    annotations:
                      type: object
                      description: Annotations to put on it.
                      nullable: true
                      additionalProperties:
                        type: string
                    path:
                      type: string
                      description: The path of its rule.
                    host:
                      type: string
                      description: The host of its rule.
                    tls:
                      type: string
                      description: The Secret with its certificate.
