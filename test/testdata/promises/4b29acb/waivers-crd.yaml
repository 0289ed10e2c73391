# The cause IDs and the waivers that 4b29acb printed for its rule cases under crd/, in both directions.
# Each command ran with --fail-on risky --all. "waives" is what that release waived when it was given the one waiver.
- name: became-immutable
  files:
    old.yaml: |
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
                    name:
                      type: string
    new.yaml: |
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
                    name:
                      type: string
                      x-kubernetes-validations: [{rule: self == oldSelf}]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "5e0974a5ccc5 became-immutable kind example.com/v1/Queue spec.name"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.name
              rule: became-immutable
              reason: ""
          waives:
            - "became-immutable kind example.com/v1/Queue spec.name"
    - command: diff new.yaml old.yaml
      causes:
        - "b933dfa40f66 constraint-loosened kind example.com/v1/Queue spec.name"
- name: cardinality-changed
  files:
    old.yaml: |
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
                    redrive: {type: array, items: {type: object, properties: {target: {type: string}}}}
    new.yaml: |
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
                    redrive: {type: object, properties: {target: {type: string}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "ae94d52d5575 cardinality-changed kind example.com/v1/Queue spec.redrive"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.redrive
              rule: cardinality-changed
              reason: ""
          waives:
            - "cardinality-changed kind example.com/v1/Queue spec.redrive"
    - command: diff new.yaml old.yaml
      causes:
        - "750d914c9701 cardinality-changed kind example.com/v1/Queue spec.redrive"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.redrive
              rule: cardinality-changed
              reason: ""
          waives:
            - "cardinality-changed kind example.com/v1/Queue spec.redrive"
- name: category-removed
  files:
    old.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues, categories: [messaging]}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    new.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "cfc808e7dc42 category-removed crd queues.example.com"
      waivers:
        - printed: |
            - subject: queues.example.com
              path: ""
              rule: category-removed
              subjectKind: crd
              reason: ""
          waives:
            - "category-removed crd queues.example.com"
    - command: diff new.yaml old.yaml
      causes:
        - "8f9f2aa6a113 kubectl-name-added crd queues.example.com"
- name: constraint-loosened.new-choice
  files:
    old.yaml: |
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
                    mail: {type: string}
                  oneOf:
                    - {required: [mail]}
    new.yaml: |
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
                    mail: {type: string}
                    hook: {type: string}
                  oneOf:
                    - {required: [mail]}
                    - {required: [hook]}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "d98f294634ce constraint-loosened kind example.com/v1/Queue spec"
        - "b5af9e7df889 property-added kind example.com/v1/Queue spec.hook"
    - command: diff new.yaml old.yaml
      causes:
        - "6e9cdadaedfb constraint-tightened kind example.com/v1/Queue spec"
        - "5481666edd42 property-removed kind example.com/v1/Queue spec.hook"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec
              rule: constraint-tightened
              reason: ""
          waives:
            - "constraint-tightened kind example.com/v1/Queue spec"
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.hook
              rule: property-removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Queue spec.hook"
- name: constraint-tightened.choices
  files:
    old.yaml: |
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
                  properties: {mail: {type: string}, hook: {type: string}}
                  oneOf:
                    - {required: [mail]}
                    - {required: [hook]}
    new.yaml: |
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
                  properties: {mail: {type: string}, hook: {type: string}}
                  oneOf:
                    - {required: [mail]}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "6e9cdadaedfb constraint-tightened kind example.com/v1/Queue spec"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec
              rule: constraint-tightened
              reason: ""
          waives:
            - "constraint-tightened kind example.com/v1/Queue spec"
    - command: diff new.yaml old.yaml
      causes:
        - "1cf4549efbeb validation-changed kind example.com/v1/Queue spec"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec
              rule: validation-changed
              reason: ""
          waives:
            - "validation-changed kind example.com/v1/Queue spec"
- name: constraint-tightened.map-key
  files:
    old.yaml: |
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
                    labels: {type: object, additionalProperties: {type: string}}
    new.yaml: |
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
                    labels: {type: object, additionalProperties: {type: string}, required: [team]}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "c95f97285793 constraint-tightened kind example.com/v1/Queue spec.labels"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.labels
              rule: constraint-tightened
              reason: ""
          waives:
            - "constraint-tightened kind example.com/v1/Queue spec.labels"
    - command: diff new.yaml old.yaml
      causes:
        - "0af3af2cf76f constraint-loosened kind example.com/v1/Queue spec.labels"
- name: constraint-tightened.name
  files:
    old.yaml: |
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
    new.yaml: |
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
                properties: {metadata: {type: object, properties: {name: {type: string, maxLength: 8}}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "9cefe7e16cb9 constraint-tightened kind example.com/v1/Queue metadata.name"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: metadata.name
              rule: constraint-tightened
              reason: ""
          waives:
            - "constraint-tightened kind example.com/v1/Queue metadata.name"
    - command: diff new.yaml old.yaml
      causes:
        - "6856e71e6a25 constraint-loosened kind example.com/v1/Queue metadata.name"
- name: constraint-tightened.not-implied
  files:
    old.yaml: |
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
                    name: {type: string, pattern: "^[a-z]*$"}
                    prefix: {type: string, pattern: "^[a-z]{2}"}
    new.yaml: |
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
                    name: {type: string, pattern: "^[a-z]*$", minLength: 1}
                    prefix: {type: string, pattern: "^[a-z]{2}", maxLength: 2}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "f1b0b7238b75 constraint-tightened kind example.com/v1/Queue spec.name"
        - "1132cc5890a8 constraint-tightened kind example.com/v1/Queue spec.prefix"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.name
              rule: constraint-tightened
              reason: ""
          waives:
            - "constraint-tightened kind example.com/v1/Queue spec.name"
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.prefix
              rule: constraint-tightened
              reason: ""
          waives:
            - "constraint-tightened kind example.com/v1/Queue spec.prefix"
    - command: diff new.yaml old.yaml
      causes:
        - "62fb9ba0edcb constraint-loosened kind example.com/v1/Queue spec.name"
        - "4c0c954b2276 constraint-loosened kind example.com/v1/Queue spec.prefix"
- name: constraint-tightened.nullable
  files:
    old.yaml: |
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
                    zones: {type: array, items: {type: string, nullable: true}}
    new.yaml: |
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
                    zones: {type: array, items: {type: string}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "0e365fb11d7a constraint-tightened kind example.com/v1/Queue spec.zones"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.zones
              rule: constraint-tightened
              reason: ""
          waives:
            - "constraint-tightened kind example.com/v1/Queue spec.zones"
    - command: diff new.yaml old.yaml
      causes:
        - "4e626f8e9472 constraint-loosened kind example.com/v1/Queue spec.zones"
- name: constraint-tightened.numbers
  files:
    old.yaml: |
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
                    delay: {type: integer}
                    depth: {type: integer, maximum: 10}
                    batch: {type: integer, multipleOf: 2}
    new.yaml: |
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
                    delay: {type: integer, minimum: 0}
                    depth: {type: integer, maximum: 10, exclusiveMaximum: true}
                    batch: {type: integer, multipleOf: 4}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "8abef2b8ce9a constraint-tightened kind example.com/v1/Queue spec.batch"
        - "0f7082fa1330 constraint-tightened kind example.com/v1/Queue spec.delay"
        - "1804d6115fb0 constraint-tightened kind example.com/v1/Queue spec.depth"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.batch
              rule: constraint-tightened
              reason: ""
          waives:
            - "constraint-tightened kind example.com/v1/Queue spec.batch"
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.delay
              rule: constraint-tightened
              reason: ""
          waives:
            - "constraint-tightened kind example.com/v1/Queue spec.delay"
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.depth
              rule: constraint-tightened
              reason: ""
          waives:
            - "constraint-tightened kind example.com/v1/Queue spec.depth"
    - command: diff new.yaml old.yaml
      causes:
        - "f9da1a4d0641 constraint-loosened kind example.com/v1/Queue spec.batch"
        - "6fdebb817142 constraint-loosened kind example.com/v1/Queue spec.delay"
        - "8fc9951a1405 constraint-loosened kind example.com/v1/Queue spec.depth"
- name: constraint-tightened.strings
  files:
    old.yaml: |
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
                    name: {type: string}
                    since: {type: string}
    new.yaml: |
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
                    name: {type: string, pattern: "^[a-z]+$"}
                    since: {type: string, format: date-time}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "0e8822560ff7 constraint-tightened kind example.com/v1/Queue spec.name"
        - "7f89ae4cb038 constraint-tightened kind example.com/v1/Queue spec.since"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.name
              rule: constraint-tightened
              reason: ""
          waives:
            - "constraint-tightened kind example.com/v1/Queue spec.name"
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.since
              rule: constraint-tightened
              reason: ""
          waives:
            - "constraint-tightened kind example.com/v1/Queue spec.since"
    - command: diff new.yaml old.yaml
      causes:
        - "13459bff44ae constraint-loosened kind example.com/v1/Queue spec.name"
        - "4c2609e4a702 constraint-loosened kind example.com/v1/Queue spec.since"
- name: constraint-tightened
  files:
    old.yaml: |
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
                    name: {type: string, maxLength: 63}
    new.yaml: |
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
                    name: {type: string, maxLength: 8}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "6b193319aecd constraint-tightened kind example.com/v1/Queue spec.name"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.name
              rule: constraint-tightened
              reason: ""
          waives:
            - "constraint-tightened kind example.com/v1/Queue spec.name"
    - command: diff new.yaml old.yaml
      causes:
        - "1c8ec37b9a0c constraint-loosened kind example.com/v1/Queue spec.name"
- name: conversion-missing
  files:
    old.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues}
        conversion: {strategy: None}
        versions:
          - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}}
    new.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues}
        conversion: {strategy: None}
        versions:
          - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}}
          - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {depth: {type: integer}}}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "4321313c3099 conversion-missing crd queues.example.com"
        - "652691297bc7 kind-added kind example.com/v2/Queue"
      waivers:
        - printed: |
            - subject: queues.example.com
              path: ""
              rule: conversion-missing
              subjectKind: crd
              reason: ""
          waives:
            - "conversion-missing crd queues.example.com"
    - command: diff new.yaml old.yaml
      causes:
        - "aea3c134d9a9 kind-removed kind example.com/v2/Queue"
      waivers:
        - printed: |
            - subject: example.com/v2/Queue
              path: ""
              rule: kind-removed
              reason: ""
          waives:
            - "kind-removed kind example.com/v2/Queue"
