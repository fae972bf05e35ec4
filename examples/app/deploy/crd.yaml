apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: apps.example.com}
spec:
  group: example.com
  names: {kind: App, plural: apps}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: Phase, type: string, jsonPath: .status.rollout.phase}
        - {name: Message, type: string, jsonPath: .status.rollout.message}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [image, replicas]
              properties:
                image: {type: string}
                replicas: {type: integer, format: int32, minimum: 0}
                trial: {type: integer, minimum: 0, maximum: 100, default: 25}
            status:
              type: object
              properties:
                rollout: {type: object, x-kubernetes-preserve-unknown-fields: true}
