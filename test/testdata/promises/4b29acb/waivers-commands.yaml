# The cause IDs and the waivers that 4b29acb printed for causes with many places, impact, versions and k8s scan.
# Each command ran with --fail-on risky --all. "waives" is what that release waived when it was given the one waiver.
- name: pulumi
  files:
    old.yaml: |
      name: acme
      resources:
        acme:index:Queue:
          inputProperties:
            colour: {type: string}
            delay: {type: integer, default: 0}
            kmsKeyID: {type: string}
            label: {type: string}
            redrive: {$ref: "#/types/acme:index:Redrive"}
            region: {type: string}
            tier: {$ref: "#/types/acme:index:Tier"}
          properties:
            url: {type: string}
          required: [url]
        acme:index:Topic:
          inputProperties:
            redrive: {$ref: "#/types/acme:index:Redrive"}
            region: {type: string}
            subscriber: {type: string}
        acme:index:Stream:
          inputProperties:
            shards: {type: integer}
        acme:index:Mailbox:
          deprecationMessage: Use acme:index:Queue instead.
          inputProperties:
            owner: {type: string}
      functions:
        acme:index:getQueue:
          inputs:
            properties:
              name: {type: string}
              region: {type: string}
      types:
        acme:index:Redrive:
          type: object
          properties:
            maxReceives: {type: integer}
        acme:index:Tier:
          type: string
          enum: [{value: basic}, {value: standard}]
    new.yaml: |
      name: acme
      resources:
        acme:index:Queue:
          inputProperties:
            delay: {type: integer, default: 30}
            kmsKeyId: {type: string}
            label: {type: string, deprecationMessage: Use `tags` instead.}
            redrive: {$ref: "#/types/acme:index:Redrive"}
            tags: {type: object, additionalProperties: {type: string}}
            tier: {$ref: "#/types/acme:index:Tier"}
          properties:
            url: {type: string}
        acme:index:Topic:
          inputProperties:
            redrive: {$ref: "#/types/acme:index:Redrive"}
            subscriber: {type: array, items: {type: string}}
        acme:streaming:Stream:
          inputProperties:
            shards: {type: integer}
        acme:index:Schedule:
          inputProperties:
            cron: {type: string}
      functions:
        acme:index:getQueue:
          inputs:
            properties:
              name: {type: string}
      types:
        acme:index:Redrive:
          type: object
          properties:
            maxReceives: {type: integer}
          required: [maxReceives]
        acme:index:Tier:
          type: string
          enum: [{value: standard}]
    app/Pulumi.yaml: |
      name: shop
      runtime: yaml
      resources:
        jobs:
          type: acme:Queue
          properties:
            colour: blue
            region: north
            tier: basic
            redrive: {}
        mail:
          type: acme:Topic
          properties:
            region: north
            subscriber: ${jobs.url}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "b8ef72139010 resource-removed resource acme:index:Mailbox"
        - "c92d53642e29 property-removed resource acme:index:Queue colour"
        - "668bffc7a27b property-renamed resource acme:index:Queue kmsKeyID"
        - "b6fec91183d3 property-removed resource acme:index:Queue region"
        - "2319603e6523 output-optional resource acme:index:Queue url"
        - "4784ae9ffd60 input-required type acme:index:Redrive maxReceives"
        - "4e3a490c6ce9 resource-renamed resource acme:index:Stream"
        - "92f71f35f2ea enum-value-removed type acme:index:Tier"
        - "b6fec91183d3 property-removed resource acme:index:Topic region"
        - "9f42927eb534 cardinality-changed resource acme:index:Topic subscriber"
        - "b6fec91183d3 property-removed function acme:index:getQueue region"
        - "eed4c0003c57 default-changed resource acme:index:Queue delay"
        - "4dc7990918b1 deprecated resource acme:index:Queue label"
        - "950177072ffb property-added resource acme:index:Queue tags"
        - "fcbbd743bd36 resource-added resource acme:index:Schedule"
      waivers:
        - printed: |
            - subject: acme:index:Mailbox
              path: ""
              rule: resource-removed
              reason: ""
          waives:
            - "resource-removed resource acme:index:Mailbox"
        - printed: |
            - subject: acme:index:Queue
              path: colour
              rule: property-removed
              reason: ""
          waives:
            - "property-removed resource acme:index:Queue colour"
        - printed: |
            - subject: acme:index:Queue
              path: kmsKeyID
              rule: property-renamed
              reason: ""
          waives:
            - "property-renamed resource acme:index:Queue kmsKeyID"
        - printed: |
            - subject: acme:index:*
              path: region
              rule: property-removed
              cause: "b6fec91183d3" # 3 places: was removed
              reason: ""
          waives:
            - "property-removed function acme:index:getQueue region"
            - "property-removed resource acme:index:Queue region"
            - "property-removed resource acme:index:Topic region"
        - printed: |
            - subject: acme:index:Queue
              path: url
              rule: output-optional
              reason: ""
          waives:
            - "output-optional resource acme:index:Queue url"
        - printed: |
            - subject: acme:index:Redrive
              path: maxReceives
              rule: input-required
              reason: ""
          waives:
            - "input-required type acme:index:Redrive maxReceives"
        - printed: |
            - subject: acme:index:Stream
              path: ""
              rule: resource-renamed
              reason: ""
          waives:
            - "resource-renamed resource acme:index:Stream"
        - printed: |
            - subject: acme:index:Tier
              path: ""
              rule: enum-value-removed
              reason: ""
          waives:
            - "enum-value-removed type acme:index:Tier"
        - printed: |
            - subject: acme:index:Topic
              path: subscriber
              rule: cardinality-changed
              reason: ""
          waives:
            - "cardinality-changed resource acme:index:Topic subscriber"
        - printed: |
            - subject: acme:index:Queue
              path: delay
              rule: default-changed
              reason: ""
          waives:
            - "default-changed resource acme:index:Queue delay"
    - command: diff new.yaml old.yaml
      causes:
        - "d29a8272c691 property-renamed resource acme:index:Queue kmsKeyId"
        - "049357743a0b property-removed resource acme:index:Queue tags"
        - "87edbd08dcb7 resource-removed resource acme:index:Schedule"
        - "f08774050577 cardinality-changed resource acme:index:Topic subscriber"
        - "38ce8078e26d resource-renamed resource acme:streaming:Stream"
        - "a129b9512fbb default-changed resource acme:index:Queue delay"
        - "b99e127bf144 output-required resource acme:index:Queue url"
        - "80b215ca73c4 resource-added resource acme:index:Mailbox"
        - "0c6178d43b6c property-added resource acme:index:Queue colour"
        - "8c859a5dc8eb deprecation-lifted resource acme:index:Queue label"
        - "50ae6e9b0323 property-added resource acme:index:Queue region"
        - "764abc0873c0 input-optional type acme:index:Redrive maxReceives"
        - "e8e7e93b946b enum-value-added type acme:index:Tier"
        - "50ae6e9b0323 property-added resource acme:index:Topic region"
        - "50ae6e9b0323 property-added function acme:index:getQueue region"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: kmsKeyId
              rule: property-renamed
              reason: ""
          waives:
            - "property-renamed resource acme:index:Queue kmsKeyId"
        - printed: |
            - subject: acme:index:Queue
              path: tags
              rule: property-removed
              reason: ""
          waives:
            - "property-removed resource acme:index:Queue tags"
        - printed: |
            - subject: acme:index:Schedule
              path: ""
              rule: resource-removed
              reason: ""
          waives:
            - "resource-removed resource acme:index:Schedule"
        - printed: |
            - subject: acme:index:Topic
              path: subscriber
              rule: cardinality-changed
              reason: ""
          waives:
            - "cardinality-changed resource acme:index:Topic subscriber"
        - printed: |
            - subject: acme:streaming:Stream
              path: ""
              rule: resource-renamed
              reason: ""
          waives:
            - "resource-renamed resource acme:streaming:Stream"
        - printed: |
            - subject: acme:index:Queue
              path: delay
              rule: default-changed
              reason: ""
          waives:
            - "default-changed resource acme:index:Queue delay"
        - printed: |
            - subject: acme:index:Queue
              path: url
              rule: output-required
              reason: ""
          waives:
            - "output-required resource acme:index:Queue url"
    - command: impact old.yaml new.yaml app
      causes:
        - "c92d53642e29 property-removed resource acme:index:Queue colour in jobs"
        - "b6fec91183d3 property-removed resource acme:index:Queue region in jobs"
        - "4784ae9ffd60 input-required type acme:index:Redrive maxReceives in jobs"
        - "92f71f35f2ea enum-value-removed type acme:index:Tier in jobs"
        - "b6fec91183d3 property-removed resource acme:index:Topic region in mail"
        - "9f42927eb534 cardinality-changed resource acme:index:Topic subscriber in mail"
        - "eed4c0003c57 default-changed resource acme:index:Queue delay in jobs"
      waivers:
        - printed: |
            - subject: acme:index:Topic
              path: subscriber
              rule: cardinality-changed
              address: mail
              reason: ""
          waives:
            - "cardinality-changed resource acme:index:Topic subscriber in mail"
