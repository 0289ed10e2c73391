# The cause IDs and the waivers that 4b29acb printed for its rule cases under kubernetes/, in both directions.
# Each command ran with --fail-on risky --all. "waives" is what that release waived when it was given the one waiver.
- name: enum-declared
  files:
    old.yaml: |
      swagger: "2.0"
      info: {title: Example, version: v1.0.0}
      paths:
        /apis/example.com/v1/queues:
          post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Queue}}
      definitions:
        Queue:
          x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Queue}]
          properties: {spec: {$ref: "#/definitions/QueueSpec"}}
        QueueSpec:
          properties:
            tier: {type: string}
    new.yaml: |
      swagger: "2.0"
      info: {title: Example, version: v1.0.0}
      paths:
        /apis/example.com/v1/queues:
          post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Queue}}
      definitions:
        Queue:
          x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Queue}]
          properties: {spec: {$ref: "#/definitions/QueueSpec"}}
        QueueSpec:
          properties:
            tier: {type: string, enum: [basic, premium]}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "c43dc08fa763 enum-declared type QueueSpec tier"
      waivers:
        - printed: |
            - subject: QueueSpec
              path: tier
              rule: enum-declared
              subjectKind: type
              reason: ""
          waives:
            - "enum-declared type QueueSpec tier"
    - command: diff new.yaml old.yaml
      causes:
        - "b9cc0ae71a79 enum-lifted type QueueSpec tier"
- name: kind-removed
  files:
    old.yaml: |
      swagger: "2.0"
      info: {title: Example, version: v1.0.0}
      paths:
        /apis/example.com/v1/queues:
          post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Queue}}
        /apis/example.com/v1beta1/queues:
          post: {x-kubernetes-group-version-kind: {group: example.com, version: v1beta1, kind: Queue}}
      definitions:
        v1.Queue: {x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Queue}]}
        v1beta1.Queue: {x-kubernetes-group-version-kind: [{group: example.com, version: v1beta1, kind: Queue}]}
        v1beta1.QueueList: {x-kubernetes-group-version-kind: [{group: example.com, version: v1beta1, kind: QueueList}]}
    new.yaml: |
      swagger: "2.0"
      info: {title: Example, version: v1.0.0}
      paths:
        /apis/example.com/v1/queues:
          post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Queue}}
      definitions:
        v1.Queue: {x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Queue}]}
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
      swagger: "2.0"
      info: {title: Example, version: v1.0.0}
      paths:
        /apis/example.com/v1/queues:
          post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Queue}}
      definitions:
        Queue:
          x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Queue}]
          properties: {spec: {$ref: "#/definitions/QueueSpec"}}
        QueueSpec:
          properties:
            ports:
              type: array
              items: {type: object}
              x-kubernetes-patch-strategy: merge
              x-kubernetes-patch-merge-key: name
    new.yaml: |
      swagger: "2.0"
      info: {title: Example, version: v1.0.0}
      paths:
        /apis/example.com/v1/queues:
          post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Queue}}
      definitions:
        Queue:
          x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Queue}]
          properties: {spec: {$ref: "#/definitions/QueueSpec"}}
        QueueSpec:
          properties:
            ports:
              type: array
              items: {type: object}
              x-kubernetes-patch-strategy: merge
              x-kubernetes-patch-merge-key: port
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "a755bb245d62 merge-changed type QueueSpec ports"
      waivers:
        - printed: |
            - subject: QueueSpec
              path: ports
              rule: merge-changed
              subjectKind: type
              reason: ""
          waives:
            - "merge-changed type QueueSpec ports"
    - command: diff new.yaml old.yaml
      causes:
        - "5032457dcaa2 merge-changed type QueueSpec ports"
      waivers:
        - printed: |
            - subject: QueueSpec
              path: ports
              rule: merge-changed
              subjectKind: type
              reason: ""
          waives:
            - "merge-changed type QueueSpec ports"
