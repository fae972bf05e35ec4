---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: analysisruns.argoproj.io
spec:
  group: argoproj.io
  names:
    kind: AnalysisRun
    listKind: AnalysisRunList
    plural: analysisruns
    singular: analysisrun
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            properties:
              args:
                items:
                  properties:
                    name:
                      type: string
                    value:
                      type: string
                    valueFrom:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  type: object
                type: array
              dryRun:
                items:
                  properties:
                    metricName:
                      type: string
                  type: object
                type: array
              measurementRetention:
                items:
                  properties:
                    limit:
                      format: int32
                      type: integer
                    metricName:
                      type: string
                  type: object
                type: array
              metrics:
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              terminate:
                type: boolean
            type: object
          status:
            properties:
              message:
                type: string
              metricResults:
                items:
                  properties:
                    count:
                      format: int32
                      type: integer
                    name:
                      type: string
                  type: object
                type: array
              phase:
                type: string
            type: object
        type: object
    served: true
    storage: true