- name: crd-refused.cel
  files:
    old.yaml: |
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
                    name: {type: string}
    new.yaml: |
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
                    name: {type: string}
                    extra: {type: string, x-kubernetes-validations: [{rule: "self.size( == 1"}]}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "65b7ec1f0976 crd-refused crd queues.example.com spec.extra"
        - "8b409438b53b property-added kind example.com/v1/Queue spec.extra"
      waivers:
        - printed: |
            - subject: queues.example.com
              path: spec.extra
              rule: crd-refused
              subjectKind: crd
              reason: ""
          waives:
            - "crd-refused crd queues.example.com spec.extra"
    - command: diff new.yaml old.yaml
      causes:
        - "8ab92e5ff9c4 property-removed kind example.com/v1/Queue spec.extra"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.extra
              rule: property-removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Queue spec.extra"
- name: crd-refused.cost
  files:
    old.yaml: |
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
                    name: {type: string}
    new.yaml: |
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
                    name: {type: string}
                    extra: {type: array, items: {type: string}, x-kubernetes-validations: [{rule: "self.all(a, self.exists_one(b, a == b))"}]}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "3cd8ed06e2b8 crd-refused crd queues.example.com"
        - "3cd8ed06e2b8 crd-refused crd queues.example.com spec.extra"
        - "8b409438b53b property-added kind example.com/v1/Queue spec.extra"
      waivers:
        - printed: |
            - subject: queues.example.com
              path: '*'
              rule: crd-refused
              fields: ["", extra]
              cause: "3cd8ed06e2b8" # 2 places
              reason: ""
          waives:
            - "crd-refused crd queues.example.com"
            - "crd-refused crd queues.example.com spec.extra"
    - command: diff new.yaml old.yaml
      causes:
        - "33da1081d8da property-removed kind example.com/v1/Queue spec.extra"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.extra
              rule: property-removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Queue spec.extra"
- name: crd-refused.list-key
  files:
    old.yaml: |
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
                    name: {type: string}
    new.yaml: |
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
                    name: {type: string}
                    extra: {type: array, items: {type: object, properties: {id: {type: string}}}, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [id]}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "805172c0e57e crd-refused crd queues.example.com spec.extra.id"
        - "8b409438b53b property-added kind example.com/v1/Queue spec.extra"
      waivers:
        - printed: |
            - subject: queues.example.com
              path: spec.extra.id
              rule: crd-refused
              subjectKind: crd
              reason: ""
          waives:
            - "crd-refused crd queues.example.com spec.extra.id"
    - command: diff new.yaml old.yaml
      causes:
        - "fa0b5bd49832 property-removed kind example.com/v1/Queue spec.extra"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.extra
              rule: property-removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Queue spec.extra"
- name: crd-refused.pattern
  files:
    old.yaml: |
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
                    name: {type: string}
    new.yaml: |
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
                    name: {type: string}
                    extra: {type: string, pattern: "^(?!acme-).*$"}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "65b7ec1f0976 crd-refused crd queues.example.com spec.extra"
        - "8b409438b53b property-added kind example.com/v1/Queue spec.extra"
      waivers:
        - printed: |
            - subject: queues.example.com
              path: spec.extra
              rule: crd-refused
              subjectKind: crd
              reason: ""
          waives:
            - "crd-refused crd queues.example.com spec.extra"
    - command: diff new.yaml old.yaml
      causes:
        - "8ab92e5ff9c4 property-removed kind example.com/v1/Queue spec.extra"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.extra
              rule: property-removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Queue spec.extra"
- name: crd-refused
  files:
    old.yaml: |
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
                    name: {type: string}
    new.yaml: |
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
                    name: {type: string}
                    tier: {type: string, enum: [Basic, Premium], default: basic}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "06b97da211f3 crd-refused crd queues.example.com spec.tier"
        - "f533e1d4e5f3 property-added kind example.com/v1/Queue spec.tier"
      waivers:
        - printed: |
            - subject: queues.example.com
              path: spec.tier
              rule: crd-refused
              subjectKind: crd
              reason: ""
          waives:
            - "crd-refused crd queues.example.com spec.tier"
    - command: diff new.yaml old.yaml
      causes:
        - "0f1f3edeefad property-removed kind example.com/v1/Queue spec.tier"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.tier
              rule: property-removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Queue spec.tier"
- name: crd-refused.untyped
  files:
    old.yaml: |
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
                    name: {type: string}
    new.yaml: |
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
                    name: {type: string}
                    extra: {description: Anything.}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "65b7ec1f0976 crd-refused crd queues.example.com spec.extra"
        - "8b409438b53b property-added kind example.com/v1/Queue spec.extra"
      waivers:
        - printed: |
            - subject: queues.example.com
              path: spec.extra
              rule: crd-refused
              subjectKind: crd
              reason: ""
          waives:
            - "crd-refused crd queues.example.com spec.extra"
    - command: diff new.yaml old.yaml
      causes:
        - "1aabfec4a189 property-removed kind example.com/v1/Queue spec.extra"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.extra
              rule: property-removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Queue spec.extra"
- name: crd-removed.claim
  files:
    old.yaml: |
      apiVersion: apiextensions.crossplane.io/v1
      kind: CompositeResourceDefinition
      metadata: {name: xqueues.example.com}
      spec:
        group: example.com
        names: {kind: XQueue, plural: xqueues}
        claimNames: {kind: Queue, plural: queues}
        versions: [{name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object}}}]
    new.yaml: |
      apiVersion: apiextensions.crossplane.io/v1
      kind: CompositeResourceDefinition
      metadata: {name: xqueues.example.com}
      spec:
        group: example.com
        names: {kind: XQueue, plural: xqueues}
        versions: [{name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object}}}]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "3508de32e229 crd-removed crd queues.example.com"
      waivers:
        - printed: |
            - subject: queues.example.com
              path: ""
              rule: crd-removed
              subjectKind: crd
              reason: ""
          waives:
            - "crd-removed crd queues.example.com"
    - command: diff new.yaml old.yaml
      causes:
        - "a5958e8f935b kind-added kind example.com/v1/Queue"
