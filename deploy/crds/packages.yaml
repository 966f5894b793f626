# No status subresource, as in Fission: clients write the status with ordinary updates.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: packages.fission.io
spec:
  group: fission.io
  scope: Namespaced
  names:
    kind: Package
    listKind: PackageList
    plural: packages
    singular: package
    shortNames:
      - pkg
  versions:
    - name: v1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: Environment
          type: string
          jsonPath: .spec.environment.name
        - name: Build
          type: string
          jsonPath: .status.buildstatus
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: The code of functions, as source, ready to run, or both.
          x-kubernetes-preserve-unknown-fields: true
          required:
            - spec
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              required:
                - environment
              properties:
                environment:
                  type: object
                  description: The Environment that builds and runs the code.
                  x-kubernetes-preserve-unknown-fields: true
                  required:
                    - name
                    - namespace
                  properties:
                    name:
                      type: string
                    namespace:
                      type: string
                source:
                  type: object
                  description: The code to build.
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    type:
                      type: string
                      description: Either literal or url.
                    literal:
                      type: string
                      description: The content itself, up to 256 KiB.
                      format: byte
                      nullable: true
                    url:
                      type: string
                      description: Where to download the content.
                    checksum:
                      type: object
                      description: What a download is checked against.
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        type:
                          type: string
                          description: Always sha256.
                        sum:
                          type: string
                          description: The digest in hexadecimal.
                deployment:
                  type: object
                  description: The code to run.
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    type:
                      type: string
                      description: Either literal or url.
                    literal:
                      type: string
                      description: The content itself, up to 256 KiB.
                      format: byte
                      nullable: true
                    url:
                      type: string
                      description: Where to download the content.
                    checksum:
                      type: object
                      description: What a download is checked against.
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        type:
                          type: string
                          description: Always sha256.
                        sum:
                          type: string
                          description: The digest in hexadecimal.
                buildcmd:
                  type: string
                  description: Replaces the build command of the environment.
            status:
              type: object
              description: How the latest build went.
              x-kubernetes-preserve-unknown-fields: true
              properties:
                buildstatus:
                  type: string
                  description: One of pending, running, succeeded, failed and none.
                  default: pending
                buildlog:
                  type: string
                  description: What the build printed.
                lastUpdateTimestamp:
                  type: string
                  description: When this status was written.
                  format: date-time
                  nullable: true
