apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: functions.fission.io
spec:
  group: fission.io
  scope: Namespaced
  names:
    kind: Function
    listKind: FunctionList
    plural: functions
    singular: function
    shortNames:
      - fn
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Environment
          type: string
          jsonPath: .spec.environment.name
        - name: Package
          type: string
          jsonPath: .spec.package.packageref.name
        - name: Executor
          type: string
          jsonPath: .spec.InvokeStrategy.ExecutionStrategy.ExecutorType
        - name: Entrypoint
          type: string
          jsonPath: .spec.package.functionName
          priority: 1
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: An entrypoint in a package, and how to run it.
          x-kubernetes-preserve-unknown-fields: true
          required:
            - spec
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              required:
                - environment
                - package
                - InvokeStrategy
              properties:
                environment:
                  type: object
                  description: The Environment to run in. Both fields are empty for a container function.
                  x-kubernetes-preserve-unknown-fields: true
                  required:
                    - name
                    - namespace
                  properties:
                    name:
                      type: string
                    namespace:
                      type: string
                package:
                  type: object
                  description: Where the code is.
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    packageref:
                      type: object
                      description: The Package, and the version of it that was last seen.
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        namespace:
                          type: string
                        name:
                          type: string
                        resourceversion:
                          type: string
                    functionName:
                      type: string
                      description: The entrypoint within the package.
                secrets:
                  type: array
                  description: Secrets of the same namespace that the function may read.
                  nullable: true
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    required:
                      - name
                      - namespace
                    properties:
                      name:
                        type: string
                      namespace:
                        type: string
                configmaps:
                  type: array
                  description: ConfigMaps of the same namespace that the function may read.
                  nullable: true
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    required:
                      - name
                      - namespace
                    properties:
                      name:
                        type: string
                      namespace:
                        type: string
                resources:
                  type: object
                  description: Requests and limits. Pooled functions use those of their environment instead.
                  nullable: true
                  x-kubernetes-preserve-unknown-fields: true
                InvokeStrategy:
                  type: object
                  description: How instances are made and scaled.
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    StrategyType:
                      type: string
                      description: Always execution.
                    ExecutionStrategy:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        ExecutorType:
                          type: string
                          description: One of poolmgr, newdeploy and container.
                        MinScale:
                          type: integer
                          description: The fewest replicas. Not for poolmgr.
                        MaxScale:
                          type: integer
                          description: The most replicas. Not for poolmgr.
                        TargetCPUPercent:
                          type: integer
                          description: The CPU use to scale towards. Superseded by hpaMetrics.
                        SpecializationTimeout:
                          type: integer
                          description: Seconds that loading the function may take. Less than 120 counts as 120.
                        hpaMetrics:
                          type: array
                          description: MetricSpecs of autoscaling/v2 to scale on.
                          nullable: true
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        hpaBehavior:
                          type: object
                          description: The scaling behaviour, as in autoscaling/v2.
                          nullable: true
                          x-kubernetes-preserve-unknown-fields: true
                functionTimeout:
                  type: integer
                  description: Seconds that a call may take. 0 means 60.
                idletimeout:
                  type: integer
                  description: Seconds after which an unused instance stops. If absent 120, or 60 for a container function.
                  nullable: true
                concurrency:
                  type: integer
                  description: The most pods at one time. 0 means 500.
                requestsPerPod:
                  type: integer
                  description: The most calls in one pod at one time. 0 means 1.
                onceOnly:
                  type: boolean
                  description: Gives every call a new pod.
                retainPods:
                  type: integer
                  description: How many loaded pods stay even when idle.
                podspec:
                  type: object
                  description: The PodSpec of a container function.
                  nullable: true
                  x-kubernetes-preserve-unknown-fields: true