- name: crd-removed
  files:
    old.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: topics.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Topic, plural: topics}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
      ---
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    new.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: topics.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Topic, plural: topics}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "3508de32e229 crd-removed crd queues.example.com"
      waivers:
        - printed: |
            - subject: queues.example.com
              path: ""
              rule: crd-removed
              subjectKind: crd
              reason: ""
          waives:
            - "crd-removed crd queues.example.com"
    - command: diff new.yaml old.yaml
      causes:
        - "a5958e8f935b kind-added kind example.com/v1/Queue"
- name: crd-too-large
  files:
    old.yaml: |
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
                    name:
                      type: string
    new.yaml: |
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
                    name:
                      type: string
                      example: # 2,633 copies of one sentence stand in for long descriptions.
                        - &a The name of the queue, which has to be unique within its region and cannot be changed once the queue exists.
                        - &b [*a, *a, *a, *a, *a, *a, *a, *a]
                        - &c [*b, *b, *b, *b, *b, *b, *b, *b]
                        - &d [*c, *c, *c, *c, *c, *c, *c, *c]
                        - [*d, *d, *d, *d]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "4318565fbd08 crd-too-large crd queues.example.com"
      waivers:
        - printed: |
            - subject: queues.example.com
              path: ""
              rule: crd-too-large
              subjectKind: crd
              reason: ""
          waives:
            - "crd-too-large crd queues.example.com"
- name: default-changed.items
  files:
    old.yaml: |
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
                    zones: {type: array, items: {type: string, default: north}}
    new.yaml: |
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
                    zones: {type: array, items: {type: string, default: south}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "bc12b0e0a89f default-changed kind example.com/v1/Queue spec.zones"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.zones
              rule: default-changed
              reason: ""
          waives:
            - "default-changed kind example.com/v1/Queue spec.zones"
    - command: diff new.yaml old.yaml
      causes:
        - "b9b8cc26ee41 default-changed kind example.com/v1/Queue spec.zones"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.zones
              rule: default-changed
              reason: ""
          waives:
            - "default-changed kind example.com/v1/Queue spec.zones"
- name: default-changed
  files:
    old.yaml: |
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
                    fifo: {type: boolean}
    new.yaml: |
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
                    fifo: {type: boolean, default: false}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "9dc304051169 default-changed kind example.com/v1/Queue spec.fifo"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.fifo
              rule: default-changed
              reason: ""
          waives:
            - "default-changed kind example.com/v1/Queue spec.fifo"
    - command: diff new.yaml old.yaml
      causes:
        - "9f046b5cb7ca default-changed kind example.com/v1/Queue spec.fifo"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.fifo
              rule: default-changed
              reason: ""
          waives:
            - "default-changed kind example.com/v1/Queue spec.fifo"
- name: deprecated
  files:
    old.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues}
        conversion: {strategy: None}
        versions:
          - {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {depth: {type: integer}}}}}
          - name: v1
            served: true
            storage: false
            schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}
    new.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues}
        conversion: {strategy: None}
        versions:
          - {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {depth: {type: integer}}}}}
          - name: v1
            served: true
            storage: false
            deprecated: true
            schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "f04a33dc6ecc deprecated kind example.com/v1/Queue"
    - command: diff new.yaml old.yaml
      causes:
        - "1aab285a5abb deprecation-lifted kind example.com/v1/Queue"
- name: enum-introduced
  files:
    old.yaml: |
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
                    tier: {type: string}
    new.yaml: |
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
                    tier: {type: string, enum: [basic, premium]}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "e49368517f70 enum-introduced kind example.com/v1/Queue spec.tier"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.tier
              rule: enum-introduced
              reason: ""
          waives:
            - "enum-introduced kind example.com/v1/Queue spec.tier"
    - command: diff new.yaml old.yaml
      causes:
        - "b9cc0ae71a79 enum-lifted kind example.com/v1/Queue spec.tier"
- name: enum-introduced.widened
  files:
    old.yaml: |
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
                    tier: {type: string}
    new.yaml: |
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
                    tier: {x-kubernetes-preserve-unknown-fields: true, enum: [basic]}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "f115db19a6ce enum-introduced kind example.com/v1/Queue spec.tier"
        - "96ebfe4ff831 type-widened kind example.com/v1/Queue spec.tier"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.tier
              rule: enum-introduced
              reason: ""
          waives:
            - "enum-introduced kind example.com/v1/Queue spec.tier"
    - command: diff new.yaml old.yaml
      causes:
        - "2e6e186b9a85 type-narrowed kind example.com/v1/Queue spec.tier"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.tier
              rule: type-narrowed
              reason: ""
          waives:
            - "type-narrowed kind example.com/v1/Queue spec.tier"
- name: enum-value-added.with-rule
  files:
    old.yaml: |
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
                  required: [type]
                  properties:
                    type: {type: string, enum: [Plain]}
    new.yaml: |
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
                  required: [type]
                  properties:
                    type: {type: string, enum: [Plain, Signed]}
                    key: {type: string}
                  x-kubernetes-validations:
                    - rule: "self.type != 'Signed' || has(self.key)"
                    - rule: "has(self.key) == (self.type == 'Signed')"
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "e2fbb1cee020 property-added kind example.com/v1/Queue spec.key"
        - "7465db09af70 enum-value-added kind example.com/v1/Queue spec.type"
    - command: diff new.yaml old.yaml
      causes:
        - "c7baa72acc85 property-removed kind example.com/v1/Queue spec.key"
        - "2dc94ea9afef enum-value-removed kind example.com/v1/Queue spec.type"
        - "d0162ab7f646 constraint-loosened kind example.com/v1/Queue spec"
        - "8ea0e916f8f9 constraint-loosened kind example.com/v1/Queue spec"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.key
              rule: property-removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Queue spec.key"
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.type
              rule: enum-value-removed
              reason: ""
          waives:
            - "enum-value-removed kind example.com/v1/Queue spec.type"
- name: enum-value-removed.allof
  files:
    old.yaml: |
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
                    mode: {type: string, allOf: [{enum: [Keep, Drop]}, {enum: [Keep, Drop]}]}
    new.yaml: |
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
                    mode: {type: string, allOf: [{enum: [Keep, Drop]}, {enum: [Keep]}]}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "83387261532b enum-value-removed kind example.com/v1/Queue spec.mode"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.mode
              rule: enum-value-removed
              reason: ""
          waives:
            - "enum-value-removed kind example.com/v1/Queue spec.mode"
    - command: diff new.yaml old.yaml
      causes:
        - "89d1f88f3bc3 enum-value-added kind example.com/v1/Queue spec.mode"
- name: enum-value-removed.booleans
  files:
    old.yaml: |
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
                    mode: {type: string, enum: ["on", "off"]}
    new.yaml: |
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
                    mode: {type: string, enum: [on, off]}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "66c9e6504826 enum-value-removed kind example.com/v1/Queue spec.mode"
        - "29cbebb491f3 enum-value-added kind example.com/v1/Queue spec.mode"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.mode
              rule: enum-value-removed
              reason: ""
          waives:
            - "enum-value-removed kind example.com/v1/Queue spec.mode"
    - command: diff new.yaml old.yaml
      causes:
        - "efaf6a235b87 enum-value-removed kind example.com/v1/Queue spec.mode"
        - "10dbfc8fae7b enum-value-added kind example.com/v1/Queue spec.mode"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.mode
              rule: enum-value-removed
              reason: ""
          waives:
            - "enum-value-removed kind example.com/v1/Queue spec.mode"