- name: terraform
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          provider:
            block:
              attributes:
                endpoint: {type: string, optional: true}
          resource_schemas:
            acme_queue:
              version: 2
              block:
                attributes:
                  colour: {type: string, optional: true}
                  label: {type: string, optional: true}
                  name: {type: string, required: true}
                  region: {type: string, optional: true}
                  size: {type: number, optional: true}
                block_types:
                  tag: {nesting_mode: list, block: {attributes: {key: {type: string, required: true}}}}
            acme_topic:
              version: 0
              block:
                attributes:
                  region: {type: string, optional: true}
                  token: {type: string, computed: true}
            acme_deadletter:
              block:
                attributes:
                  queue: {type: string, required: true}
          data_source_schemas:
            acme_queue:
              block:
                attributes:
                  name: {type: string, required: true}
                  region: {type: string, optional: true}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          provider:
            block:
              attributes:
                endpoint: {type: string, optional: true}
                retries: {type: number, optional: true}
          resource_schemas:
            acme_queue:
              version: 1
              block:
                attributes:
                  label: {type: string, optional: true, deprecated: true}
                  name: {type: string, required: true}
                  size: {type: number, required: true}
                  tag: {optional: true, nested_type: {nesting_mode: list, attributes: {key: {type: string, required: true}}}}
            acme_topic:
              version: 1
              block:
                attributes:
                  token: {type: string, computed: true, sensitive: true}
            acme_dead_letter:
              block:
                attributes:
                  queue: {type: string, required: true}
          data_source_schemas:
            acme_queue:
              block:
                attributes:
                  name: {type: string, required: true}
    infra/main.tf: |
      variable "region" {
        default = null
      }

      resource "acme_queue" "jobs" {
        name   = "jobs"
        colour = "blue"
        label  = "shop"
        region = "north"
        tag {
          key = "team"
        }
      }

      resource "acme_topic" "mail" {
        region = var.region
      }

      output "token" {
        value = acme_topic.mail.token
      }

      module "billing" {
        source = "example.com/test/billing/acme"
      }
    state/terraform.tfstate: |
      {"version": 4, "terraform_version": "1.9.0", "resources": [{"mode": "managed", "type": "acme_topic", "name": "mail",
        "provider": "provider[\"example.com/test/acme\"]",
        "instances": [{"index_key": "eu*", "schema_version": 0, "attributes": {"region": "north"}}]}]}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "ec8a8c74ad36 resource-renamed resource acme_deadletter"
        - "e3a0ffad5f5b state-version-lowered resource acme_queue"
        - "c92d53642e29 property-removed resource acme_queue colour"
        - "b6fec91183d3 property-removed data-source acme_queue region"
        - "b6fec91183d3 property-removed resource acme_queue region"
        - "3bafe42d5cdb input-required resource acme_queue size"
        - "b3fe1db65c5d syntax-changed resource acme_queue tag"
        - "b6fec91183d3 property-removed resource acme_topic region"
        - "d33a0ada7e4b sensitive-added resource acme_topic token"
        - "17f110623e80 state-version-raised resource acme_topic"
        - "79996c013d0c property-added provider acme retries"
        - "4dc7990918b1 deprecated resource acme_queue label"
      waivers:
        - printed: |
            - subject: acme_deadletter
              path: ""
              rule: resource-renamed
              subjectKind: resource
              reason: ""
          waives:
            - "resource-renamed resource acme_deadletter"
        - printed: |
            - subject: acme_queue
              path: ""
              rule: state-version-lowered
              subjectKind: resource
              reason: ""
          waives:
            - "state-version-lowered resource acme_queue"
        - printed: |
            - subject: acme_queue
              path: colour
              rule: property-removed
              subjectKind: resource
              reason: ""
          waives:
            - "property-removed resource acme_queue colour"
        - printed: |
            - subject: acme_*
              path: region
              rule: property-removed
              cause: "b6fec91183d3" # 3 places: was removed
              reason: ""
          waives:
            - "property-removed data-source acme_queue region"
            - "property-removed resource acme_queue region"
            - "property-removed resource acme_topic region"
        - printed: |
            - subject: acme_queue
              path: size
              rule: input-required
              subjectKind: resource
              reason: ""
          waives:
            - "input-required resource acme_queue size"
        - printed: |
            - subject: acme_queue
              path: tag
              rule: syntax-changed
              subjectKind: resource
              reason: ""
          waives:
            - "syntax-changed resource acme_queue tag"
        - printed: |
            - subject: acme_topic
              path: token
              rule: sensitive-added
              subjectKind: resource
              reason: ""
          waives:
            - "sensitive-added resource acme_topic token"
        - printed: |
            - subject: acme_topic
              path: ""
              rule: state-version-raised
              subjectKind: resource
              reason: ""
          waives:
            - "state-version-raised resource acme_topic"
    - command: diff new.yaml old.yaml
      causes:
        - "03515e7f781d property-removed provider acme retries"
        - "ef940197fb62 resource-renamed resource acme_dead_letter"
        - "342225aeb302 syntax-changed resource acme_queue tag"
        - "2c5d96164740 state-version-lowered resource acme_topic"
        - "513a0d6c17c0 state-version-raised resource acme_queue"
        - "432ff44c7682 secret-removed resource acme_topic token"
        - "0c6178d43b6c property-added resource acme_queue colour"
        - "8c859a5dc8eb deprecation-lifted resource acme_queue label"
        - "50ae6e9b0323 property-added data-source acme_queue region"
        - "50ae6e9b0323 property-added resource acme_queue region"
        - "7864c1517c1f input-optional resource acme_queue size"
        - "50ae6e9b0323 property-added resource acme_topic region"
      waivers:
        - printed: |
            - subject: acme
              path: retries
              rule: property-removed
              subjectKind: provider
              reason: ""
          waives:
            - "property-removed provider acme retries"
        - printed: |
            - subject: acme_dead_letter
              path: ""
              rule: resource-renamed
              subjectKind: resource
              reason: ""
          waives:
            - "resource-renamed resource acme_dead_letter"
        - printed: |
            - subject: acme_queue
              path: tag
              rule: syntax-changed
              subjectKind: resource
              reason: ""
          waives:
            - "syntax-changed resource acme_queue tag"
        - printed: |
            - subject: acme_topic
              path: ""
              rule: state-version-lowered
              subjectKind: resource
              reason: ""
          waives:
            - "state-version-lowered resource acme_topic"
        - printed: |
            - subject: acme_queue
              path: ""
              rule: state-version-raised
              subjectKind: resource
              reason: ""
          waives:
            - "state-version-raised resource acme_queue"
        - printed: |
            - subject: acme_topic
              path: token
              rule: secret-removed
              subjectKind: resource
              reason: ""
          waives:
            - "secret-removed resource acme_topic token"
    - command: impact old.yaml new.yaml infra
      causes:
        - "e3a0ffad5f5b state-version-lowered resource acme_queue in acme_queue.jobs"
        - "c92d53642e29 property-removed resource acme_queue colour in acme_queue.jobs"
        - "b6fec91183d3 property-removed resource acme_queue region in acme_queue.jobs"
        - "3bafe42d5cdb input-required resource acme_queue size in acme_queue.jobs"
        - "b3fe1db65c5d syntax-changed resource acme_queue tag in acme_queue.jobs"
        - "b6fec91183d3 property-removed resource acme_topic region in acme_topic.mail"
        - "d33a0ada7e4b sensitive-added resource acme_topic token in output.token"
        - "4dc7990918b1 deprecated resource acme_queue label in acme_queue.jobs"
      waivers:
        - printed: |
            - subject: acme_queue
              path: ""
              rule: state-version-lowered
              subjectKind: resource
              address: acme_queue.jobs
              reason: ""
          waives:
            - "state-version-lowered resource acme_queue in acme_queue.jobs"
    - command: impact old.yaml new.yaml state/terraform.tfstate
      causes:
        - "b6fec91183d3 property-removed resource acme_topic region in acme_topic.mail[\"eu*\"]"
        - "17f110623e80 state-version-raised resource acme_topic in acme_topic.mail[\"eu*\"]"
      waivers:
        - printed: |
            - subject: acme_topic
              path: region
              rule: property-removed
              subjectKind: resource
              address: acme_topic.mail["eu\*"]
              reason: ""
          waives:
            - "property-removed resource acme_topic region in acme_topic.mail[\"eu*\"]"
