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
            x-kubernetes-validations: [{rule: "!has(self.depth) || self.depth < 100"}]
            properties:
              depth: {type: integer}
              host: {type: string, pattern: "^[a-z.]+$"}
              ports: {type: array, items: {type: integer}}
              extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
              retry:
                type: object
                x-kubernetes-validations: [{rule: "!has(self.least) || self.least <= self.most"}]
                properties: {least: {type: integer}, most: {type: integer, default: 10}}
              fifo: {type: boolean}
  - {name: v1beta1, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