- name: enum-value-removed
  files:
    old.yaml: |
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
                    tier: {type: string, enum: [basic, premium]}
    new.yaml: |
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
                    tier: {type: string, enum: [basic]}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "4cd46e06e7c3 enum-value-removed kind example.com/v1/Queue spec.tier"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.tier
              rule: enum-value-removed
              reason: ""
          waives:
            - "enum-value-removed kind example.com/v1/Queue spec.tier"
    - command: diff new.yaml old.yaml
      causes:
        - "e0f72afc15b6 enum-value-added kind example.com/v1/Queue spec.tier"
- name: feature-added.scale-selector
  files:
    old.yaml: |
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
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
            subresources:
              scale:
                specReplicasPath: .spec.size
                statusReplicasPath: .status.size
    new.yaml: |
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
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
            subresources:
              scale:
                specReplicasPath: .spec.size
                statusReplicasPath: .status.size
                labelSelectorPath: .status.selector
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "3babe04e7bd2 feature-added kind example.com/v1/Queue"
    - command: diff new.yaml old.yaml
      causes:
        - "d800942095d2 unexplained-change kind example.com/v1/Queue"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: ""
              rule: unexplained-change
              reason: ""
          waives:
            - "unexplained-change kind example.com/v1/Queue"
- name: input-optional.with-choice
  files:
    old.yaml: |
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
                  required: [url]
                  properties:
                    url: {type: string}
    new.yaml: |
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
                    url: {type: string}
                    path: {type: string}
                  x-kubernetes-validations:
                    - rule: "(has(self.url) && !has(self.path)) || (!has(self.url) && has(self.path))"
                    - rule: "has(self.path) || has(self.url)"
                    - rule: "has(self.url) != has(self.path)"
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "553183f7f90c property-added kind example.com/v1/Queue spec.path"
        - "a6f0e34dd18f input-optional kind example.com/v1/Queue spec.url"
    - command: diff new.yaml old.yaml
      causes:
        - "1b3392d20a33 property-removed kind example.com/v1/Queue spec.path"
        - "cfe436d6a17e input-required kind example.com/v1/Queue spec.url"
        - "c2c901ba45ba constraint-loosened kind example.com/v1/Queue spec"
        - "e0ca5a550950 constraint-loosened kind example.com/v1/Queue spec"
        - "628b87c2a96c constraint-loosened kind example.com/v1/Queue spec"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.path
              rule: property-removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Queue spec.path"
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.url
              rule: input-required
              reason: ""
          waives:
            - "input-required kind example.com/v1/Queue spec.url"
- name: input-required.cel
  files:
    old.yaml: |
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
                  properties: {zone: {type: string}}
    new.yaml: |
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
                  properties: {zone: {type: string}}
                  x-kubernetes-validations: [{rule: has(self.zone)}]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "e274b8d46d02 input-required kind example.com/v1/Queue spec.zone"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.zone
              rule: input-required
              reason: ""
          waives:
            - "input-required kind example.com/v1/Queue spec.zone"
    - command: diff new.yaml old.yaml
      causes:
        - "64f4816d8e0f input-optional kind example.com/v1/Queue spec.zone"
- name: input-required.no-exception
  files:
    old.yaml: |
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
                  properties: {zone: {type: string}, policy: {type: string, default: Full}}
                  x-kubernetes-validations: [{rule: "self.policy == 'Observe' || has(self.zone)"}]
    new.yaml: |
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
                  properties: {zone: {type: string}, policy: {type: string, default: Full}}
                  required: [zone]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "bd1349493fc5 input-required kind example.com/v1/Queue spec.zone"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.zone
              rule: input-required
              reason: ""
          waives:
            - "input-required kind example.com/v1/Queue spec.zone"
    - command: diff new.yaml old.yaml
      causes:
        - "294ab5b08a89 constraint-loosened kind example.com/v1/Queue spec.zone"
- name: input-required
  files:
    old.yaml: |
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
                  properties: {region: {type: string}}
    new.yaml: |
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
                  properties: {region: {type: string}}
                  required: [region]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "207390dda0da input-required kind example.com/v1/Queue spec.region"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.region
              rule: input-required
              reason: ""
          waives:
            - "input-required kind example.com/v1/Queue spec.region"
    - command: diff new.yaml old.yaml
      causes:
        - "6b68630aacf7 input-optional kind example.com/v1/Queue spec.region"
- name: input-required.upjet
  files:
    old.yaml: |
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
                  required: [forProvider]
                  properties:
                    policies: {type: array, maxItems: 9, items: {type: string, maxLength: 9}, default: ["*"]}
                    forProvider: {type: object, properties: {location: {type: string}}}
                    initProvider: {type: object, properties: {location: {type: string}}}
    new.yaml: |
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
                  required: [forProvider]
                  properties:
                    policies: {type: array, maxItems: 9, items: {type: string, maxLength: 9}, default: ["*"]}
                    forProvider: {type: object, properties: {location: {type: string}}}
                    initProvider: {type: object, properties: {location: {type: string}}}
                  x-kubernetes-validations:
                    - rule: "!('*' in self.policies) || has(self.forProvider.location) || (has(self.initProvider) && has(self.initProvider.location))"
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "536e5420e83b input-required kind example.com/v1/Queue spec.forProvider.location"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.forProvider.location
              rule: input-required
              reason: ""
          waives:
            - "input-required kind example.com/v1/Queue spec.forProvider.location"
    - command: diff new.yaml old.yaml
      causes:
        - "8c58ab554921 input-optional kind example.com/v1/Queue spec.forProvider.location"
- name: kind-removed
  files:
    old.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues}
        versions:
          - {name: v1, served: true, storage: true, schema: &any {openAPIV3Schema: {type: object}}}
          - {name: v1beta1, served: true, storage: false, schema: *any}
    new.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues}
        versions:
          - {name: v1, served: true, storage: true, schema: &any {openAPIV3Schema: {type: object}}}
          - {name: v1beta1, served: false, storage: false, schema: *any}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "90e607ff17e2 kind-removed kind example.com/v1beta1/Queue"
      waivers:
        - printed: |
            - subject: example.com/v1beta1/Queue
              path: ""
              rule: kind-removed
              reason: ""
          waives:
            - "kind-removed kind example.com/v1beta1/Queue"
    - command: diff new.yaml old.yaml
      causes:
        - "da10c1e52278 kind-added kind example.com/v1beta1/Queue"
- name: merge-changed
  files:
    old.yaml: |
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
                    zones: {type: array, items: {type: string}}
    new.yaml: |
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
                    zones: {type: array, items: {type: string}, x-kubernetes-list-type: set}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "56fcd84b0aa0 merge-changed kind example.com/v1/Queue spec.zones"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.zones
              rule: merge-changed
              reason: ""
          waives:
            - "merge-changed kind example.com/v1/Queue spec.zones"
    - command: diff new.yaml old.yaml
      causes:
        - "31cff29dac53 merge-changed kind example.com/v1/Queue spec.zones"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.zones
              rule: merge-changed
              reason: ""
          waives:
            - "merge-changed kind example.com/v1/Queue spec.zones"
- name: names-changed.plural
  files:
    old.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    new.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queuez.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queuez}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "241a200d1661 names-changed crd queues.example.com"
      waivers:
        - printed: |
            - subject: queues.example.com
              path: ""
              rule: names-changed
              subjectKind: crd
              reason: ""
          waives:
            - "names-changed crd queues.example.com"
    - command: diff new.yaml old.yaml
      causes:
        - "5b02d8b0cfa6 names-changed crd queuez.example.com"
      waivers:
        - printed: |
            - subject: queuez.example.com
              path: ""
              rule: names-changed
              subjectKind: crd
              reason: ""
          waives:
            - "names-changed crd queuez.example.com"
- name: names-changed
  files:
    old.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    new.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Mailbox, plural: queues}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "e807c3e7a277 names-changed crd queues.example.com"
      waivers:
        - printed: |
            - subject: queues.example.com
              path: ""
              rule: names-changed
              subjectKind: crd
              reason: ""
          waives:
            - "names-changed crd queues.example.com"
    - command: diff new.yaml old.yaml
      causes:
        - "c3ea83ec9c17 names-changed crd queues.example.com"
      waivers:
        - printed: |
            - subject: queues.example.com
              path: ""
              rule: names-changed
              subjectKind: crd
              reason: ""
          waives:
            - "names-changed crd queues.example.com"
