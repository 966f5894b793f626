apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: environments.fission.io
spec:
  group: fission.io
  scope: Namespaced
  names:
    kind: Environment
    listKind: EnvironmentList
    plural: environments
    singular: environment
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Image
          type: string
          jsonPath: .spec.runtime.image
        - name: Builder
          type: string
          jsonPath: .spec.builder.image
          priority: 1
        - name: Pool
          type: integer
          jsonPath: .spec.poolsize
        - name: Version
          type: integer
          jsonPath: .spec.version
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: The images that run and build the functions of one language.
          x-kubernetes-preserve-unknown-fields: true
          required:
            - spec
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              required:
                - version
                - runtime
              properties:
                version:
                  type: integer
                  description: The runtime protocol, 1 to 3. Builders need 2, and poolsize needs 3.
                runtime:
                  type: object
                  description: What functions run in.
                  x-kubernetes-preserve-unknown-fields: true
                  required:
                    - image
                  properties:
                    image:
                      type: string
                      description: The runtime image.
                    container:
                      type: object
                      description: A Container merged into the runtime container.
                      nullable: true
                      x-kubernetes-preserve-unknown-fields: true
                    podspec:
                      type: object
                      description: A PodSpec merged into runtime pods.
                      nullable: true
                      x-kubernetes-preserve-unknown-fields: true
                builder:
                  type: object
                  description: What turns a source archive into a deployment archive.
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    image:
                      type: string
                      description: The builder image.
                    command:
                      type: string
                      description: The build command for packages that name none.
                    container:
                      type: object
                      description: A Container merged into the builder container.
                      nullable: true
                      x-kubernetes-preserve-unknown-fields: true
                    podspec:
                      type: object
                      description: A PodSpec merged into builder pods.
                      nullable: true
                      x-kubernetes-preserve-unknown-fields: true
                poolsize:
                  type: integer
                  description: How many warm pods wait for a function.
                resources:
                  type: object
                  description: Requests and limits of the runtime container.
                  nullable: true
                  x-kubernetes-preserve-unknown-fields: true
                terminationGracePeriod:
                  type: integer
                  description: Seconds that a stopping pod has to finish its calls.
                  format: int64
                allowedFunctionsPerContainer:
                  type: string
                  description: Either single, which is assumed, or infinite.
                allowAccessToExternalNetwork:
                  type: boolean
                  description: Leaves out the Istio sidecar.
                keeparchive:
                  type: boolean
                  description: Hands archives over as they are, without zipping or unzipping.
                imagepullsecret:
                  type: string
                  description: The Secret that the images are pulled with.