- name: property-removed
  files:
    old.yaml: |
      swagger: "2.0"
      info: {title: Example, version: v1.0.0}
      paths:
        /apis/example.com/v1/queues:
          post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Queue}}
      definitions:
        Queue:
          x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Queue}]
          properties: {spec: {$ref: "#/definitions/QueueSpec"}}
        QueueSpec:
          properties:
            compute: {$ref: "#/definitions/Resources"}
            storage: {$ref: "#/definitions/Resources"}
        Resources: {properties: {limit: {type: string}, claims: {type: string}}}
    new.yaml: |
      swagger: "2.0"
      info: {title: Example, version: v1.0.0}
      paths:
        /apis/example.com/v1/queues:
          post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Queue}}
      definitions:
        Queue:
          x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Queue}]
          properties: {spec: {$ref: "#/definitions/QueueSpec"}}
        QueueSpec:
          properties:
            compute: {$ref: "#/definitions/Resources"}
            storage: {$ref: "#/definitions/StorageResources"}
        Resources: {properties: {limit: {type: string}, claims: {type: string}}}
        StorageResources: {properties: {limit: {type: string}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "bdcbb844b453 property-removed type QueueSpec storage.claims"
      waivers:
        - printed: |
            - subject: QueueSpec
              path: storage.claims
              rule: property-removed
              subjectKind: type
              reason: ""
          waives:
            - "property-removed type QueueSpec storage.claims"
    - command: diff new.yaml old.yaml
      causes:
        - "2737fffffe8e property-added type QueueSpec storage.claims"
- name: reference-broken
  files:
    old.yaml: |
      swagger: "2.0"
      info: {title: Example, version: v1.0.0}
      paths:
        /apis/example.com/v1/queues:
          post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Queue}}
      definitions:
        Queue:
          x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Queue}]
          properties: {spec: {$ref: "#/definitions/QueueSpec"}}
        QueueSpec: {properties: {tier: {type: string}}}
    new.yaml: |
      swagger: "2.0"
      info: {title: Example, version: v1.0.0}
      paths:
        /apis/example.com/v1/queues:
          post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Queue}}
      definitions:
        Queue:
          x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Queue}]
          properties: {spec: {$ref: "#/definitions/QueueSpec"}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "e596cfb75aee reference-broken type QueueSpec"
      waivers:
        - printed: |
            - subject: QueueSpec
              path: ""
              rule: reference-broken
              subjectKind: type
              reason: ""
          waives:
            - "reference-broken type QueueSpec"
- name: required-declared
  files:
    old.yaml: |
      swagger: "2.0"
      info: {title: Example, version: v1.0.0}
      paths:
        /apis/example.com/v1/queues:
          post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Queue}}
      definitions:
        Queue:
          x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Queue}]
          properties: {spec: {$ref: "#/definitions/QueueSpec"}}
        QueueSpec:
          properties: {tier: {type: string}}
    new.yaml: |
      swagger: "2.0"
      info: {title: Example, version: v1.0.0}
      paths:
        /apis/example.com/v1/queues:
          post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Queue}}
      definitions:
        Queue:
          x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Queue}]
          properties: {spec: {$ref: "#/definitions/QueueSpec"}}
        QueueSpec:
          properties: {tier: {type: string}}
          required: [tier]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "73130685574d required-declared type QueueSpec tier"
      waivers:
        - printed: |
            - subject: QueueSpec
              path: tier
              rule: required-declared
              subjectKind: type
              reason: ""
          waives:
            - "required-declared type QueueSpec tier"
    - command: diff new.yaml old.yaml
      causes:
        - "d0359f639f85 input-optional type QueueSpec tier"
- name: subresource-removed
  files:
    old.yaml: |
      swagger: "2.0"
      info: {title: Example, version: v1.0.0}
      paths:
        /apis/example.com/v1/queues:
          post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Queue}}
        /apis/example.com/v1/queues/{name}/scale:
          put: {x-kubernetes-group-version-kind: {group: autoscaling, version: v1, kind: Scale}}
      definitions:
        Queue: {x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Queue}]}
    new.yaml: |
      swagger: "2.0"
      info: {title: Example, version: v1.0.0}
      paths:
        /apis/example.com/v1/queues:
          post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Queue}}
      definitions:
        Queue: {x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Queue}]}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "71394d70aa0c subresource-removed kind example.com/v1/Queue"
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
        - "70e047a6ba81 feature-added kind example.com/v1/Queue"
