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
            x-kubernetes-validations: [{rule: "!has(self.depth) || self.depth < 10"}]
            properties:
              depth: {type: integer}
              host: {type: string, pattern: "^[a-z]+$"}
              ports: {type: array, items: {type: integer}, x-kubernetes-list-type: set}
              extra: {type: object}
              retry:
                type: object
                x-kubernetes-validations: [{rule: "!has(self.least) || self.least <= self.most"}]
                properties: {least: {type: integer}, most: {type: integer, default: 5}}
  - {name: v1beta1, served: false, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
