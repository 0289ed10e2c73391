apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: queues.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Queue, plural: queues}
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
              properties:
                delay: {type: integer, default: 30}
                kmsKeyId: {type: string}
                owner: {type: string, pattern: "^team-[a-z]+$"}
                size: {type: integer, maximum: 50}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: topics.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Topic, plural: topics}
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
              properties:
                compacted: {type: boolean}
                partitions:
                  type: integer
                  x-kubernetes-validations: [{rule: self == oldSelf, message: partitions cannot change}]