- name: crd
  files:
    old.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues, shortNames: [q]}
        versions:
          - name: v1beta1
            served: true
            storage: false
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec:
                    type: object
                    properties:
                      durable: {type: boolean}
                      region: {type: string}
                      size: {type: string}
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
                      colour: {type: string}
                      delay: {type: integer, default: 0}
                      kmsKeyID: {type: string}
                      owner: {type: string, pattern: "^[a-z-]+$"}
                      region: {type: string}
                      size: {type: integer, maximum: 100}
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
                      partitions: {type: integer}
                      region: {type: string}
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
    samples/queues.yaml: |
      apiVersion: example.com/v1
      kind: Queue
      metadata: {name: jobs, namespace: shop}
      spec:
        owner: billing
        region: north
        size: 80
      ---
      apiVersion: example.com/v1beta1
      kind: Queue
      metadata: {name: mail, namespace: shop}
      spec: {durable: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "c92d53642e29 property-removed kind example.com/v1/Queue spec.colour"
        - "668bffc7a27b property-renamed kind example.com/v1/Queue spec.kmsKeyID"
        - "b6fec91183d3 property-removed kind example.com/v1/Queue spec.region"
        - "60e44756e6c6 constraint-tightened kind example.com/v1/Queue spec.size"
        - "b6fec91183d3 property-removed kind example.com/v1/Topic spec.region"
        - "90e607ff17e2 kind-removed kind example.com/v1beta1/Queue"
        - "b656a8c4a781 short-name-removed crd queues.example.com"
        - "eed4c0003c57 default-changed kind example.com/v1/Queue spec.delay"
        - "03deeea9ee45 pattern-changed kind example.com/v1/Queue spec.owner"
        - "63b9ad72436d became-immutable kind example.com/v1/Topic spec.partitions"
        - "26af092f28d6 property-added kind example.com/v1/Topic spec.compacted"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.colour
              rule: property-removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Queue spec.colour"
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.kmsKeyID
              rule: property-renamed
              reason: ""
          waives:
            - "property-renamed kind example.com/v1/Queue spec.kmsKeyID"
        - printed: |
            - subject: example.com/v1/*
              path: spec.region
              rule: property-removed
              cause: "b6fec91183d3" # 2 places: was removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Queue spec.region"
            - "property-removed kind example.com/v1/Topic spec.region"
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.size
              rule: constraint-tightened
              reason: ""
          waives:
            - "constraint-tightened kind example.com/v1/Queue spec.size"
        - printed: |
            - subject: example.com/v1beta1/Queue
              path: ""
              rule: kind-removed
              reason: ""
          waives:
            - "kind-removed kind example.com/v1beta1/Queue"
        - printed: |
            - subject: queues.example.com
              path: ""
              rule: short-name-removed
              subjectKind: crd
              reason: ""
          waives:
            - "short-name-removed crd queues.example.com"
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.delay
              rule: default-changed
              reason: ""
          waives:
            - "default-changed kind example.com/v1/Queue spec.delay"
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.owner
              rule: pattern-changed
              reason: ""
          waives:
            - "pattern-changed kind example.com/v1/Queue spec.owner"
        - printed: |
            - subject: example.com/v1/Topic
              path: spec.partitions
              rule: became-immutable
              reason: ""
          waives:
            - "became-immutable kind example.com/v1/Topic spec.partitions"
    - command: diff new.yaml old.yaml
      causes:
        - "d29a8272c691 property-renamed kind example.com/v1/Queue spec.kmsKeyId"
        - "d21d82ab24d8 property-removed kind example.com/v1/Topic spec.compacted"
        - "a129b9512fbb default-changed kind example.com/v1/Queue spec.delay"
        - "7413208272e6 pattern-changed kind example.com/v1/Queue spec.owner"
        - "0c6178d43b6c property-added kind example.com/v1/Queue spec.colour"
        - "50ae6e9b0323 property-added kind example.com/v1/Queue spec.region"
        - "0fc7a600fd37 constraint-loosened kind example.com/v1/Queue spec.size"
        - "b933dfa40f66 constraint-loosened kind example.com/v1/Topic spec.partitions"
        - "50ae6e9b0323 property-added kind example.com/v1/Topic spec.region"
        - "da10c1e52278 kind-added kind example.com/v1beta1/Queue"
        - "d9351b2004f1 kubectl-name-added crd queues.example.com"
      waivers:
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.kmsKeyId
              rule: property-renamed
              reason: ""
          waives:
            - "property-renamed kind example.com/v1/Queue spec.kmsKeyId"
        - printed: |
            - subject: example.com/v1/Topic
              path: spec.compacted
              rule: property-removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1/Topic spec.compacted"
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.delay
              rule: default-changed
              reason: ""
          waives:
            - "default-changed kind example.com/v1/Queue spec.delay"
        - printed: |
            - subject: example.com/v1/Queue
              path: spec.owner
              rule: pattern-changed
              reason: ""
          waives:
            - "pattern-changed kind example.com/v1/Queue spec.owner"
    - command: versions old.yaml
      causes:
        - "0f93e470a7dd property-removed kind example.com/v1beta1/Queue spec.durable"
        - "c12ba1877804 type-changed kind example.com/v1beta1/Queue spec.size"
        - "284c43f4344a property-added kind example.com/v1beta1/Queue spec.colour"
        - "b438cc0019a2 property-added kind example.com/v1beta1/Queue spec.delay"
        - "25ebf572ea06 property-added kind example.com/v1beta1/Queue spec.kmsKeyID"
        - "a83a40d1357f property-added kind example.com/v1beta1/Queue spec.owner"
      waivers:
        - printed: |
            - subject: example.com/v1beta1/Queue
              path: spec.durable
              rule: property-removed
              reason: ""
          waives:
            - "property-removed kind example.com/v1beta1/Queue spec.durable"
        - printed: |
            - subject: example.com/v1beta1/Queue
              path: spec.size
              rule: type-changed
              reason: ""
          waives:
            - "type-changed kind example.com/v1beta1/Queue spec.size"
    - command: impact old.yaml new.yaml samples
      causes:
        - "03deeea9ee45 pattern-changed kind example.com/v1/Queue spec.owner in shop/jobs"
        - "b6fec91183d3 property-removed kind example.com/v1/Queue spec.region in shop/jobs"
        - "60e44756e6c6 constraint-tightened kind example.com/v1/Queue spec.size in shop/jobs"
        - "90e607ff17e2 kind-removed kind example.com/v1beta1/Queue in shop/mail"
- name: openapi
  files:
    old.yaml: |
      swagger: "2.0"
      info: {title: Example, version: v1.0.0}
      paths:
        /apis/example.com/v1/queues:
          post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Queue}}
        /apis/example.com/v1/topics:
          post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Topic}}
        /apis/example.com/v1beta1/queues:
          post: {x-kubernetes-group-version-kind: {group: example.com, version: v1beta1, kind: Queue}}
      definitions:
        com.example.v1.Queue:
          x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Queue}]
          properties:
            spec: {$ref: "#/definitions/com.example.v1.QueueSpec"}
        com.example.v1.QueueSpec:
          properties:
            colour: {type: string}
            kmsKeyID: {type: string}
            readers: {type: array, items: {type: string}, x-kubernetes-list-type: set}
            storage: {$ref: "#/definitions/com.example.v1.Storage"}
        com.example.v1.Topic:
          x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Topic}]
          properties:
            storage: {$ref: "#/definitions/com.example.v1.Storage"}
        com.example.v1.Storage:
          properties:
            class: {type: string}
            region: {type: string}
        com.example.v1beta1.Queue:
          x-kubernetes-group-version-kind: [{group: example.com, version: v1beta1, kind: Queue}]
    new.yaml: |
      swagger: "2.0"
      info: {title: Example, version: v1.1.0}
      paths:
        /apis/example.com/v1/queues:
          post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Queue}}
        /apis/example.com/v1/topics:
          post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Topic}}
        /apis/example.com/v1alpha1/schedules:
          post: {x-kubernetes-group-version-kind: {group: example.com, version: v1alpha1, kind: Schedule}}
      definitions:
        com.example.v1.Queue:
          x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Queue}]
          properties:
            spec: {$ref: "#/definitions/com.example.v1.QueueSpec"}
        com.example.v1.QueueSpec:
          properties:
            kmsKeyId: {type: string}
            readers: {type: array, items: {type: string}, x-kubernetes-list-type: atomic}
            storage: {$ref: "#/definitions/com.example.v1.Storage"}
        com.example.v1.Topic:
          x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Topic}]
          properties:
            storage: {$ref: "#/definitions/com.example.v1.Storage"}
        com.example.v1.Storage:
          required: [class]
          properties:
            class: {type: string}
            encrypted: {type: boolean}
        com.example.v1alpha1.Schedule:
          x-kubernetes-group-version-kind: [{group: example.com, version: v1alpha1, kind: Schedule}]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "c92d53642e29 property-removed type com.example.v1.QueueSpec colour"
        - "668bffc7a27b property-renamed type com.example.v1.QueueSpec kmsKeyID"
        - "b6fec91183d3 property-removed type com.example.v1.Storage region"
        - "90e607ff17e2 kind-removed kind example.com/v1beta1/Queue"
        - "31cff29dac53 merge-changed type com.example.v1.QueueSpec readers"
        - "73130685574d required-declared type com.example.v1.Storage class"
        - "065c6ebec178 property-added type com.example.v1.Storage encrypted"
        - "99cf6e17f669 kind-added kind example.com/v1alpha1/Schedule"
      waivers:
        - printed: |
            - subject: com.example.v1.QueueSpec
              path: colour
              rule: property-removed
              subjectKind: type
              reason: ""
          waives:
            - "property-removed type com.example.v1.QueueSpec colour"
        - printed: |
            - subject: com.example.v1.QueueSpec
              path: kmsKeyID
              rule: property-renamed
              subjectKind: type
              reason: ""
          waives:
            - "property-renamed type com.example.v1.QueueSpec kmsKeyID"
        - printed: |
            - subject: com.example.v1.Storage
              path: region
              rule: property-removed
              subjectKind: type
              reason: ""
          waives:
            - "property-removed type com.example.v1.Storage region"
        - printed: |
            - subject: example.com/v1beta1/Queue
              path: ""
              rule: kind-removed
              reason: ""
          waives:
            - "kind-removed kind example.com/v1beta1/Queue"
        - printed: |
            - subject: com.example.v1.QueueSpec
              path: readers
              rule: merge-changed
              subjectKind: type
              reason: ""
          waives:
            - "merge-changed type com.example.v1.QueueSpec readers"
        - printed: |
            - subject: com.example.v1.Storage
              path: class
              rule: required-declared
              subjectKind: type
              reason: ""
          waives:
            - "required-declared type com.example.v1.Storage class"
    - command: diff new.yaml old.yaml
      causes:
        - "d29a8272c691 property-renamed type com.example.v1.QueueSpec kmsKeyId"
        - "74bea8f34f8c property-removed type com.example.v1.Storage encrypted"
        - "33aa54a70cc9 kind-removed kind example.com/v1alpha1/Schedule"
        - "56fcd84b0aa0 merge-changed type com.example.v1.QueueSpec readers"
        - "0c6178d43b6c property-added type com.example.v1.QueueSpec colour"
        - "5de8d35433ee input-optional type com.example.v1.Storage class"
        - "50ae6e9b0323 property-added type com.example.v1.Storage region"
        - "da10c1e52278 kind-added kind example.com/v1beta1/Queue"
      waivers:
        - printed: |
            - subject: com.example.v1.QueueSpec
              path: kmsKeyId
              rule: property-renamed
              subjectKind: type
              reason: ""
          waives:
            - "property-renamed type com.example.v1.QueueSpec kmsKeyId"
        - printed: |
            - subject: com.example.v1.Storage
              path: encrypted
              rule: property-removed
              subjectKind: type
              reason: ""
          waives:
            - "property-removed type com.example.v1.Storage encrypted"
        - printed: |
            - subject: example.com/v1alpha1/Schedule
              path: ""
              rule: kind-removed
              reason: ""
          waives:
            - "kind-removed kind example.com/v1alpha1/Schedule"
        - printed: |
            - subject: com.example.v1.QueueSpec
              path: readers
              rule: merge-changed
              subjectKind: type
              reason: ""
          waives:
            - "merge-changed type com.example.v1.QueueSpec readers"
- name: manifests
  files:
    deploy/jobs.yaml: |
      apiVersion: batch/v1beta1
      kind: CronJob
      metadata: {name: nightly, namespace: shop}
      ---
      apiVersion: batch/v1beta1
      kind: CronJob
      metadata: {name: weekly, namespace: shop}
      ---
      apiVersion: policy/v1beta1
      kind: PodDisruptionBudget
      metadata: {name: web, namespace: shop}
    deploy/web.yaml: |
      apiVersion: autoscaling/v2beta2
      kind: HorizontalPodAutoscaler
      metadata: {name: web, namespace: shop}
      ---
      apiVersion: v1
      kind: Service
      metadata: {name: web, namespace: shop}
      spec:
        trafficDistribution: PreferClose
      ---
      apiVersion: example.com/v1
      kind: Queue
      metadata: {name: jobs, namespace: shop}
    deploy/export.yaml: |
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata:
        name: web
        namespace: shop
        managedFields:
          - {manager: deployer, operation: Update, apiVersion: networking.k8s.io/v1beta1}
  runs:
    - command: k8s scan deploy --target 1.25
      causes:
        - "00a82f145fd0 manifest-api-removed kind batch/v1beta1/CronJob in shop/nightly"
        - "6706a8b3b964 manifest-api-removed kind batch/v1beta1/CronJob in shop/weekly"
        - "106a68692cea manifest-api-removed kind networking.k8s.io/v1beta1/Ingress in shop/web"
        - "c0a9cb187a39 manifest-api-removed kind policy/v1beta1/PodDisruptionBudget in shop/web"
        - "ceac9672f56f manifest-api-deprecated kind autoscaling/v2beta2/HorizontalPodAutoscaler in shop/web"
        - "f0274a09a28d manifest-field-missing kind v1/Service spec.trafficDistribution in shop/web"
      waivers:
        - printed: |
            - subject: batch/v1beta1/CronJob
              path: ""
              rule: manifest-api-removed
              address: shop/nightly
              reason: ""
          waives:
            - "manifest-api-removed kind batch/v1beta1/CronJob in shop/nightly"
        - printed: |
            - subject: batch/v1beta1/CronJob
              path: ""
              rule: manifest-api-removed
              address: shop/weekly
              reason: ""
          waives:
            - "manifest-api-removed kind batch/v1beta1/CronJob in shop/weekly"
        - printed: |
            - subject: networking.k8s.io/v1beta1/Ingress
              path: ""
              rule: manifest-api-removed
              address: shop/web
              reason: ""
          waives:
            - "manifest-api-removed kind networking.k8s.io/v1beta1/Ingress in shop/web"
        - printed: |
            - subject: policy/v1beta1/PodDisruptionBudget
              path: ""
              rule: manifest-api-removed
              address: shop/web
              reason: ""
          waives:
            - "manifest-api-removed kind policy/v1beta1/PodDisruptionBudget in shop/web"
        - printed: |
            - subject: autoscaling/v2beta2/HorizontalPodAutoscaler
              path: ""
              rule: manifest-api-deprecated
              address: shop/web
              reason: ""
          waives:
            - "manifest-api-deprecated kind autoscaling/v2beta2/HorizontalPodAutoscaler in shop/web"
        - printed: |
            - subject: v1/Service
              path: spec.trafficDistribution
              rule: manifest-field-missing
              address: shop/web
              reason: ""
          waives:
            - "manifest-field-missing kind v1/Service spec.trafficDistribution in shop/web"
    - command: k8s scan deploy --target 1.18-1.26
      causes:
        - "e8dee648c5ce manifest-api-removed kind autoscaling/v2beta2/HorizontalPodAutoscaler in shop/web"
        - "cb0af25166c3 manifest-api-removed kind batch/v1beta1/CronJob in shop/nightly"
        - "193390d00497 manifest-api-removed kind batch/v1beta1/CronJob in shop/weekly"
        - "8df0ea91b01d manifest-api-not-introduced kind networking.k8s.io/v1/Ingress in shop/web"
        - "03594428cc36 manifest-api-removed kind networking.k8s.io/v1beta1/Ingress in shop/web"
        - "7eebdc3c2694 manifest-api-removed kind policy/v1beta1/PodDisruptionBudget in shop/web"
        - "f0274a09a28d manifest-field-missing kind v1/Service spec.trafficDistribution in shop/web"
      waivers:
        - printed: |
            - subject: autoscaling/v2beta2/HorizontalPodAutoscaler
              path: ""
              rule: manifest-api-removed
              address: shop/web
              reason: ""
          waives:
            - "manifest-api-removed kind autoscaling/v2beta2/HorizontalPodAutoscaler in shop/web"
        - printed: |
            - subject: batch/v1beta1/CronJob
              path: ""
              rule: manifest-api-removed
              address: shop/nightly
              reason: ""
          waives:
            - "manifest-api-removed kind batch/v1beta1/CronJob in shop/nightly"
        - printed: |
            - subject: batch/v1beta1/CronJob
              path: ""
              rule: manifest-api-removed
              address: shop/weekly
              reason: ""
          waives:
            - "manifest-api-removed kind batch/v1beta1/CronJob in shop/weekly"
        - printed: |
            - subject: networking.k8s.io/v1/Ingress
              path: ""
              rule: manifest-api-not-introduced
              address: shop/web
              reason: ""
          waives:
            - "manifest-api-not-introduced kind networking.k8s.io/v1/Ingress in shop/web"
        - printed: |
            - subject: networking.k8s.io/v1beta1/Ingress
              path: ""
              rule: manifest-api-removed
              address: shop/web
              reason: ""
          waives:
            - "manifest-api-removed kind networking.k8s.io/v1beta1/Ingress in shop/web"
        - printed: |
            - subject: policy/v1beta1/PodDisruptionBudget
              path: ""
              rule: manifest-api-removed
              address: shop/web
              reason: ""
          waives:
            - "manifest-api-removed kind policy/v1beta1/PodDisruptionBudget in shop/web"
        - printed: |
            - subject: v1/Service
              path: spec.trafficDistribution
              rule: manifest-field-missing
              address: shop/web
              reason: ""
          waives:
            - "manifest-field-missing kind v1/Service spec.trafficDistribution in shop/web"
- name: one-edit-to-several-fields
  files:
    old.yaml: |
      name: acme
      resources:
        "acme:mq/queue:Queue":
          inputProperties:
            "delay": {type: string}
            "size": {type: string}
            "name": {type: string}
        "acme:mq/topic:Topic":
          inputProperties:
            "delay": {type: string}
            "retention": {type: string}
    new.yaml: |
      name: acme
      resources:
        "acme:mq/queue:Queue":
          inputProperties:
            "delay": {type: array, items: {type: string}}
            "size": {type: array, items: {type: string}}
            "name": {type: string}
        "acme:mq/topic:Topic":
          inputProperties:
            "delay": {type: array, items: {type: string}}
            "retention": {type: array, items: {type: string}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "76334f7965b4 cardinality-changed resource acme:mq/queue:Queue delay"
        - "342e0258dee1 cardinality-changed resource acme:mq/queue:Queue size"
        - "76334f7965b4 cardinality-changed resource acme:mq/topic:Topic delay"
        - "d3625f12dd6a cardinality-changed resource acme:mq/topic:Topic retention"
      waivers:
        - printed: |
            - subject: acme:mq/*
              path: delay
              rule: cardinality-changed
              cause: "76334f7965b4" # 2 places: changed from a single value to a list
              reason: ""
          waives:
            - "cardinality-changed resource acme:mq/queue:Queue delay"
            - "cardinality-changed resource acme:mq/topic:Topic delay"
        - printed: |
            - subject: acme:mq/queue:Queue
              path: size
              rule: cardinality-changed
              reason: ""
          waives:
            - "cardinality-changed resource acme:mq/queue:Queue size"
        - printed: |
            - subject: acme:mq/topic:Topic
              path: retention
              rule: cardinality-changed
              reason: ""
          waives:
            - "cardinality-changed resource acme:mq/topic:Topic retention"
    - command: diff new.yaml old.yaml
      causes:
        - "891b8dc8d415 cardinality-changed resource acme:mq/queue:Queue delay"
        - "3ce23d3a3dba cardinality-changed resource acme:mq/queue:Queue size"
        - "891b8dc8d415 cardinality-changed resource acme:mq/topic:Topic delay"
        - "9739f8cec7f1 cardinality-changed resource acme:mq/topic:Topic retention"
      waivers:
        - printed: |
            - subject: acme:mq/*
              path: delay
              rule: cardinality-changed
              cause: "891b8dc8d415" # 2 places: changed from a list to a single value
              reason: ""
          waives:
            - "cardinality-changed resource acme:mq/queue:Queue delay"
            - "cardinality-changed resource acme:mq/topic:Topic delay"
        - printed: |
            - subject: acme:mq/queue:Queue
              path: size
              rule: cardinality-changed
              reason: ""
          waives:
            - "cardinality-changed resource acme:mq/queue:Queue size"
        - printed: |
            - subject: acme:mq/topic:Topic
              path: retention
              rule: cardinality-changed
              reason: ""
          waives:
            - "cardinality-changed resource acme:mq/topic:Topic retention"
- name: one-field-in-nested-blocks
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue_v1:
              block:
                block_types:
                  spec:
                    nesting_mode: list
                    block:
                      block_types:
                        reader: {nesting_mode: list, block: {attributes: {name: {type: string, optional: true}, region: {type: string, optional: true}}}}
                        writer: {nesting_mode: list, block: {attributes: {name: {type: string, optional: true}, region: {type: string, optional: true}}}}
            acme_topic_v1:
              block:
                block_types:
                  spec:
                    nesting_mode: list
                    block:
                      block_types:
                        reader: {nesting_mode: list, block: {attributes: {name: {type: string, optional: true}, region: {type: string, optional: true}}}}
                        writer: {nesting_mode: list, block: {attributes: {name: {type: string, optional: true}, region: {type: string, optional: true}}}}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue_v1:
              block:
                block_types:
                  spec:
                    nesting_mode: list
                    block:
                      block_types:
                        reader: {nesting_mode: list, block: {attributes: {name: {type: string, optional: true}}}}
                        writer: {nesting_mode: list, block: {attributes: {name: {type: string, optional: true}}}}
            acme_topic_v1:
              block:
                block_types:
                  spec:
                    nesting_mode: list
                    block:
                      block_types:
                        reader: {nesting_mode: list, block: {attributes: {name: {type: string, optional: true}}}}
                        writer: {nesting_mode: list, block: {attributes: {name: {type: string, optional: true}}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "b6fec91183d3 property-removed resource acme_queue_v1 spec.reader.region"
        - "b6fec91183d3 property-removed resource acme_queue_v1 spec.writer.region"
        - "b6fec91183d3 property-removed resource acme_topic_v1 spec.reader.region"
        - "b6fec91183d3 property-removed resource acme_topic_v1 spec.writer.region"
      waivers:
        - printed: |
            - subject: acme_*_v1
              path: spec.*.region
              rule: property-removed
              cause: "b6fec91183d3" # 4 places: was removed
              reason: ""
          waives:
            - "property-removed resource acme_queue_v1 spec.reader.region"
            - "property-removed resource acme_queue_v1 spec.writer.region"
            - "property-removed resource acme_topic_v1 spec.reader.region"
            - "property-removed resource acme_topic_v1 spec.writer.region"
    - command: diff new.yaml old.yaml
      causes:
        - "50ae6e9b0323 property-added resource acme_queue_v1 spec.reader.region"
        - "50ae6e9b0323 property-added resource acme_queue_v1 spec.writer.region"
        - "50ae6e9b0323 property-added resource acme_topic_v1 spec.reader.region"
        - "50ae6e9b0323 property-added resource acme_topic_v1 spec.writer.region"
- name: two-edits-to-the-same-fields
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
          - name: v1beta1
            served: true
            storage: false
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec:
                    type: object
                    properties:
                      owner: {type: string}
                      reader: {type: string}
                      writer: {type: string}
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
                      owner: {type: string}
                      reader: {type: string}
                      writer: {type: string}
    new.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Queue, plural: queues}
        versions:
          - name: v1beta1
            served: true
            storage: false
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec:
                    type: object
                    properties:
                      owner: {type: string, maxLength: 63, pattern: "^[a-z]+$"}
                      reader: {type: string, maxLength: 63, pattern: "^[a-z]+$"}
                      writer: {type: string, maxLength: 63, pattern: "^[a-z]+$"}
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
                      owner: {type: string, maxLength: 63, pattern: "^[a-z]+$"}
                      reader: {type: string, maxLength: 63, pattern: "^[a-z]+$"}
                      writer: {type: string, maxLength: 63, pattern: "^[a-z]+$"}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "0e8822560ff7 constraint-tightened kind example.com/v1/Queue spec.owner"
        - "cf493c814715 constraint-tightened kind example.com/v1/Queue spec.owner"
        - "0e8822560ff7 constraint-tightened kind example.com/v1/Queue spec.reader"
        - "cf493c814715 constraint-tightened kind example.com/v1/Queue spec.reader"
        - "0e8822560ff7 constraint-tightened kind example.com/v1/Queue spec.writer"
        - "cf493c814715 constraint-tightened kind example.com/v1/Queue spec.writer"
        - "0e8822560ff7 constraint-tightened kind example.com/v1beta1/Queue spec.owner"
        - "cf493c814715 constraint-tightened kind example.com/v1beta1/Queue spec.owner"
        - "0e8822560ff7 constraint-tightened kind example.com/v1beta1/Queue spec.reader"
        - "cf493c814715 constraint-tightened kind example.com/v1beta1/Queue spec.reader"
        - "0e8822560ff7 constraint-tightened kind example.com/v1beta1/Queue spec.writer"
        - "cf493c814715 constraint-tightened kind example.com/v1beta1/Queue spec.writer"
      waivers:
        - printed: |
            - subject: example.com/*/Queue
              path: spec.*
              rule: constraint-tightened
              fields: [owner, reader, writer]
              cause: "0e8822560ff7" # 6 places: must now match a pattern
              reason: ""
          waives:
            - "constraint-tightened kind example.com/v1/Queue spec.owner"
            - "constraint-tightened kind example.com/v1/Queue spec.reader"
            - "constraint-tightened kind example.com/v1/Queue spec.writer"
            - "constraint-tightened kind example.com/v1beta1/Queue spec.owner"
            - "constraint-tightened kind example.com/v1beta1/Queue spec.reader"
            - "constraint-tightened kind example.com/v1beta1/Queue spec.writer"
        - printed: |
            - subject: example.com/*/Queue
              path: spec.*
              rule: constraint-tightened
              fields: [owner, reader, writer]
              cause: "cf493c814715" # 6 places: now has a maxLength of 63
              reason: ""
          waives:
            - "constraint-tightened kind example.com/v1/Queue spec.owner"
            - "constraint-tightened kind example.com/v1/Queue spec.reader"
            - "constraint-tightened kind example.com/v1/Queue spec.writer"
            - "constraint-tightened kind example.com/v1beta1/Queue spec.owner"
            - "constraint-tightened kind example.com/v1beta1/Queue spec.reader"
            - "constraint-tightened kind example.com/v1beta1/Queue spec.writer"
    - command: diff new.yaml old.yaml
      causes:
        - "fd04b35d013b constraint-loosened kind example.com/v1/Queue spec.owner"
        - "13459bff44ae constraint-loosened kind example.com/v1/Queue spec.owner"
        - "fd04b35d013b constraint-loosened kind example.com/v1/Queue spec.reader"
        - "13459bff44ae constraint-loosened kind example.com/v1/Queue spec.reader"
        - "fd04b35d013b constraint-loosened kind example.com/v1/Queue spec.writer"
        - "13459bff44ae constraint-loosened kind example.com/v1/Queue spec.writer"
        - "fd04b35d013b constraint-loosened kind example.com/v1beta1/Queue spec.owner"
        - "13459bff44ae constraint-loosened kind example.com/v1beta1/Queue spec.owner"
        - "fd04b35d013b constraint-loosened kind example.com/v1beta1/Queue spec.reader"
        - "13459bff44ae constraint-loosened kind example.com/v1beta1/Queue spec.reader"
        - "fd04b35d013b constraint-loosened kind example.com/v1beta1/Queue spec.writer"
        - "13459bff44ae constraint-loosened kind example.com/v1beta1/Queue spec.writer"
- name: names-that-need-escapes
  files:
    old.yaml: |
      name: acme
      resources:
        "acme:index:Queue":
          inputProperties:
            "a*b": {type: string}
            "c, d": {type: string}
            "why?": {type: string}
            "name": {type: string}
    new.yaml: |
      name: acme
      resources:
        "acme:index:Queue":
          inputProperties:
            "a*b": {type: array, items: {type: string}}
            "c, d": {type: array, items: {type: string}}
            "name": {type: string}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "126c89aa4604 cardinality-changed resource acme:index:Queue a*b"
        - "1f6220087ace cardinality-changed resource acme:index:Queue c, d"
        - "c1e01baa2714 property-removed resource acme:index:Queue why?"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: a\*b
              rule: cardinality-changed
              reason: ""
          waives:
            - "cardinality-changed resource acme:index:Queue a*b"
        - printed: |
            - subject: acme:index:Queue
              path: c, d
              rule: cardinality-changed
              reason: ""
          waives:
            - "cardinality-changed resource acme:index:Queue c, d"
        - printed: |
            - subject: acme:index:Queue
              path: why\?
              rule: property-removed
              reason: ""
          waives:
            - "property-removed resource acme:index:Queue why?"
    - command: diff new.yaml old.yaml
      causes:
        - "f7ddfa2c8b4f cardinality-changed resource acme:index:Queue a*b"
        - "0cf9732ea458 cardinality-changed resource acme:index:Queue c, d"
        - "955555615ec9 property-added resource acme:index:Queue why?"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: a\*b
              rule: cardinality-changed
              reason: ""
          waives:
            - "cardinality-changed resource acme:index:Queue a*b"
        - printed: |
            - subject: acme:index:Queue
              path: c, d
              rule: cardinality-changed
              reason: ""
          waives:
            - "cardinality-changed resource acme:index:Queue c, d"