- name: none.implied
  files:
    old.yaml: |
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
                    name: {type: string, pattern: "^[a-z]{2,8}(-x)?$"}
                    ref: {type: object, required: [id], properties: {id: {type: string, format: uuid}}}
                    code: {type: integer, enum: [301, 302]}
                    tier: {type: string, enum: [basic, premium]}
    new.yaml: |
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
                    name: {type: string, pattern: "^[a-z]{2,8}(-x)?$", minLength: 2, maxLength: 10}
                    ref: {type: object, required: [id], properties: {id: {type: string, format: uuid, minLength: 1}}, minProperties: 1, maxProperties: 1}
                    code: {type: integer, enum: [301, 302], minimum: 300, maximum: 399}
                    tier: {type: string, enum: [basic, premium], pattern: "^[a-z]+$"}
  runs:
    - command: diff new.yaml old.yaml
      causes:
        - "01bca12e4942 constraint-loosened kind example.com/v1/Queue spec.code"
        - "86ad2f2f0e1e constraint-loosened kind example.com/v1/Queue spec.code"
        - "e6350b79ef77 constraint-loosened kind example.com/v1/Queue spec.name"
        - "76a0254ad3b8 constraint-loosened kind example.com/v1/Queue spec.name"
        - "c8692e7cbfb0 constraint-loosened kind example.com/v1/Queue spec.ref"
        - "b1800cc12c9a constraint-loosened kind example.com/v1/Queue spec.ref"
        - "62fb9ba0edcb constraint-loosened kind example.com/v1/Queue spec.ref.id"
- name: none.refuses-nothing-new
  files:
    old.yaml: |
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
                    tier: {type: string, enum: [basic, premium]}
                    port: {type: integer, minimum: 1, maximum: 65535}
                    depth: {type: integer, minimum: 0, exclusiveMinimum: true}
    new.yaml: |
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
                    tier: {type: string, enum: [basic, premium], minLength: 1, maxLength: 7}
                    port: {type: integer, minimum: 1, maximum: 65535, format: int32}
                    depth: {type: integer, minimum: 1}
  runs:
    - command: diff new.yaml old.yaml
      causes:
        - "f50e90fa0cc2 constraint-loosened kind example.com/v1/Queue spec.port"
        - "562dc69c6668 constraint-loosened kind example.com/v1/Queue spec.tier"
        - "62fb9ba0edcb constraint-loosened kind example.com/v1/Queue spec.tier"
- name: pattern-changed
  files:
    old.yaml: |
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
                    name: {type: string, pattern: "^[a-z0-9]+$"}
    new.yaml: |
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
                    name: {type: string, pattern: "^[a-z]+$"}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "650682185af0 pattern-changed kind example.com/v1/Queue spec.name"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.name
              rule: pattern-changed
              reason: ""
          waives:
            - "pattern-changed kind example.com/v1/Queue spec.name"
    - command: diff new.yaml old.yaml
      causes:
        - "9060bd22031c pattern-changed kind example.com/v1/Queue spec.name"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.name
              rule: pattern-changed
              reason: ""
          waives:
            - "pattern-changed kind example.com/v1/Queue spec.name"
- name: property-added.already-refused
  files:
    old.yaml: |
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
                    extra: {description: Anything.}
    new.yaml: |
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
                    extra: {description: Anything.}
                    name: {type: string}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "c99717db9dd8 property-added kind example.com/v1/Queue spec.name"
    - command: diff new.yaml old.yaml
      causes:
        - "ecc8b35cf74a property-removed kind example.com/v1/Queue spec.name"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.name
              rule: property-removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Queue spec.name"
- name: property-added.defaulted
  files:
    old.yaml: |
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
                    name: {type: string}
    new.yaml: |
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
                    name: {type: string}
                    region: {type: string, default: north}
                  required: [region]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "50ae6e9b0323 property-added kind example.com/v1/Queue spec.region"
    - command: diff new.yaml old.yaml
      causes:
        - "b6fec91183d3 property-removed kind example.com/v1/Queue spec.region"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.region
              rule: property-removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Queue spec.region"
- name: property-added.named-in-branch
  files:
    old.yaml: |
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
                    secret: {type: string}
                  oneOf: [{properties: {secret: {}}}]
    new.yaml: |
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
                    secret: {type: string}
                    image: {type: string}
                  oneOf: [{properties: {secret: {}, image: {}}}]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "dfc5df9326b2 property-added kind example.com/v1/Queue spec.image"
    - command: diff new.yaml old.yaml
      causes:
        - "e51d74ac4046 property-removed kind example.com/v1/Queue spec.image"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.image
              rule: property-removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Queue spec.image"
