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
              ttlStrategy:
                properties:
                  secondsAfterCompletion:
                    format: int32
                    type: integer
                  secondsAfterFailure:
                    format: int32
                    type: integer
                  secondsAfterSuccess:
                    format: int32
                    type: integer
                type: object
            type: object
          status:
            properties:
              completedAt:
                format: date-time
                type: string
              dryRunSummary:
                properties:
                  count:
                    format: int32
                    type: integer
                  error:
                    format: int32
                    type: integer
                  failed:
                    format: int32
                    type: integer
                  inconclusive:
                    format: int32
                    type: integer
                  successful:
                    format: int32
                    type: integer
                type: object
              message:
                type: string
              metricResults:
                items:
                  properties:
                    consecutiveError:
                      format: int32
                      type: integer
                    consecutiveSuccess:
                      format: int32
                      type: integer
                    count:
                      format: int32
                      type: integer
                    dryRun:
                      type: boolean
                    error:
                      format: int32
                      type: integer
                    failed:
                      format: int32
                      type: integer
                    inconclusive:
                      format: int32
                      type: integer
                    measurements:
                      items:
                        properties:
                          finishedAt:
                            format: date-time
                            type: string
                          message:
                            type: string
                          metadata:
                            additionalProperties:
                              type: string
                            type: object
                          phase:
                            type: string
                          startedAt:
                            format: date-time
                            type: string
                          value:
                            type: string
                        type: object
                      type: array
                    message:
                      type: string
                    metadata:
                      additionalProperties:
                        type: string
                      type: object
                    name:
                      type: string
                    phase:
                      type: string
                    successful:
                      format: int32
                      type: integer
                  type: object
                type: array
              phase:
                type: string
              runSummary:
                properties:
                  count:
                    format: int32
                    type: integer
                  error:
                    format: int32
                    type: integer
                  failed:
                    format: int32
                    type: integer
                  inconclusive:
                    format: int32
                    type: integer
                  successful:
                    format: int32
                    type: integer
                type: object
              startedAt:
                format: date-time
                type: string
            type: object
        type: object
    served: true
    storage: true
