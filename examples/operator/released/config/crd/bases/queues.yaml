apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queues.example.com
spec:
  group: example.com
  names: {kind: Queue, plural: queues}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [minWorkers, maxWorkers]
              x-kubernetes-validations:
                - rule: self.minWorkers <= self.maxWorkers
              properties:
                minWorkers: {type: integer}
                maxWorkers: {type: integer}