- name: property-added.open
  files:
    old.yaml: |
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
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    name: {type: string}
    new.yaml: |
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
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    name: {type: string}
                    extra: {x-kubernetes-preserve-unknown-fields: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "8b409438b53b property-added kind example.com/v1/Queue spec.extra"
    - command: diff new.yaml old.yaml
      causes:
        - "ca321493db72 property-undeclared kind example.com/v1/Queue spec.extra"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.extra
              rule: property-undeclared
              reason: ""
          waives:
            - "property-undeclared kind example.com/v1/Queue spec.extra"
- name: property-added.with-rule
  files:
    old.yaml: |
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
                    url: {type: string}
    new.yaml: |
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
                    url: {type: string}
                    path: {type: string}
                  x-kubernetes-validations:
                    - rule: "!(has(self.url) && has(self.path))"
                    - rule: "has(self.path) ? self.path != '' : true"
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "553183f7f90c property-added kind example.com/v1/Queue spec.path"
    - command: diff new.yaml old.yaml
      causes:
        - "1b3392d20a33 property-removed kind example.com/v1/Queue spec.path"
        - "8c18adea4f34 constraint-loosened kind example.com/v1/Queue spec"
        - "f2cba3bafaaf constraint-loosened kind example.com/v1/Queue spec"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.path
              rule: property-removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Queue spec.path"
- name: property-removed
  files:
    old.yaml: |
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
                    name: {type: string}
                    fifo: {type: boolean}
    new.yaml: |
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
                    name: {type: string}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "8c9b54720b1e property-removed kind example.com/v1/Queue spec.fifo"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.fifo
              rule: property-removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Queue spec.fifo"
    - command: diff new.yaml old.yaml
      causes:
        - "5c0aeeaf4c1e property-added kind example.com/v1/Queue spec.fifo"
- name: property-removed.v1beta1
  files:
    old.yaml: |
      apiVersion: apiextensions.k8s.io/v1beta1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        names: {kind: Queue, plural: queues}
        version: v1
        validation:
          openAPIV3Schema:
            properties:
              fifo: {type: boolean}
    new.yaml: |
      apiVersion: apiextensions.k8s.io/v1beta1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        names: {kind: Queue, plural: queues}
        version: v1
        validation:
          openAPIV3Schema:
            properties:
              delay: {type: integer}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "8c9b54720b1e property-removed kind example.com/v1/Queue fifo"
        - "de5ac6823262 property-added kind example.com/v1/Queue delay"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: fifo
              rule: property-removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Queue fifo"
    - command: diff new.yaml old.yaml
      causes:
        - "b65a47b7a490 property-removed kind example.com/v1/Queue delay"
        - "5c0aeeaf4c1e property-added kind example.com/v1/Queue fifo"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: delay
              rule: property-removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Queue delay"
- name: property-removed.xrd
  files:
    old.yaml: |
      apiVersion: apiextensions.crossplane.io/v1
      kind: CompositeResourceDefinition
      metadata: {name: xqueues.example.com}
      spec:
        group: example.com
        names: {kind: XQueue, plural: xqueues}
        claimNames: {kind: Queue, plural: queues}
        connectionSecretKeys: [url, token]
        versions:
          - name: v1
            served: true
            referenceable: true
            schema:
              openAPIV3Schema:
                properties:
                  spec:
                    x-kubernetes-validations: [{rule: "!has(self.compositionRef) || self.size > 0"}]
                    properties:
                      size: {type: integer}
                      zone: {type: string}
    new.yaml: |
      apiVersion: apiextensions.crossplane.io/v1
      kind: CompositeResourceDefinition
      metadata: {name: xqueues.example.com}
      spec:
        group: example.com
        names: {kind: XQueue, plural: xqueues}
        claimNames: {kind: Queue, plural: queues}
        connectionSecretKeys: [url]
        versions:
          - name: v1
            served: true
            referenceable: true
            schema:
              openAPIV3Schema:
                properties:
                  spec:
                    x-kubernetes-validations: [{rule: "!has(self.compositionRef) || self.size > 0"}]
                    properties:
                      size: {type: integer}
                      extra: {description: Anything.}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "a654658bce11 property-removed kind example.com/v1/Queue spec.zone"
        - "a654658bce11 property-removed kind example.com/v1/XQueue spec.zone"
        - "65b7ec1f0976 crd-refused crd queues.example.com spec.extra"
        - "65b7ec1f0976 crd-refused crd xqueues.example.com spec.extra"
        - "28dab685abdc unexplained-change crd queues.example.com"
        - "704813358708 unexplained-change crd xqueues.example.com"
        - "8b409438b53b property-added kind example.com/v1/Queue spec.extra"
        - "8b409438b53b property-added kind example.com/v1/XQueue spec.extra"
      waivers:
        - printed: |
            - subject: example.com/v1/*
              path: spec.zone
              rule: property-removed
              cause: "a654658bce11" # 2 places: was removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Queue spec.zone"
            - "property-removed kind example.com/v1/XQueue spec.zone"
        - printed: |
            - subject: '*.example.com'
              path: spec.extra
              rule: crd-refused
              cause: "65b7ec1f0976" # 2 places: makes the API server refuse the CRD
              reason: ""
          waives:
            - "crd-refused crd queues.example.com spec.extra"
            - "crd-refused crd xqueues.example.com spec.extra"
        - printed: |
            - subject: queues.example.com
              path: ""
              rule: unexplained-change
              subjectKind: crd
              reason: ""
          waives:
            - "unexplained-change crd queues.example.com"
        - printed: |
            - subject: xqueues.example.com
              path: ""
              rule: unexplained-change
              subjectKind: crd
              reason: ""
          waives:
            - "unexplained-change crd xqueues.example.com"
    - command: diff new.yaml old.yaml
      causes:
        - "1aabfec4a189 property-removed kind example.com/v1/Queue spec.extra"
        - "1aabfec4a189 property-removed kind example.com/v1/XQueue spec.extra"
        - "56fff9237e40 property-added kind example.com/v1/Queue spec.zone"
        - "56fff9237e40 property-added kind example.com/v1/XQueue spec.zone"
      waivers:
        - printed: |
            - subject: example.com/v1/*
              path: spec.extra
              rule: property-removed
              cause: "1aabfec4a189" # 2 places: was removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Queue spec.extra"
            - "property-removed kind example.com/v1/XQueue spec.extra"
- name: property-renamed
  files:
    old.yaml: |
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
                    kmsKeyID: {type: string}
    new.yaml: |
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
                    kmsKeyId: {type: string}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "668bffc7a27b property-renamed kind example.com/v1/Queue spec.kmsKeyID"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.kmsKeyID
              rule: property-renamed
              reason: ""
          waives:
            - "property-renamed kind example.com/v1/Queue spec.kmsKeyID"
    - command: diff new.yaml old.yaml
      causes:
        - "d29a8272c691 property-renamed kind example.com/v1/Queue spec.kmsKeyId"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.kmsKeyId
              rule: property-renamed
              reason: ""
          waives:
            - "property-renamed kind example.com/v1/Queue spec.kmsKeyId"
- name: property-undeclared
  files:
    old.yaml: |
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
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    name: {type: string}
                    fifo: {type: boolean}
    new.yaml: |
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
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    name: {type: string}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "cbe8d9360637 property-undeclared kind example.com/v1/Queue spec.fifo"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.fifo
              rule: property-undeclared
              reason: ""
          waives:
            - "property-undeclared kind example.com/v1/Queue spec.fifo"
    - command: diff new.yaml old.yaml
      causes:
        - "91387a144a28 validation-changed kind example.com/v1/Queue spec.fifo"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.fifo
              rule: validation-changed
              reason: ""
          waives:
            - "validation-changed kind example.com/v1/Queue spec.fifo"
- name: pruning-enabled
  files:
    old.yaml: |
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
                  x-kubernetes-preserve-unknown-fields: true
                  properties: {name: {type: string}}
    new.yaml: |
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
                  properties: {name: {type: string}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "554a19faee09 pruning-enabled kind example.com/v1/Queue spec"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec
              rule: pruning-enabled
              reason: ""
          waives:
            - "pruning-enabled kind example.com/v1/Queue spec"
    - command: diff new.yaml old.yaml
      causes:
        - "b99f539afa52 constraint-loosened kind example.com/v1/Queue spec"
- name: pruning-enabled.v1beta1
  files:
    old.yaml: |
      apiVersion: apiextensions.k8s.io/v1beta1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues}
        version: v1
        validation: {openAPIV3Schema: {properties: {spec: {type: object}}}}
    new.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object}}}}}]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "57b27cd140de pruning-enabled kind example.com/v1/Queue"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: ""
              rule: pruning-enabled
              reason: ""
          waives:
            - "pruning-enabled kind example.com/v1/Queue"
    - command: diff new.yaml old.yaml
      causes:
        - "d826836091fe crd-refused crd queues.example.com"
        - "b99f539afa52 constraint-loosened kind example.com/v1/Queue"
      waivers:
        - printed: |
            - subject: queues.example.com
              path: ""
              rule: crd-refused
              subjectKind: crd
              reason: ""
          waives:
            - "crd-refused crd queues.example.com"
- name: required-input-added
  files:
    old.yaml: |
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
                    name: {type: string}
    new.yaml: |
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
                    name: {type: string}
                    region: {type: string}
                  required: [region]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "68511eb1801d required-input-added kind example.com/v1/Queue spec.region"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.region
              rule: required-input-added
              reason: ""
          waives:
            - "required-input-added kind example.com/v1/Queue spec.region"
    - command: diff new.yaml old.yaml
      causes:
        - "b6fec91183d3 property-removed kind example.com/v1/Queue spec.region"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.region
              rule: property-removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Queue spec.region"
- name: scope-changed
  files:
    old.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    new.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Cluster
        names: {kind: Queue, plural: queues}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "941b5e926d62 scope-changed crd queues.example.com"
      waivers:
        - printed: |
            - subject: queues.example.com
              path: ""
              rule: scope-changed
              subjectKind: crd
              reason: ""
          waives:
            - "scope-changed crd queues.example.com"
    - command: diff new.yaml old.yaml
      causes:
        - "969d8ca9e59a scope-changed crd queues.example.com"
      waivers:
        - printed: |
            - subject: queues.example.com
              path: ""
              rule: scope-changed
              subjectKind: crd
              reason: ""
          waives:
            - "scope-changed crd queues.example.com"
- name: scope-changed.xrd
  files:
    old.yaml: |
      apiVersion: apiextensions.crossplane.io/v1
      kind: CompositeResourceDefinition
      metadata: {name: xqueues.example.com}
      spec:
        group: example.com
        names: {kind: XQueue, plural: xqueues}
        versions: [{name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object}}}]
    new.yaml: |
      apiVersion: apiextensions.crossplane.io/v2
      kind: CompositeResourceDefinition
      metadata: {name: xqueues.example.com}
      spec:
        group: example.com
        names: {kind: XQueue, plural: xqueues}
        versions: [{name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object}}}]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "382ccdca8a65 scope-changed crd xqueues.example.com"
      waivers:
        - printed: |
            - subject: xqueues.example.com
              path: ""
              rule: scope-changed
              subjectKind: crd
              reason: ""
          waives:
            - "scope-changed crd xqueues.example.com"
    - command: diff new.yaml old.yaml
      causes:
        - "6a015f2d675b scope-changed crd xqueues.example.com"
      waivers:
        - printed: |
            - subject: xqueues.example.com
              path: ""
              rule: scope-changed
              subjectKind: crd
              reason: ""
          waives:
            - "scope-changed crd xqueues.example.com"
- name: selectable-field-removed
  files:
    old.yaml: |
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
            schema: {openAPIV3Schema: {type: object, properties: {tier: {type: string}}}}
            selectableFields: [{jsonPath: .tier}]
    new.yaml: |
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
            schema: {openAPIV3Schema: {type: object, properties: {tier: {type: string}}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "5473242031e9 selectable-field-removed kind example.com/v1/Queue"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: ""
              rule: selectable-field-removed
              reason: ""
          waives:
            - "selectable-field-removed kind example.com/v1/Queue"
    - command: diff new.yaml old.yaml
      causes:
        - "6b114064515a feature-added kind example.com/v1/Queue"
- name: short-name-removed
  files:
    old.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues, shortNames: [mq]}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    new.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "f8beff7063da short-name-removed crd queues.example.com"
      waivers:
        - printed: |
            - subject: queues.example.com
              path: ""
              rule: short-name-removed
              subjectKind: crd
              reason: ""
          waives:
            - "short-name-removed crd queues.example.com"
    - command: diff new.yaml old.yaml
      causes:
        - "73ac92d6beae kubectl-name-added crd queues.example.com"
- name: storage-version-moved
  files:
    old.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues}
        versions:
          - {name: v1, served: true, storage: true, schema: &any {openAPIV3Schema: {type: object}}}
          - {name: v2, served: true, storage: false, schema: *any}
    new.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues}
        versions:
          - {name: v1, served: true, storage: false, schema: &any {openAPIV3Schema: {type: object}}}
          - {name: v2, served: true, storage: true, schema: *any}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "dd33e7f56564 storage-version-moved crd queues.example.com"
    - command: diff new.yaml old.yaml
      causes:
        - "d338bfa79364 storage-version-moved crd queues.example.com"
- name: storage-version-new
  files:
    old.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues}
        versions:
          - {name: v1, served: true, storage: true, schema: &any {openAPIV3Schema: {type: object}}}
    new.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues}
        versions:
          - {name: v1, served: true, storage: false, schema: &any {openAPIV3Schema: {type: object}}}
          - {name: v2, served: true, storage: true, schema: *any}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "d5ed531b3a5a storage-version-new crd queues.example.com"
        - "652691297bc7 kind-added kind example.com/v2/Queue"
      waivers:
        - printed: |
            - subject: queues.example.com
              path: ""
              rule: storage-version-new
              subjectKind: crd
              reason: ""
          waives:
            - "storage-version-new crd queues.example.com"
    - command: diff new.yaml old.yaml
      causes:
        - "f7df175d4e17 storage-version-removed kind example.com/v2/Queue"
        - "d338bfa79364 storage-version-moved crd queues.example.com"
      waivers:
        - printed: |
            - subject: example.com/v2/Queue
              path: ""
              rule: storage-version-removed
              reason: ""
          waives:
            - "storage-version-removed kind example.com/v2/Queue"
- name: storage-version-removed
  files:
    old.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues}
        versions:
          - {name: v1, served: true, storage: false, schema: &any {openAPIV3Schema: {type: object}}}
          - {name: v1beta1, served: true, storage: true, schema: *any}
    new.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues}
        versions:
          - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "4591a98565a1 storage-version-removed kind example.com/v1beta1/Queue"
        - "f3e843fbac4e storage-version-moved crd queues.example.com"
      waivers:
        - printed: |
            - subject: example.com/v1beta1/Queue
              path: ""
              rule: storage-version-removed
              reason: ""
          waives:
            - "storage-version-removed kind example.com/v1beta1/Queue"
    - command: diff new.yaml old.yaml
      causes:
        - "09efe89106c4 storage-version-new crd queues.example.com"
        - "da10c1e52278 kind-added kind example.com/v1beta1/Queue"
      waivers:
        - printed: |
            - subject: queues.example.com
              path: ""
              rule: storage-version-new
              subjectKind: crd
              reason: ""
          waives:
            - "storage-version-new crd queues.example.com"
- name: subresource-removed
  files:
    old.yaml: |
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
            schema: {openAPIV3Schema: {type: object}}
            subresources: {status: {}}
    new.yaml: |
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
            schema: {openAPIV3Schema: {type: object}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "61fad76193de subresource-removed kind example.com/v1/Queue"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: ""
              rule: subresource-removed
              reason: ""
          waives:
            - "subresource-removed kind example.com/v1/Queue"
    - command: diff new.yaml old.yaml
      causes:
        - "dece31cca88d feature-added kind example.com/v1/Queue"
- name: type-changed.in-map
  files:
    old.yaml: |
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
                    limits: {type: object, properties: {cpu: {type: integer}, memory: {type: string}}}
    new.yaml: |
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
                    limits: {type: object, additionalProperties: {type: string}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "445024f91913 type-changed kind example.com/v1/Queue spec.limits.cpu"
        - "1af6516e6b4f type-widened kind example.com/v1/Queue spec.limits"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.limits.cpu
              rule: type-changed
              reason: ""
          waives:
            - "type-changed kind example.com/v1/Queue spec.limits.cpu"
    - command: diff new.yaml old.yaml
      causes:
        - "ef6a63b97198 type-changed kind example.com/v1/Queue spec.limits"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.limits
              rule: type-changed
              reason: ""
          waives:
            - "type-changed kind example.com/v1/Queue spec.limits"
- name: type-changed
  files:
    old.yaml: |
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
                    delay: {type: string}
    new.yaml: |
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
                    delay: {type: integer}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "c12ba1877804 type-changed kind example.com/v1/Queue spec.delay"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.delay
              rule: type-changed
              reason: ""
          waives:
            - "type-changed kind example.com/v1/Queue spec.delay"
    - command: diff new.yaml old.yaml
      causes:
        - "445024f91913 type-changed kind example.com/v1/Queue spec.delay"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.delay
              rule: type-changed
              reason: ""
          waives:
            - "type-changed kind example.com/v1/Queue spec.delay"
- name: type-narrowed
  files:
    old.yaml: |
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
                    port: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
    new.yaml: |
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
                    port: {type: integer}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "e4359869b554 type-narrowed kind example.com/v1/Queue spec.port"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.port
              rule: type-narrowed
              reason: ""
          waives:
            - "type-narrowed kind example.com/v1/Queue spec.port"
    - command: diff new.yaml old.yaml
      causes:
        - "4ee663f2e493 type-widened kind example.com/v1/Queue spec.port"
- name: type-widened.any
  files:
    old.yaml: |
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
                    volumes: {type: array, items: {x-kubernetes-preserve-unknown-fields: true}}
    new.yaml: |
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
                    volumes: {x-kubernetes-preserve-unknown-fields: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "43d2bbb57460 type-widened kind example.com/v1/Queue spec.volumes"
    - command: diff new.yaml old.yaml
      causes:
        - "d0bccd707c96 type-narrowed kind example.com/v1/Queue spec.volumes"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.volumes
              rule: type-narrowed
              reason: ""
          waives:
            - "type-narrowed kind example.com/v1/Queue spec.volumes"
- name: type-widened.map
  files:
    old.yaml: |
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
                    limits: {type: object, properties: {cpu: {type: string}, memory: {type: string}}}
    new.yaml: |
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
                    limits: {type: object, additionalProperties: {type: string}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "1af6516e6b4f type-widened kind example.com/v1/Queue spec.limits"
    - command: diff new.yaml old.yaml
      causes:
        - "ef6a63b97198 type-changed kind example.com/v1/Queue spec.limits"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.limits
              rule: type-changed
              reason: ""
          waives:
            - "type-changed kind example.com/v1/Queue spec.limits"
- name: unexplained-change
  files:
    old.yaml: |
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
                    name: {type: string}
    new.yaml: |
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
                    name: {type: string, x-kubernetes-case-blind: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "608e449b875a unexplained-change kind example.com/v1/Queue spec.name"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.name
              rule: unexplained-change
              reason: ""
          waives:
            - "unexplained-change kind example.com/v1/Queue spec.name"
    - command: diff new.yaml old.yaml
      causes:
        - "10d55fce4505 unexplained-change kind example.com/v1/Queue spec.name"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.name
              rule: unexplained-change
              reason: ""
          waives:
            - "unexplained-change kind example.com/v1/Queue spec.name"
- name: unserved-version-removed
  files:
    old.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues}
        versions:
          - {name: v1, served: true, storage: true, schema: &any {openAPIV3Schema: {type: object}}}
          - {name: v1alpha1, served: false, storage: false, schema: *any}
    new.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues}
        versions:
          - {name: v1, served: true, storage: true, schema: &any {openAPIV3Schema: {type: object}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "fb7473130b16 unserved-version-removed kind example.com/v1alpha1/Queue"
      waivers:
        - printed: |
            - subject: example.com/v1alpha1/Queue
              path: ""
              rule: unserved-version-removed
              reason: ""
          waives:
            - "unserved-version-removed kind example.com/v1alpha1/Queue"
- name: validation-changed.added
  files:
    old.yaml: |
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
                  properties: {depth: {type: integer}}
    new.yaml: |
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
                  properties: {depth: {type: integer}}
                  x-kubernetes-validations: [{rule: self.depth < 10}]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "1aed746bd85d validation-changed kind example.com/v1/Queue spec"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec
              rule: validation-changed
              reason: ""
          waives:
            - "validation-changed kind example.com/v1/Queue spec"
    - command: diff new.yaml old.yaml
      causes:
        - "9b27f6aceddf constraint-loosened kind example.com/v1/Queue spec"
- name: validation-changed.choice-of-null
  files:
    old.yaml: |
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
                  required: [url]
                  properties:
                    url: {type: string, nullable: true}
    new.yaml: |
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
                  required: [url]
                  properties:
                    url: {type: string, nullable: true}
                    path: {type: string}
                  x-kubernetes-validations: [{rule: has(self.url) || has(self.path)}]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "45547d3eb930 validation-changed kind example.com/v1/Queue spec"
        - "553183f7f90c property-added kind example.com/v1/Queue spec.path"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec
              rule: validation-changed
              reason: ""
          waives:
            - "validation-changed kind example.com/v1/Queue spec"
    - command: diff new.yaml old.yaml
      causes:
        - "1b3392d20a33 property-removed kind example.com/v1/Queue spec.path"
        - "80cc4c7f3cb5 constraint-loosened kind example.com/v1/Queue spec"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.path
              rule: property-removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Queue spec.path"
- name: validation-changed.choice
  files:
    old.yaml: |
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
                    source:
                      type: object
                      properties: {url: {type: string}, path: {type: string}}
                    sink:
                      type: object
                      properties: {url: {type: string}, mode: {type: string, default: Local}}
    new.yaml: |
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
                    source:
                      type: object
                      properties: {url: {type: string}, path: {type: string}}
                      x-kubernetes-validations: [{rule: has(self.url) || has(self.path)}]
                    sink:
                      type: object
                      properties: {url: {type: string}, mode: {type: string, default: Local}}
                      x-kubernetes-validations: [{rule: "self.mode != 'Remote' || has(self.url)"}]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "d1b60b4d8a3b validation-changed kind example.com/v1/Queue spec.sink"
        - "45547d3eb930 validation-changed kind example.com/v1/Queue spec.source"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.sink
              rule: validation-changed
              reason: ""
          waives:
            - "validation-changed kind example.com/v1/Queue spec.sink"
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.source
              rule: validation-changed
              reason: ""
          waives:
            - "validation-changed kind example.com/v1/Queue spec.source"
    - command: diff new.yaml old.yaml
      causes:
        - "6387221c2b57 constraint-loosened kind example.com/v1/Queue spec.sink"
        - "80cc4c7f3cb5 constraint-loosened kind example.com/v1/Queue spec.source"
- name: validation-changed.failing-condition
  files:
    old.yaml: |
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
                    mode: {type: string}
    new.yaml: |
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
                    mode: {type: string}
                    tls: {type: string}
                  x-kubernetes-validations: [{rule: "self.mode == 'Plain' ? !has(self.tls) : true"}]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "2763b5e3f0fa validation-changed kind example.com/v1/Queue spec"
        - "b8b3f984bdf4 property-added kind example.com/v1/Queue spec.tls"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec
              rule: validation-changed
              reason: ""
          waives:
            - "validation-changed kind example.com/v1/Queue spec"
    - command: diff new.yaml old.yaml
      causes:
        - "2e5bf10bd86e property-removed kind example.com/v1/Queue spec.tls"
        - "8f7759176d4f constraint-loosened kind example.com/v1/Queue spec"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.tls
              rule: property-removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Queue spec.tls"
- name: validation-changed.nullable
  files:
    old.yaml: |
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
                  required: [zone]
                  properties: {zone: {type: string, nullable: true}}
    new.yaml: |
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
                  required: [zone]
                  properties: {zone: {type: string, nullable: true}}
                  x-kubernetes-validations: [{rule: has(self.zone)}]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "f2288baa3a2d validation-changed kind example.com/v1/Queue spec"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec
              rule: validation-changed
              reason: ""
          waives:
            - "validation-changed kind example.com/v1/Queue spec"
    - command: diff new.yaml old.yaml
      causes:
        - "05622d8f46da constraint-loosened kind example.com/v1/Queue spec"
- name: validation-changed.optional-enum
  files:
    old.yaml: |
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
                    type: {type: string, enum: [Plain]}
    new.yaml: |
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
                    type: {type: string, enum: [Plain]}
                  x-kubernetes-validations: [{rule: "self.type != 'Signed'"}]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "9f945cf8d6c0 validation-changed kind example.com/v1/Queue spec"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec
              rule: validation-changed
              reason: ""
          waives:
            - "validation-changed kind example.com/v1/Queue spec"
    - command: diff new.yaml old.yaml
      causes:
        - "0730dd194fb3 constraint-loosened kind example.com/v1/Queue spec"
- name: validation-changed.second-demand
  files:
    old.yaml: |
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
                  properties: {zone: {type: string}, mode: {type: string, default: Full}}
                  x-kubernetes-validations:
                    - rule: "self.mode == 'Observe' || has(self.zone)"
    new.yaml: |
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
                  properties: {zone: {type: string}, mode: {type: string, default: Full}}
                  x-kubernetes-validations:
                    - rule: "(self.mode == 'Observe' || has(self.zone)) && (self.mode == 'Import' || has(self.zone))"
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "e5d08004d2ec validation-changed kind example.com/v1/Queue spec"
        - "64f4816d8e0f input-optional kind example.com/v1/Queue spec.zone"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec
              rule: validation-changed
              reason: ""
          waives:
            - "validation-changed kind example.com/v1/Queue spec"
    - command: diff new.yaml old.yaml
      causes:
        - "e274b8d46d02 input-required kind example.com/v1/Queue spec.zone"
        - "9efe7cb3f714 constraint-loosened kind example.com/v1/Queue spec"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.zone
              rule: input-required
              reason: ""
          waives:
            - "input-required kind example.com/v1/Queue spec.zone"
- name: validation-changed
  files:
    old.yaml: |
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
                  properties: {depth: {type: integer}}
                  x-kubernetes-validations:
                    - {rule: self.depth < 100, message: too deep}
    new.yaml: |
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
                  properties: {depth: {type: integer}}
                  x-kubernetes-validations:
                    - {rule: self.depth < 10, message: too deep}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "8999079acc6e validation-changed kind example.com/v1/Queue spec"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec
              rule: validation-changed
              reason: ""
          waives:
            - "validation-changed kind example.com/v1/Queue spec"
    - command: diff new.yaml old.yaml
      causes:
        - "4f485db6534d validation-changed kind example.com/v1/Queue spec"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec
              rule: validation-changed
              reason: ""
          waives:
            - "validation-changed kind example.com/v1/Queue spec"
