# The cause IDs and the waivers that 4b29acb printed for its rule cases under pulumi/, in both directions.
# Each command ran with --fail-on risky --all. "waives" is what that release waived when it was given the one waiver.
- name: alias-removed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          aliases: ["acme:legacy:Queue"]
          inputProperties: {name: {type: string}}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties: {name: {type: string}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "d7e46a629953 alias-removed resource acme:index:Queue"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: ""
              rule: alias-removed
              reason: ""
          waives:
            - "alias-removed resource acme:index:Queue"
    - command: diff new.yaml old.yaml
      causes:
        - "8bc37f1a307d alias-added resource acme:index:Queue"
- name: cardinality-changed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            rules: {type: array, items: {$ref: "#/types/acme:index:QueueRule"}}
      types:
        acme:index:QueueRule: {type: object, properties: {match: {$ref: "#/types/acme:index:QueueRuleMatch"}}}
        acme:index:QueueRuleMatch: {type: object, properties: {prefix: {type: string}}}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            rule: {$ref: "#/types/acme:index:QueueRules"}
      types:
        acme:index:QueueRules: {type: object, properties: {match: {$ref: "#/types/acme:index:QueueRulesMatch"}}}
        acme:index:QueueRulesMatch: {type: object, properties: {prefix: {type: string}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "836fdba90773 cardinality-changed resource acme:index:Queue rules"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: rules
              rule: cardinality-changed
              reason: ""
          waives:
            - "cardinality-changed resource acme:index:Queue rules"
    - command: diff new.yaml old.yaml
      causes:
        - "de349b2229b0 cardinality-changed resource acme:index:Queue rule"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: rule
              rule: cardinality-changed
              reason: ""
          waives:
            - "cardinality-changed resource acme:index:Queue rule"
- name: component-changed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties: {name: {type: string}}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          isComponent: true
          inputProperties: {name: {type: string}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "eb99bf7d5a76 component-changed resource acme:index:Queue"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: ""
              rule: component-changed
              reason: ""
          waives:
            - "component-changed resource acme:index:Queue"
    - command: diff new.yaml old.yaml
      causes:
        - "4be17ea90964 component-changed resource acme:index:Queue"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: ""
              rule: component-changed
              reason: ""
          waives:
            - "component-changed resource acme:index:Queue"
- name: const-changed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            kind: {type: string, const: Queue}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            kind: {type: string, const: Mailbox}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "54a71744d4c5 const-changed resource acme:index:Queue kind"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: kind
              rule: const-changed
              reason: ""
          waives:
            - "const-changed resource acme:index:Queue kind"
    - command: diff new.yaml old.yaml
      causes:
        - "efefd386945c const-changed resource acme:index:Queue kind"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: kind
              rule: const-changed
              reason: ""
          waives:
            - "const-changed resource acme:index:Queue kind"
- name: constraint-loosened.enum-union
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            tier: {type: string}
      types:
        acme:index:Tier: {type: string, enum: [{value: basic}, {value: premium}]}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            tier: {oneOf: [{type: string}, {$ref: "#/types/acme:index:Tier"}]}
      types:
        acme:index:Tier: {type: string, enum: [{value: basic}, {value: premium}]}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "5d5ddf859785 constraint-loosened resource acme:index:Queue tier"
    - command: diff new.yaml old.yaml
      causes:
        - "c535db22403e sdk-type-changed resource acme:index:Queue tier"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: tier
              rule: sdk-type-changed
              reason: ""
          waives:
            - "sdk-type-changed resource acme:index:Queue tier"
- name: constraint-tightened.output
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          properties:
            kind: {type: string}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          properties:
            kind: {type: string, const: Queue}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "0888af6fa886 constraint-tightened resource acme:index:Queue kind"
    - command: diff new.yaml old.yaml
      causes:
        - "4d0f79f9e035 constraint-loosened resource acme:index:Queue kind"
- name: constraint-tightened
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            kind: {type: string}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            kind: {type: string, const: Queue}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "0888af6fa886 constraint-tightened resource acme:index:Queue kind"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: kind
              rule: constraint-tightened
              reason: ""
          waives:
            - "constraint-tightened resource acme:index:Queue kind"
    - command: diff new.yaml old.yaml
      causes:
        - "4d0f79f9e035 constraint-loosened resource acme:index:Queue kind"
- name: default-changed.environment
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      provider:
        inputProperties:
          region: {type: string, defaultInfo: {environment: [ACME_REGION]}}
    new.yaml: |
      name: acme
      version: 1.0.0
      provider:
        inputProperties:
          region: {type: string}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "6565fcf93fac default-changed provider pulumi:providers:acme region"
      waivers:
        - printed: |
            - subject: pulumi:providers:acme
              path: region
              rule: default-changed
              reason: ""
          waives:
            - "default-changed provider pulumi:providers:acme region"
    - command: diff new.yaml old.yaml
      causes:
        - "0c092d2753ad environment-default-added provider pulumi:providers:acme region"
- name: default-changed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            fifo: {type: boolean, default: false}
            delay: {type: integer, default: 0}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            fifo: {type: boolean}
            delay: {type: integer, default: 5}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "92fdacc52532 default-changed resource acme:index:Queue delay"
        - "9f046b5cb7ca default-changed resource acme:index:Queue fifo"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: delay
              rule: default-changed
              reason: ""
          waives:
            - "default-changed resource acme:index:Queue delay"
        - printed: |
            - subject: acme:index:Queue
              path: fifo
              rule: default-changed
              reason: ""
          waives:
            - "default-changed resource acme:index:Queue fifo"
    - command: diff new.yaml old.yaml
      causes:
        - "8dc79e49101b default-changed resource acme:index:Queue delay"
        - "9dc304051169 default-changed resource acme:index:Queue fifo"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: delay
              rule: default-changed
              reason: ""
          waives:
            - "default-changed resource acme:index:Queue delay"
        - printed: |
            - subject: acme:index:Queue
              path: fifo
              rule: default-changed
              reason: ""
          waives:
            - "default-changed resource acme:index:Queue fifo"
- name: dependency-bumped
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            key: {$ref: "/vault/v2.1.0/schema.json#/resources/vault:kms%2Fkey:Key"}
            keys: {type: array, items: {$ref: "/vault/v2.1.0/schema.json#/resources/vault:kms%2Fkey:Key"}}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            key: {$ref: "/vault/v2.4.0/schema.json#/resources/vault:kms/key:Key"}
            keys: {type: array, items: {$ref: "/vault/v2.4.0/schema.json#/resources/vault:kms%2Fkey:Key"}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "2a1c9278470b dependency-bumped dependency vault"
    - command: diff new.yaml old.yaml
      causes:
        - "7b02a9d4cf52 dependency-bumped dependency vault"
- name: dependency-incompatible.before-1
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {name: {type: string}}}
      dependencies:
        - {name: vault, version: 0.4.0}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {name: {type: string}}}
      dependencies:
        - {name: vault, version: 0.5.0}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "ced0c3c4095c dependency-incompatible dependency vault"
      waivers:
        - printed: |
            - subject: vault
              path: ""
              rule: dependency-incompatible
              subjectKind: dependency
              reason: ""
          waives:
            - "dependency-incompatible dependency vault"
    - command: diff new.yaml old.yaml
      causes:
        - "d8b29fef7d1b dependency-incompatible dependency vault"
      waivers:
        - printed: |
            - subject: vault
              path: ""
              rule: dependency-incompatible
              subjectKind: dependency
              reason: ""
          waives:
            - "dependency-incompatible dependency vault"
- name: dependency-incompatible
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            key: {$ref: "/vault/v2.1.0/schema.json#/resources/vault:kms%2Fkey:Key"}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            key: {$ref: "/vault/v3.0.0/schema.json#/resources/vault:kms%2Fkey:Key"}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "eca22aead90c dependency-incompatible dependency vault"
      waivers:
        - printed: |
            - subject: vault
              path: ""
              rule: dependency-incompatible
              subjectKind: dependency
              reason: ""
          waives:
            - "dependency-incompatible dependency vault"
    - command: diff new.yaml old.yaml
      causes:
        - "6eefd10edd2c dependency-incompatible dependency vault"
      waivers:
        - printed: |
            - subject: vault
              path: ""
              rule: dependency-incompatible
              subjectKind: dependency
              reason: ""
          waives:
            - "dependency-incompatible dependency vault"
- name: dependency-incompatible.union
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            key: {$ref: "/vault/v2.1.0/schema.json#/resources/vault:kms%2Fkey:Key"}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            key: {oneOf: [{type: string}, {$ref: "/vault/v3.0.0/schema.json#/resources/vault:kms%2Fkey:Key"}]}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "eca22aead90c dependency-incompatible dependency vault"
        - "08d0601e31ea type-widened resource acme:index:Queue key"
      waivers:
        - printed: |
            - subject: vault
              path: ""
              rule: dependency-incompatible
              subjectKind: dependency
              reason: ""
          waives:
            - "dependency-incompatible dependency vault"
    - command: diff new.yaml old.yaml
      causes:
        - "d9e598d04283 type-narrowed resource acme:index:Queue key"
        - "6eefd10edd2c dependency-incompatible dependency vault"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: key
              rule: type-narrowed
              reason: ""
          waives:
            - "type-narrowed resource acme:index:Queue key"
        - printed: |
            - subject: vault
              path: ""
              rule: dependency-incompatible
              subjectKind: dependency
              reason: ""
          waives:
            - "dependency-incompatible dependency vault"
- name: deprecated
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            delaySeconds: {type: integer}
            delay: {type: integer}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          deprecationMessage: It will be removed.
          inputProperties:
            delaySeconds: {type: integer}
            delay: {type: integer, deprecationMessage: Use `delay_seconds` instead.}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "e9c79be7b03f deprecated resource acme:index:Queue"
        - "dcf8809fdd9f deprecated resource acme:index:Queue delay"
    - command: diff new.yaml old.yaml
      causes:
        - "ea586fe3fe2b deprecation-lifted resource acme:index:Queue"
        - "22a4dda9e4a0 deprecation-lifted resource acme:index:Queue delay"
- name: discriminator-changed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            target:
              oneOf: [{$ref: "#/types/acme:index:Mail"}, {$ref: "#/types/acme:index:Hook"}]
              discriminator:
                propertyName: kind
                mapping: {mail: "#/types/acme:index:Mail", hook: "#/types/acme:index:Hook"}
      types:
        acme:index:Mail: {type: object, properties: {kind: {type: string}, via: {type: string}}}
        acme:index:Hook: {type: object, properties: {kind: {type: string}, via: {type: string}}}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            target:
              oneOf: [{$ref: "#/types/acme:index:Mail"}, {$ref: "#/types/acme:index:Hook"}]
              discriminator:
                propertyName: via
                mapping: {mail: "#/types/acme:index:Mail", hook: "#/types/acme:index:Hook"}
      types:
        acme:index:Mail: {type: object, properties: {kind: {type: string}, via: {type: string}}}
        acme:index:Hook: {type: object, properties: {kind: {type: string}, via: {type: string}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "f4658c2b48f0 discriminator-changed resource acme:index:Queue target"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: target
              rule: discriminator-changed
              reason: ""
          waives:
            - "discriminator-changed resource acme:index:Queue target"
    - command: diff new.yaml old.yaml
      causes:
        - "6e4b32a616c9 discriminator-changed resource acme:index:Queue target"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: target
              rule: discriminator-changed
              reason: ""
          waives:
            - "discriminator-changed resource acme:index:Queue target"
- name: enum-introduced
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            tier: {type: string}
      types:
        acme:index:Tier: {type: string, enum: [{value: basic}, {value: premium}]}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            tier: {$ref: "#/types/acme:index:Tier"}
      types:
        acme:index:Tier: {type: string, enum: [{value: basic}, {value: premium}]}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "e49368517f70 enum-introduced resource acme:index:Queue tier"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: tier
              rule: enum-introduced
              reason: ""
          waives:
            - "enum-introduced resource acme:index:Queue tier"
    - command: diff new.yaml old.yaml
      causes:
        - "632fcec6184b sdk-type-changed resource acme:index:Queue tier"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: tier
              rule: sdk-type-changed
              reason: ""
          waives:
            - "sdk-type-changed resource acme:index:Queue tier"
- name: enum-name-changed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {tier: {$ref: "#/types/acme:index:Tier"}}}
      types:
        acme:index:Tier:
          type: string
          enum:
            - {value: basic, name: Basic}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {tier: {$ref: "#/types/acme:index:Tier"}}}
      types:
        acme:index:Tier:
          type: string
          enum:
            - {value: basic, name: Standard}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "4524f2df3b92 enum-name-changed type acme:index:Tier"
      waivers:
        - printed: |
            - subject: acme:index:Tier
              path: ""
              rule: enum-name-changed
              reason: ""
          waives:
            - "enum-name-changed type acme:index:Tier"
    - command: diff new.yaml old.yaml
      causes:
        - "2aac7b838a8e enum-name-changed type acme:index:Tier"
      waivers:
        - printed: |
            - subject: acme:index:Tier
              path: ""
              rule: enum-name-changed
              reason: ""
          waives:
            - "enum-name-changed type acme:index:Tier"
- name: enum-value-removed.output
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {properties: {tier: {$ref: "#/types/acme:index:Tier"}}}
      types:
        acme:index:Tier:
          type: string
          enum:
            - {value: basic}
            - {value: premium}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {properties: {tier: {$ref: "#/types/acme:index:Tier"}}}
      types:
        acme:index:Tier:
          type: string
          enum:
            - {value: basic}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "738ac1762ce9 enum-value-removed type acme:index:Tier"
      waivers:
        - printed: |
            - subject: acme:index:Tier
              path: ""
              rule: enum-value-removed
              reason: ""
          waives:
            - "enum-value-removed type acme:index:Tier"
    - command: diff new.yaml old.yaml
      causes:
        - "e0f72afc15b6 enum-value-added type acme:index:Tier"
- name: enum-value-removed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {tier: {$ref: "#/types/acme:index:Tier"}}}
      types:
        acme:index:Tier:
          type: string
          enum:
            - {value: basic}
            - {value: premium}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {tier: {$ref: "#/types/acme:index:Tier"}}}
      types:
        acme:index:Tier:
          type: string
          enum:
            - {value: basic}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "738ac1762ce9 enum-value-removed type acme:index:Tier"
      waivers:
        - printed: |
            - subject: acme:index:Tier
              path: ""
              rule: enum-value-removed
              reason: ""
          waives:
            - "enum-value-removed type acme:index:Tier"
    - command: diff new.yaml old.yaml
      causes:
        - "e0f72afc15b6 enum-value-added type acme:index:Tier"
- name: function-removed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {name: {type: string}}}
      functions:
        acme:index:getQueue:
          inputs: {properties: {name: {type: string}}}
          outputs: {properties: {url: {type: string}}}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {name: {type: string}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "d3385cd222c6 function-removed function acme:index:getQueue"
      waivers:
        - printed: |
            - subject: acme:index:getQueue
              path: ""
              rule: function-removed
              reason: ""
          waives:
            - "function-removed function acme:index:getQueue"
    - command: diff new.yaml old.yaml
      causes:
        - "8f97f47d5adb function-added function acme:index:getQueue"
- name: function-renamed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      functions:
        acme:index:getQueue:
          inputs: {properties: {name: {type: string}}}
          outputs: {properties: {url: {type: string}}}
    new.yaml: |
      name: acme
      version: 1.0.0
      functions:
        acme:index:getQueues:
          inputs: {properties: {name: {type: string}}}
          outputs: {properties: {url: {type: string}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "5d1da6417349 function-renamed function acme:index:getQueue"
      waivers:
        - printed: |
            - subject: acme:index:getQueue
              path: ""
              rule: function-renamed
              reason: ""
          waives:
            - "function-renamed function acme:index:getQueue"
    - command: diff new.yaml old.yaml
      causes:
        - "c870d6a821bd function-renamed function acme:index:getQueues"
      waivers:
        - printed: |
            - subject: acme:index:getQueues
              path: ""
              rule: function-renamed
              reason: ""
          waives:
            - "function-renamed function acme:index:getQueues"
- name: go-name-changed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      functions:
        acme:index:getQueue: {outputs: {properties: {url: {type: string}}}}
    new.yaml: |
      name: acme
      version: 1.0.0
      functions:
        acme:index:getQueue: {outputs: {properties: {url: {type: string}}}}
      resources:
        acme:index:Queue: {inputProperties: {name: {type: string}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "43898de598ea go-name-changed function acme:index:getQueue"
        - "8f97f47d5adb resource-added resource acme:index:Queue"
      waivers:
        - printed: |
            - subject: acme:index:getQueue
              path: ""
              rule: go-name-changed
              reason: ""
          waives:
            - "go-name-changed function acme:index:getQueue"
    - command: diff new.yaml old.yaml
      causes:
        - "d3385cd222c6 resource-removed resource acme:index:Queue"
        - "43898de598ea go-name-changed function acme:index:getQueue"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: ""
              rule: resource-removed
              reason: ""
          waives:
            - "resource-removed resource acme:index:Queue"
        - printed: |
            - subject: acme:index:getQueue
              path: ""
              rule: go-name-changed
              reason: ""
          waives:
            - "go-name-changed function acme:index:getQueue"
- name: go-name-changed.type
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {policy: {$ref: "#/types/acme:index:QueuePolicy"}}}
      types:
        acme:index:QueuePolicy: {type: object, properties: {limit: {type: integer}}}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {policy: {$ref: "#/types/acme:index:QueuePolicy"}}}
        acme:index:QueuePolicy: {}
      types:
        acme:index:QueuePolicy: {type: object, properties: {limit: {type: integer}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "6ea7fc630623 go-name-changed type acme:index:QueuePolicy"
        - "55b843f64731 resource-added resource acme:index:QueuePolicy"
      waivers:
        - printed: |
            - subject: acme:index:QueuePolicy
              path: ""
              rule: go-name-changed
              reason: ""
          waives:
            - "go-name-changed type acme:index:QueuePolicy"
    - command: diff new.yaml old.yaml
      causes:
        - "52b3faca1ddf resource-removed resource acme:index:QueuePolicy"
        - "6ea7fc630623 go-name-changed type acme:index:QueuePolicy"
      waivers:
        - printed: |
            - subject: acme:index:QueuePolicy
              path: ""
              rule: resource-removed
              reason: ""
          waives:
            - "resource-removed resource acme:index:QueuePolicy"
        - printed: |
            - subject: acme:index:QueuePolicy
              path: ""
              rule: go-name-changed
              reason: ""
          waives:
            - "go-name-changed type acme:index:QueuePolicy"
- name: import-path-changed.first-block
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {name: {type: string}}}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {name: {type: string}}}
      language:
        go: {importBasePath: example.com/acme/sdk/go/queues}
        nodejs: {packageName: "@pulumi/acme"}
        python: {packageName: acme_queues}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "e00694102cda import-path-changed package acme language.go.importBasePath"
        - "01c3f941275b import-path-changed package acme language.python.packageName"
      waivers:
        - printed: |
            - subject: acme
              path: language.go.importBasePath
              rule: import-path-changed
              subjectKind: package
              reason: ""
          waives:
            - "import-path-changed package acme language.go.importBasePath"
        - printed: |
            - subject: acme
              path: language.python.packageName
              rule: import-path-changed
              subjectKind: package
              reason: ""
          waives:
            - "import-path-changed package acme language.python.packageName"
    - command: diff new.yaml old.yaml
      causes:
        - "bd36bb3018ec import-path-changed package acme language.go.importBasePath"
        - "4b6c533b11b1 import-path-changed package acme language.python.packageName"
      waivers:
        - printed: |
            - subject: acme
              path: language.go.importBasePath
              rule: import-path-changed
              subjectKind: package
              reason: ""
          waives:
            - "import-path-changed package acme language.go.importBasePath"
        - printed: |
            - subject: acme
              path: language.python.packageName
              rule: import-path-changed
              subjectKind: package
              reason: ""
          waives:
            - "import-path-changed package acme language.python.packageName"
- name: import-path-changed.namespace
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:mq:Queue: {inputProperties: {name: {type: string}}}
      language:
        csharp: {namespaces: {mq: Messaging}}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:mq:Queue: {inputProperties: {name: {type: string}}}
      language:
        csharp: {namespaces: {mq: Queues}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "cbee2fb7449b import-path-changed package acme language.csharp.namespaces.mq"
      waivers:
        - printed: |
            - subject: acme
              path: language.csharp.namespaces.mq
              rule: import-path-changed
              subjectKind: package
              reason: ""
          waives:
            - "import-path-changed package acme language.csharp.namespaces.mq"
    - command: diff new.yaml old.yaml
      causes:
        - "e7ce3dc1e698 import-path-changed package acme language.csharp.namespaces.mq"
      waivers:
        - printed: |
            - subject: acme
              path: language.csharp.namespaces.mq
              rule: import-path-changed
              subjectKind: package
              reason: ""
          waives:
            - "import-path-changed package acme language.csharp.namespaces.mq"
- name: import-path-changed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {name: {type: string}}}
      language:
        go: {importBasePath: example.com/acme/sdk/go/acme}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {name: {type: string}}}
      language:
        go: {importBasePath: example.com/acme/sdk/v2/go/acme}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "02ad3faeca7b import-path-changed package acme language.go.importBasePath"
      waivers:
        - printed: |
            - subject: acme
              path: language.go.importBasePath
              rule: import-path-changed
              subjectKind: package
              reason: ""
          waives:
            - "import-path-changed package acme language.go.importBasePath"
    - command: diff new.yaml old.yaml
      causes:
        - "07b1df3206c9 import-path-changed package acme language.go.importBasePath"
      waivers:
        - printed: |
            - subject: acme
              path: language.go.importBasePath
              rule: import-path-changed
              subjectKind: package
              reason: ""
          waives:
            - "import-path-changed package acme language.go.importBasePath"
- name: import-path-declared
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {name: {type: string}}}
      language:
        nodejs: {packageName: "@acme/queues"}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {name: {type: string}}}
      language:
        nodejs: {packageName: "@acme/queues"}
        go: {importBasePath: example.com/acme/sdk/go/queues}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "db58cf582b0b import-path-declared package acme language.go.importBasePath"
      waivers:
        - printed: |
            - subject: acme
              path: language.go.importBasePath
              rule: import-path-declared
              subjectKind: package
              reason: ""
          waives:
            - "import-path-declared package acme language.go.importBasePath"
    - command: diff new.yaml old.yaml
      causes:
        - "bd36bb3018ec import-path-changed package acme language.go.importBasePath"
      waivers:
        - printed: |
            - subject: acme
              path: language.go.importBasePath
              rule: import-path-changed
              subjectKind: package
              reason: ""
          waives:
            - "import-path-changed package acme language.go.importBasePath"
- name: input-required
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties: {name: {type: string}, region: {type: string}}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties: {name: {type: string}, region: {type: string}}
          requiredInputs: [region]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "80dd4ca4305d input-required resource acme:index:Queue region"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: region
              rule: input-required
              reason: ""
          waives:
            - "input-required resource acme:index:Queue region"
    - command: diff new.yaml old.yaml
      causes:
        - "e0b9f79c7284 input-optional resource acme:index:Queue region"
- name: language-dropped
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          isOverlay: true
          overlaySupportedLanguages: [go, python]
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          isOverlay: true
          overlaySupportedLanguages: [python]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "660473c407a1 language-dropped resource acme:index:Queue"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: ""
              rule: language-dropped
              reason: ""
          waives:
            - "language-dropped resource acme:index:Queue"
    - command: diff new.yaml old.yaml
      causes:
        - "56c1122f4a5c constraint-loosened resource acme:index:Queue"
- name: method-removed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          isComponent: true
          methods: {purge: "acme:index:Queue/purge"}
      functions:
        acme:index:Queue/purge:
          inputs: {properties: {__self__: {$ref: "#/resources/acme:index:Queue"}}, required: [__self__]}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          isComponent: true
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "bb6b8b7a14eb method-removed resource acme:index:Queue purge"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: purge
              rule: method-removed
              reason: ""
          waives:
            - "method-removed resource acme:index:Queue purge"
    - command: diff new.yaml old.yaml
      causes:
        - "32d4b31de669 method-added resource acme:index:Queue purge"
- name: module-format-changed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:mq/queue:Queue: {inputProperties: {name: {type: string}}}
      meta: {moduleFormat: "(.*)(?:/[^/]*)"}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:mq/queue:Queue: {inputProperties: {name: {type: string}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "b42e4c5c54cc module-format-changed package acme meta.moduleFormat"
      waivers:
        - printed: |
            - subject: acme
              path: meta.moduleFormat
              rule: module-format-changed
              subjectKind: package
              reason: ""
          waives:
            - "module-format-changed package acme meta.moduleFormat"
    - command: diff new.yaml old.yaml
      causes:
        - "609f15080925 module-format-changed package acme meta.moduleFormat"
      waivers:
        - printed: |
            - subject: acme
              path: meta.moduleFormat
              rule: module-format-changed
              subjectKind: package
              reason: ""
          waives:
            - "module-format-changed package acme meta.moduleFormat"
- name: output-optional.node-list
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {properties: {network: {$ref: "#/types/acme:index:Network"}}}
      types:
        acme:index:Network:
          type: object
          properties: {port: {type: integer}}
          required: [port]
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {properties: {network: {$ref: "#/types/acme:index:Network"}}}
      types:
        acme:index:Network:
          type: object
          properties: {port: {type: integer}}
          language: {nodejs: {requiredOutputs: [port]}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "405936fcfd95 output-optional type acme:index:Network port"
      waivers:
        - printed: |
            - subject: acme:index:Network
              path: port
              rule: output-optional
              reason: ""
          waives:
            - "output-optional type acme:index:Network port"
    - command: diff new.yaml old.yaml
      causes:
        - "4829ab14a048 output-required type acme:index:Network port"
      waivers:
        - printed: |
            - subject: acme:index:Network
              path: port
              rule: output-required
              reason: ""
          waives:
            - "output-required type acme:index:Network port"
- name: output-optional
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          properties: {url: {type: string}}
          required: [url]
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          properties: {url: {type: string}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "2319603e6523 output-optional resource acme:index:Queue url"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: url
              rule: output-optional
              reason: ""
          waives:
            - "output-optional resource acme:index:Queue url"
    - command: diff new.yaml old.yaml
      causes:
        - "b99e127bf144 output-required resource acme:index:Queue url"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: url
              rule: output-required
              reason: ""
          waives:
            - "output-required resource acme:index:Queue url"
- name: package-renamed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {redrive: {$ref: "#/types/acme:index:Redrive"}}}
      types:
        acme:index:Redrive: {type: object, properties: {target: {type: string}}}
    new.yaml: |
      name: apex
      version: 1.0.0
      resources:
        apex:index:Queue: {inputProperties: {redrive: {$ref: "#/types/apex:index:Redrive"}}}
      types:
        apex:index:Redrive: {type: object, properties: {target: {type: string}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "733df65002c1 package-renamed package acme"
      waivers:
        - printed: |
            - subject: acme
              path: ""
              rule: package-renamed
              subjectKind: package
              reason: ""
          waives:
            - "package-renamed package acme"
    - command: diff new.yaml old.yaml
      causes:
        - "6b291be1b2f7 package-renamed package apex"
      waivers:
        - printed: |
            - subject: apex
              path: ""
              rule: package-renamed
              subjectKind: package
              reason: ""
          waives:
            - "package-renamed package apex"
- name: plain-enabled
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          isComponent: true
          inputProperties:
            name: {type: string}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          isComponent: true
          inputProperties:
            name: {type: string, plain: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "c5e0cf182008 plain-enabled resource acme:index:Queue name"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: name
              rule: plain-enabled
              reason: ""
          waives:
            - "plain-enabled resource acme:index:Queue name"
    - command: diff new.yaml old.yaml
      causes:
        - "7b982fe631cd sdk-type-changed resource acme:index:Queue name"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: name
              rule: sdk-type-changed
              reason: ""
          waives:
            - "sdk-type-changed resource acme:index:Queue name"
- name: property-added.new-parent
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            name: {type: string}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            name: {type: string}
            redrive: {$ref: "#/types/acme:index:Redrive"}
      types:
        acme:index:Redrive: {type: object, properties: {target: {type: string}}, required: [target]}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "845d0daa74b5 property-added resource acme:index:Queue redrive"
    - command: diff new.yaml old.yaml
      causes:
        - "933cc3cf8655 property-removed resource acme:index:Queue redrive"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: redrive
              rule: property-removed
              reason: ""
          waives:
            - "property-removed resource acme:index:Queue redrive"
- name: property-added.output-type
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          properties: {stats: {$ref: "#/types/acme:index:Stats"}}
          stateInputs: {properties: {stats: {$ref: "#/types/acme:index:Stats"}}}
      types:
        acme:index:Stats:
          type: object
          properties:
            depth: {type: integer}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          properties: {stats: {$ref: "#/types/acme:index:Stats"}}
          stateInputs: {properties: {stats: {$ref: "#/types/acme:index:Stats"}}}
      types:
        acme:index:Stats:
          type: object
          properties:
            depth: {type: integer}
            age: {type: integer}
          required: [age]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "1404f441ac98 property-added type acme:index:Stats age"
    - command: diff new.yaml old.yaml
      causes:
        - "13249397b943 property-removed type acme:index:Stats age"
      waivers:
        - printed: |
            - subject: acme:index:Stats
              path: age
              rule: property-removed
              reason: ""
          waives:
            - "property-removed type acme:index:Stats age"
- name: property-removed.config
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      config:
        variables:
          region: {type: string}
          profile: {type: string}
          endpoint: {type: string}
      provider:
        inputProperties:
          region: {type: string}
          endpoint: {type: string}
    new.yaml: |
      name: acme
      version: 1.0.0
      config:
        variables:
          region: {type: string}
      provider:
        inputProperties:
          region: {type: string}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "de941dec9dab property-removed provider pulumi:providers:acme endpoint"
        - "c9760640728e property-removed provider pulumi:providers:acme profile"
      waivers:
        - printed: |
            - subject: pulumi:providers:acme
              path: endpoint
              rule: property-removed
              reason: ""
          waives:
            - "property-removed provider pulumi:providers:acme endpoint"
        - printed: |
            - subject: pulumi:providers:acme
              path: profile
              rule: property-removed
              reason: ""
          waives:
            - "property-removed provider pulumi:providers:acme profile"
    - command: diff new.yaml old.yaml
      causes:
        - "510bbd621192 property-added provider pulumi:providers:acme endpoint"
        - "3b84f16ab1c4 property-added provider pulumi:providers:acme profile"
- name: property-removed.function-output
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      functions:
        acme:index:getQueue:
          inputs: {properties: {name: {type: string}}}
          outputs:
            properties:
              url: {type: string}
              depth: {type: integer}
    new.yaml: |
      name: acme
      version: 1.0.0
      functions:
        acme:index:getQueue:
          inputs: {properties: {name: {type: string}}}
          outputs:
            properties:
              url: {type: string}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "747abf6a9ca1 property-removed function acme:index:getQueue depth"
      waivers:
        - printed: |
            - subject: acme:index:getQueue
              path: depth
              rule: property-removed
              reason: ""
          waives:
            - "property-removed function acme:index:getQueue depth"
    - command: diff new.yaml old.yaml
      causes:
        - "3d9022c32d9d property-added function acme:index:getQueue depth"
- name: property-removed.list-input
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties: {name: {type: string}}
          listInputs:
            properties:
              region: {type: string}
              prefix: {type: string}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties: {name: {type: string}}
          listInputs:
            properties:
              region: {type: string}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "6c922ec0c2a0 property-removed resource acme:index:Queue prefix"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: prefix
              rule: property-removed
              reason: ""
          waives:
            - "property-removed resource acme:index:Queue prefix"
    - command: diff new.yaml old.yaml
      causes:
        - "7ea6630a98fb property-added resource acme:index:Queue prefix"
- name: property-removed.shared-type
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {policy: {$ref: "#/types/acme:index:Policy"}}}
        acme:index:Topic: {properties: {policy: {$ref: "#/types/acme:index:Policy"}}}
      types:
        acme:index:Policy:
          type: object
          properties:
            fallback: {$ref: "#/types/acme:index:Policy"}
            owner: {type: string}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {policy: {$ref: "#/types/acme:index:Policy"}}}
        acme:index:Topic: {properties: {policy: {$ref: "#/types/acme:index:Policy"}}}
      types:
        acme:index:Policy:
          type: object
          properties:
            fallback: {$ref: "#/types/acme:index:Policy"}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "ede4cb63c215 property-removed type acme:index:Policy owner"
      waivers:
        - printed: |
            - subject: acme:index:Policy
              path: owner
              rule: property-removed
              reason: ""
          waives:
            - "property-removed type acme:index:Policy owner"
    - command: diff new.yaml old.yaml
      causes:
        - "74c285c4eef3 property-added type acme:index:Policy owner"
- name: property-removed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            name: {type: string}
            fifo: {type: boolean}
          properties:
            name: {type: string}
            fifo: {type: boolean}
          stateInputs:
            properties:
              name: {type: string}
              fifo: {type: boolean}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            name: {type: string}
          properties:
            name: {type: string}
          stateInputs:
            properties:
              name: {type: string}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "8c9b54720b1e property-removed resource acme:index:Queue fifo"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: fifo
              rule: property-removed
              reason: ""
          waives:
            - "property-removed resource acme:index:Queue fifo"
    - command: diff new.yaml old.yaml
      causes:
        - "5c0aeeaf4c1e property-added resource acme:index:Queue fifo"
- name: property-renamed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            kmsKeyID: {type: string}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            kmsKeyId: {type: string}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "668bffc7a27b property-renamed resource acme:index:Queue kmsKeyID"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: kmsKeyID
              rule: property-renamed
              reason: ""
          waives:
            - "property-renamed resource acme:index:Queue kmsKeyID"
    - command: diff new.yaml old.yaml
      causes:
        - "d29a8272c691 property-renamed resource acme:index:Queue kmsKeyId"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: kmsKeyId
              rule: property-renamed
              reason: ""
          waives:
            - "property-renamed resource acme:index:Queue kmsKeyId"
- name: reference-broken
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {redrive: {$ref: "#/types/acme:index:Redrive"}}}
      types:
        acme:index:Redrive: {type: object, properties: {target: {type: string}}}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {redrive: {$ref: "#/types/acme:index:Redrive"}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "571d1e9b6cd3 reference-broken type acme:index:Redrive"
      waivers:
        - printed: |
            - subject: acme:index:Redrive
              path: ""
              rule: reference-broken
              reason: ""
          waives:
            - "reference-broken type acme:index:Redrive"
    - command: diff new.yaml old.yaml
      causes:
        - "6ed4bdf1692c type-added type acme:index:Redrive"
- name: replacement-declared
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            name: {type: string}
            region: {type: string}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            name: {type: string, willReplaceOnChanges: true}
            region: {type: string, willReplaceOnChanges: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "ae78c5bc52c3 replacement-declared package acme"
    - command: diff new.yaml old.yaml
      causes:
        - "a9e2fe7341e0 constraint-loosened resource acme:index:Queue name"
        - "a9e2fe7341e0 constraint-loosened resource acme:index:Queue region"
- name: replacement-forced.output-type
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties: {retry: {$ref: "#/types/acme:index:RetryInput"}}
          properties: {retry: {$ref: "#/types/acme:index:Retry"}}
      types:
        acme:index:RetryInput: {type: object, properties: {limit: {type: integer}}}
        acme:index:Retry: {type: object, properties: {limit: {type: integer}}}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties: {retry: {$ref: "#/types/acme:index:RetryInput"}}
          properties: {retry: {$ref: "#/types/acme:index:Retry"}}
      types:
        acme:index:RetryInput: {type: object, properties: {limit: {type: integer}}}
        acme:index:Retry: {type: object, properties: {limit: {type: integer, replaceOnChanges: true}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "7df977f5f928 replacement-forced type acme:index:Retry limit"
      waivers:
        - printed: |
            - subject: acme:index:Retry
              path: limit
              rule: replacement-forced
              reason: ""
          waives:
            - "replacement-forced type acme:index:Retry limit"
    - command: diff new.yaml old.yaml
      causes:
        - "a9e2fe7341e0 constraint-loosened type acme:index:Retry limit"
- name: replacement-forced
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            name: {type: string}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            name: {type: string, willReplaceOnChanges: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "92f2ba92a649 replacement-forced resource acme:index:Queue name"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: name
              rule: replacement-forced
              reason: ""
          waives:
            - "replacement-forced resource acme:index:Queue name"
    - command: diff new.yaml old.yaml
      causes:
        - "a9e2fe7341e0 constraint-loosened resource acme:index:Queue name"
- name: replacing-input-added
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            name: {type: string}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            name: {type: string}
            region: {type: string, default: north, willReplaceOnChanges: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "caba460a35cb replacing-input-added resource acme:index:Queue region"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: region
              rule: replacing-input-added
              reason: ""
          waives:
            - "replacing-input-added resource acme:index:Queue region"
    - command: diff new.yaml old.yaml
      causes:
        - "b6fec91183d3 property-removed resource acme:index:Queue region"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: region
              rule: property-removed
              reason: ""
          waives:
            - "property-removed resource acme:index:Queue region"
- name: required-input-added.bridged
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties: {redrive: {$ref: "#/types/acme:index:Redrive"}}
          properties: {redrive: {$ref: "#/types/acme:index:Redrive"}}
      types:
        acme:index:Redrive:
          type: object
          properties:
            target: {type: string}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties: {redrive: {$ref: "#/types/acme:index:Redrive"}}
          properties: {redrive: {$ref: "#/types/acme:index:Redrive"}}
      types:
        acme:index:Redrive:
          type: object
          properties:
            target: {type: string}
            status: {type: string}
          required: [status]
          language: {nodejs: {requiredInputs: []}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "b70c20a4ae49 required-input-added type acme:index:Redrive status"
      waivers:
        - printed: |
            - subject: acme:index:Redrive
              path: status
              rule: required-input-added
              reason: ""
          waives:
            - "required-input-added type acme:index:Redrive status"
    - command: diff new.yaml old.yaml
      causes:
        - "10ec4410bb9d property-removed type acme:index:Redrive status"
      waivers:
        - printed: |
            - subject: acme:index:Redrive
              path: status
              rule: property-removed
              reason: ""
          waives:
            - "property-removed type acme:index:Redrive status"
- name: required-input-added.state
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          properties:
            url: {type: string}
          stateInputs:
            properties:
              url: {type: string}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          properties:
            url: {type: string}
            region: {type: string}
          stateInputs:
            properties:
              url: {type: string}
              region: {type: string}
            required: [region]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "68511eb1801d required-input-added resource acme:index:Queue region"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: region
              rule: required-input-added
              reason: ""
          waives:
            - "required-input-added resource acme:index:Queue region"
    - command: diff new.yaml old.yaml
      causes:
        - "b6fec91183d3 property-removed resource acme:index:Queue region"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: region
              rule: property-removed
              reason: ""
          waives:
            - "property-removed resource acme:index:Queue region"
- name: required-input-added
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            name: {type: string}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            name: {type: string}
            region: {type: string}
          requiredInputs: [region]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "68511eb1801d required-input-added resource acme:index:Queue region"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: region
              rule: required-input-added
              reason: ""
          waives:
            - "required-input-added resource acme:index:Queue region"
    - command: diff new.yaml old.yaml
      causes:
        - "b6fec91183d3 property-removed resource acme:index:Queue region"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: region
              rule: property-removed
              reason: ""
          waives:
            - "property-removed resource acme:index:Queue region"
- name: required-input-added.was-output
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          required: [url]
          properties: {url: {type: string}}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties: {url: {type: string}}
          requiredInputs: [url]
          properties: {url: {type: string}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "b113d667d7fd required-input-added resource acme:index:Queue url"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: url
              rule: required-input-added
              reason: ""
          waives:
            - "required-input-added resource acme:index:Queue url"
    - command: diff new.yaml old.yaml
      causes:
        - "a903c54fb485 property-removed resource acme:index:Queue url"
        - "b99e127bf144 output-required resource acme:index:Queue url"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: url
              rule: property-removed
              reason: ""
          waives:
            - "property-removed resource acme:index:Queue url"
        - printed: |
            - subject: acme:index:Queue
              path: url
              rule: output-required
              reason: ""
          waives:
            - "output-required resource acme:index:Queue url"
- name: resource-removed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Topic: {inputProperties: {name: {type: string}}}
        acme:index:Queue:
          deprecationMessage: Use acme:index:Topic instead.
          inputProperties: {redrive: {$ref: "#/types/acme:index:Redrive"}}
      types:
        acme:index:Redrive: {type: object, properties: {target: {type: string}}}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Topic: {inputProperties: {name: {type: string}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "d3385cd222c6 resource-removed resource acme:index:Queue"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: ""
              rule: resource-removed
              reason: ""
          waives:
            - "resource-removed resource acme:index:Queue"
    - command: diff new.yaml old.yaml
      causes:
        - "8f97f47d5adb resource-added resource acme:index:Queue"
- name: resource-renamed.alias
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties: {name: {type: string}}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Mailbox:
          aliases: [{type: "acme:index:Queue"}]
          inputProperties: {name: {type: string}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "dc0e77f51567 resource-renamed resource acme:index:Queue"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: ""
              rule: resource-renamed
              reason: ""
          waives:
            - "resource-renamed resource acme:index:Queue"
    - command: diff new.yaml old.yaml
      causes:
        - "b8ef72139010 resource-removed resource acme:index:Mailbox"
        - "8f97f47d5adb resource-added resource acme:index:Queue"
      waivers:
        - printed: |
            - subject: acme:index:Mailbox
              path: ""
              rule: resource-removed
              reason: ""
          waives:
            - "resource-removed resource acme:index:Mailbox"
- name: resource-renamed.component
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties: {name: {type: string}}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:JobQueue:
          aliases: [{type: "acme:index:Queue"}]
          isComponent: true
          inputProperties: {name: {type: string}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "eb99bf7d5a76 component-changed resource acme:index:Queue"
        - "fb5aff52ddb0 resource-renamed resource acme:index:Queue"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: ""
              rule: component-changed
              reason: ""
          waives:
            - "component-changed resource acme:index:Queue"
        - printed: |
            - subject: acme:index:Queue
              path: ""
              rule: resource-renamed
              reason: ""
          waives:
            - "resource-renamed resource acme:index:Queue"
    - command: diff new.yaml old.yaml
      causes:
        - "6d693c26099f resource-removed resource acme:index:JobQueue"
        - "8f97f47d5adb resource-added resource acme:index:Queue"
      waivers:
        - printed: |
            - subject: acme:index:JobQueue
              path: ""
              rule: resource-removed
              reason: ""
          waives:
            - "resource-removed resource acme:index:JobQueue"
- name: resource-renamed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties: {name: {type: string}}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:messaging:Queue:
          inputProperties: {name: {type: string}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "7cc367b75117 resource-renamed resource acme:index:Queue"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: ""
              rule: resource-renamed
              reason: ""
          waives:
            - "resource-renamed resource acme:index:Queue"
    - command: diff new.yaml old.yaml
      causes:
        - "f33705613125 resource-renamed resource acme:messaging:Queue"
      waivers:
        - printed: |
            - subject: acme:messaging:Queue
              path: ""
              rule: resource-renamed
              reason: ""
          waives:
            - "resource-renamed resource acme:messaging:Queue"
- name: sdk-name-changed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            queue: {type: string, language: {csharp: {name: QueueName}}}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            queue: {type: string, language: {csharp: {name: QueueValue}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "19a94ddea503 sdk-name-changed resource acme:index:Queue queue"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: queue
              rule: sdk-name-changed
              reason: ""
          waives:
            - "sdk-name-changed resource acme:index:Queue queue"
    - command: diff new.yaml old.yaml
      causes:
        - "ee8af9d221e1 sdk-name-changed resource acme:index:Queue queue"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: queue
              rule: sdk-name-changed
              reason: ""
          waives:
            - "sdk-name-changed resource acme:index:Queue queue"
- name: sdk-type-changed.both-ways
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties: {tier: {$ref: "#/types/acme:index:Tier"}}
          properties: {tier: {$ref: "#/types/acme:index:Tier"}}
      types:
        acme:index:Tier: {type: string, enum: [{value: basic}, {value: premium}]}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties: {tier: {type: string}}
          properties: {tier: {type: string}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "632fcec6184b sdk-type-changed resource acme:index:Queue tier"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: tier
              rule: sdk-type-changed
              reason: ""
          waives:
            - "sdk-type-changed resource acme:index:Queue tier"
    - command: diff new.yaml old.yaml
      causes:
        - "e49368517f70 enum-introduced resource acme:index:Queue tier"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: tier
              rule: enum-introduced
              reason: ""
          waives:
            - "enum-introduced resource acme:index:Queue tier"
- name: sdk-type-changed.output
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Topic: {inputProperties: {tier: {$ref: "#/types/acme:index:Tier"}}}
        acme:index:Queue:
          properties:
            tier: {$ref: "#/types/acme:index:Tier"}
      types:
        acme:index:Tier: {type: string, enum: [{value: basic}, {value: premium}]}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Topic: {inputProperties: {tier: {$ref: "#/types/acme:index:Tier"}}}
        acme:index:Queue:
          properties:
            tier: {type: string}
      types:
        acme:index:Tier: {type: string, enum: [{value: basic}, {value: premium}]}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "632fcec6184b sdk-type-changed resource acme:index:Queue tier"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: tier
              rule: sdk-type-changed
              reason: ""
          waives:
            - "sdk-type-changed resource acme:index:Queue tier"
    - command: diff new.yaml old.yaml
      causes:
        - "e49368517f70 enum-introduced resource acme:index:Queue tier"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: tier
              rule: enum-introduced
              reason: ""
          waives:
            - "enum-introduced resource acme:index:Queue tier"
- name: sdk-type-changed.pointer
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      functions:
        acme:index:getQueue:
          inputs:
            properties: {name: {type: string}}
            required: [name]
          outputs: {properties: {url: {type: string}}}
    new.yaml: |
      name: acme
      version: 1.0.0
      functions:
        acme:index:getQueue:
          inputs:
            properties: {name: {type: string}}
          outputs: {properties: {url: {type: string}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "51977c4dfebd sdk-type-changed function acme:index:getQueue name"
      waivers:
        - printed: |
            - subject: acme:index:getQueue
              path: name
              rule: sdk-type-changed
              reason: ""
          waives:
            - "sdk-type-changed function acme:index:getQueue name"
    - command: diff new.yaml old.yaml
      causes:
        - "509a32c53297 input-required function acme:index:getQueue name"
      waivers:
        - printed: |
            - subject: acme:index:getQueue
              path: name
              rule: input-required
              reason: ""
          waives:
            - "input-required function acme:index:getQueue name"
- name: sdk-type-changed.result-as-argument
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      functions:
        acme:index:getQueues:
          inputs: {properties: {queues: {type: array, items: {$ref: "#/types/acme:index:Found"}}}}
          outputs: {properties: {queues: {type: array, items: {$ref: "#/types/acme:index:Found"}}}}
      types:
        acme:index:Found:
          type: object
          properties:
            name: {type: string}
    new.yaml: |
      name: acme
      version: 1.0.0
      functions:
        acme:index:getQueues:
          inputs: {properties: {queues: {type: array, items: {$ref: "#/types/acme:index:Found"}}}}
          outputs: {properties: {queues: {type: array, items: {$ref: "#/types/acme:index:Found"}}}}
      types:
        acme:index:Found:
          type: object
          properties:
            name: {type: string}
            url: {type: string}
          required: [url]
          language: {nodejs: {requiredInputs: []}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "b113d667d7fd sdk-type-changed type acme:index:Found url"
      waivers:
        - printed: |
            - subject: acme:index:Found
              path: url
              rule: sdk-type-changed
              reason: ""
          waives:
            - "sdk-type-changed type acme:index:Found url"
    - command: diff new.yaml old.yaml
      causes:
        - "a903c54fb485 property-removed type acme:index:Found url"
      waivers:
        - printed: |
            - subject: acme:index:Found
              path: url
              rule: property-removed
              reason: ""
          waives:
            - "property-removed type acme:index:Found url"
- name: sdk-type-changed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            weight: {type: integer}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            weight: {type: number}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "26151daa23e7 sdk-type-changed resource acme:index:Queue weight"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: weight
              rule: sdk-type-changed
              reason: ""
          waives:
            - "sdk-type-changed resource acme:index:Queue weight"
    - command: diff new.yaml old.yaml
      causes:
        - "39772f13d2fa type-narrowed resource acme:index:Queue weight"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: weight
              rule: type-narrowed
              reason: ""
          waives:
            - "type-narrowed resource acme:index:Queue weight"
- name: secret-removed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          properties:
            token: {type: string, secret: true}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          properties:
            token: {type: string}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "9019384cddcf secret-removed resource acme:index:Queue token"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: token
              rule: secret-removed
              reason: ""
          waives:
            - "secret-removed resource acme:index:Queue token"
    - command: diff new.yaml old.yaml
      causes:
        - "f01000f4363f secret-added resource acme:index:Queue token"
- name: signature-changed.first-result
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      functions:
        acme:index:getQueue:
          inputs: {properties: {name: {type: string}}}
    new.yaml: |
      name: acme
      version: 1.0.0
      functions:
        acme:index:getQueue:
          inputs: {properties: {name: {type: string}}}
          outputs: {properties: {url: {type: string}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "3498b0af66f9 signature-changed function acme:index:getQueue"
      waivers:
        - printed: |
            - subject: acme:index:getQueue
              path: ""
              rule: signature-changed
              reason: ""
          waives:
            - "signature-changed function acme:index:getQueue"
    - command: diff new.yaml old.yaml
      causes:
        - "8d73e1eef87d signature-changed function acme:index:getQueue"
      waivers:
        - printed: |
            - subject: acme:index:getQueue
              path: ""
              rule: signature-changed
              reason: ""
          waives:
            - "signature-changed function acme:index:getQueue"
- name: signature-changed.no-result
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      functions:
        acme:index:getQueue:
          inputs: {properties: {name: {type: string}}}
          outputs: {properties: {url: {type: string}}}
    new.yaml: |
      name: acme
      version: 1.0.0
      functions:
        acme:index:getQueue:
          inputs: {properties: {name: {type: string}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "8d73e1eef87d signature-changed function acme:index:getQueue"
      waivers:
        - printed: |
            - subject: acme:index:getQueue
              path: ""
              rule: signature-changed
              reason: ""
          waives:
            - "signature-changed function acme:index:getQueue"
    - command: diff new.yaml old.yaml
      causes:
        - "3498b0af66f9 signature-changed function acme:index:getQueue"
      waivers:
        - printed: |
            - subject: acme:index:getQueue
              path: ""
              rule: signature-changed
              reason: ""
          waives:
            - "signature-changed function acme:index:getQueue"
- name: signature-changed.order
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      functions:
        acme:index:getQueue:
          inputs: {properties: {name: {type: string}, shard: {type: integer}}, required: [name, shard]}
          multiArgumentInputs: [name, shard]
          outputs: {properties: {url: {type: string}}}
    new.yaml: |
      name: acme
      version: 1.0.0
      functions:
        acme:index:getQueue:
          inputs: {properties: {name: {type: string}, shard: {type: integer}}, required: [name, shard]}
          multiArgumentInputs: [shard, name]
          outputs: {properties: {url: {type: string}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "559e48e92a40 signature-changed function acme:index:getQueue"
      waivers:
        - printed: |
            - subject: acme:index:getQueue
              path: ""
              rule: signature-changed
              reason: ""
          waives:
            - "signature-changed function acme:index:getQueue"
    - command: diff new.yaml old.yaml
      causes:
        - "96bc73276879 signature-changed function acme:index:getQueue"
      waivers:
        - printed: |
            - subject: acme:index:getQueue
              path: ""
              rule: signature-changed
              reason: ""
          waives:
            - "signature-changed function acme:index:getQueue"
- name: signature-changed.plain
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      functions:
        acme:index:getQueue:
          inputs: {properties: {name: {type: string}}}
          outputs: {properties: {url: {type: string}}}
    new.yaml: |
      name: acme
      version: 1.0.0
      functions:
        acme:index:getQueue:
          plain: false
          inputs: {properties: {name: {type: string}}}
          outputs: {properties: {url: {type: string}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "139b4930cb46 signature-changed function acme:index:getQueue"
      waivers:
        - printed: |
            - subject: acme:index:getQueue
              path: ""
              rule: signature-changed
              reason: ""
          waives:
            - "signature-changed function acme:index:getQueue"
    - command: diff new.yaml old.yaml
      causes:
        - "2bae9e58ac33 constraint-loosened function acme:index:getQueue"
- name: signature-changed.result
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      functions:
        acme:index:getQueue:
          inputs: {properties: {name: {type: string}}}
          outputs: {properties: {url: {type: string}}}
    new.yaml: |
      name: acme
      version: 1.0.0
      functions:
        acme:index:getQueue:
          inputs: {properties: {name: {type: string}}}
          outputs: {type: string}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "c99251a4a63e signature-changed function acme:index:getQueue"
      waivers:
        - printed: |
            - subject: acme:index:getQueue
              path: ""
              rule: signature-changed
              reason: ""
          waives:
            - "signature-changed function acme:index:getQueue"
    - command: diff new.yaml old.yaml
      causes:
        - "ae6bd087a327 signature-changed function acme:index:getQueue"
      waivers:
        - printed: |
            - subject: acme:index:getQueue
              path: ""
              rule: signature-changed
              reason: ""
          waives:
            - "signature-changed function acme:index:getQueue"
- name: signature-changed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      functions:
        acme:index:getQueue:
          outputs: {properties: {url: {type: string}}}
    new.yaml: |
      name: acme
      version: 1.0.0
      functions:
        acme:index:getQueue:
          inputs: {properties: {region: {type: string}}}
          outputs: {properties: {url: {type: string}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "625d42f80092 signature-changed function acme:index:getQueue"
      waivers:
        - printed: |
            - subject: acme:index:getQueue
              path: ""
              rule: signature-changed
              reason: ""
          waives:
            - "signature-changed function acme:index:getQueue"
    - command: diff new.yaml old.yaml
      causes:
        - "93f9b3bf35c8 signature-changed function acme:index:getQueue"
      waivers:
        - printed: |
            - subject: acme:index:getQueue
              path: ""
              rule: signature-changed
              reason: ""
          waives:
            - "signature-changed function acme:index:getQueue"
- name: token-respelt
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      meta: {moduleFormat: "(.*)(?:/[^/]*)"}
      resources:
        acme:index/queue:Queue:
          inputProperties: {retry: {$ref: "#/types/acme:index/Retry:Retry"}}
      types:
        acme:index/Retry:Retry: {type: object, properties: {limit: {type: integer}}}
    new.yaml: |
      name: acme
      version: 1.0.0
      meta: {moduleFormat: "(.*)(?:/[^/]*)"}
      resources:
        acme:index/queue:Queue:
          inputProperties: {retry: {$ref: "#/types/acme:index/retry:Retry"}}
      types:
        acme:index/retry:Retry: {type: object, properties: {limit: {type: integer}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "54351c4ca4d9 token-respelt type acme:index/Retry:Retry"
    - command: diff new.yaml old.yaml
      causes:
        - "54351c4ca4d9 token-respelt type acme:index/retry:Retry"
- name: type-changed.bare-object
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            tags: {type: object}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            tags: {type: object, additionalProperties: {type: boolean}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "b5e7e608d831 type-changed resource acme:index:Queue tags"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: tags
              rule: type-changed
              reason: ""
          waives:
            - "type-changed resource acme:index:Queue tags"
    - command: diff new.yaml old.yaml
      causes:
        - "e9d4ba3511fe type-changed resource acme:index:Queue tags"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: tags
              rule: type-changed
              reason: ""
          waives:
            - "type-changed resource acme:index:Queue tags"
- name: type-changed.enum-base
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {tier: {$ref: "#/types/acme:index:Tier"}}}
      types:
        acme:index:Tier: {type: string, enum: [{value: "1", name: One}]}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {tier: {$ref: "#/types/acme:index:Tier"}}}
      types:
        acme:index:Tier: {type: integer, enum: [{value: 1, name: One}]}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "c12ba1877804 type-changed type acme:index:Tier"
      waivers:
        - printed: |
            - subject: acme:index:Tier
              path: ""
              rule: type-changed
              reason: ""
          waives:
            - "type-changed type acme:index:Tier"
    - command: diff new.yaml old.yaml
      causes:
        - "445024f91913 type-changed type acme:index:Tier"
      waivers:
        - printed: |
            - subject: acme:index:Tier
              path: ""
              rule: type-changed
              reason: ""
          waives:
            - "type-changed type acme:index:Tier"
- name: type-changed.other-type
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            retry: {$ref: "#/types/acme:index:Policy"}
            redrive: {$ref: "#/types/acme:index:Policy"}
      types:
        acme:index:Policy: {type: object, properties: {target: {type: string}, limit: {type: integer}}}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            retry: {$ref: "#/types/acme:index:Policy"}
            redrive: {$ref: "#/types/acme:index:Redrive"}
      types:
        acme:index:Policy: {type: object, properties: {target: {type: string}, limit: {type: integer}}}
        acme:index:Redrive: {type: object, properties: {target: {type: string}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "b432992d4383 type-changed resource acme:index:Queue redrive"
        - "e3f19b3fb167 property-removed resource acme:index:Queue redrive.limit"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: redrive
              rule: type-changed
              reason: ""
          waives:
            - "type-changed resource acme:index:Queue redrive"
        - printed: |
            - subject: acme:index:Queue
              path: redrive.limit
              rule: property-removed
              reason: ""
          waives:
            - "property-removed resource acme:index:Queue redrive.limit"
    - command: diff new.yaml old.yaml
      causes:
        - "28d566f56ac5 type-changed resource acme:index:Queue redrive"
        - "7a9956ebeb8a property-added resource acme:index:Queue redrive.limit"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: redrive
              rule: type-changed
              reason: ""
          waives:
            - "type-changed resource acme:index:Queue redrive"
- name: type-changed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            ports: {type: array, items: {type: integer}}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            ports: {type: array, items: {type: boolean}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "6d031bc7ebd8 type-changed resource acme:index:Queue ports"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: ports
              rule: type-changed
              reason: ""
          waives:
            - "type-changed resource acme:index:Queue ports"
    - command: diff new.yaml old.yaml
      causes:
        - "0c007a76e339 type-changed resource acme:index:Queue ports"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: ports
              rule: type-changed
              reason: ""
          waives:
            - "type-changed resource acme:index:Queue ports"
- name: type-narrowed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            timeout: {oneOf: [{type: string}, {type: boolean}]}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            timeout: {type: string}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "10e427835259 type-narrowed resource acme:index:Queue timeout"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: timeout
              rule: type-narrowed
              reason: ""
          waives:
            - "type-narrowed resource acme:index:Queue timeout"
    - command: diff new.yaml old.yaml
      causes:
        - "5412d1fd30de type-widened resource acme:index:Queue timeout"
- name: type-removed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {name: {type: string}}}
      types:
        acme:index:Policy: {type: object, properties: {limits: {$ref: "#/types/acme:index:Limits"}}}
        acme:index:Limits: {type: object, properties: {depth: {type: integer}}}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue: {inputProperties: {name: {type: string}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "5c8016bcb889 type-removed type acme:index:Policy"
      waivers:
        - printed: |
            - subject: acme:index:Policy
              path: ""
              rule: type-removed
              reason: ""
          waives:
            - "type-removed type acme:index:Policy"
    - command: diff new.yaml old.yaml
      causes:
        - "5607e9d3f0d2 type-added type acme:index:Policy"
- name: type-renamed
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            retry: {$ref: "#/types/acme:index:Policy"}
            redrive: {$ref: "#/types/acme:index:Policy"}
      types:
        acme:index:Policy: {type: object, properties: {limit: {type: integer}}}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            retry: {$ref: "#/types/acme:index:RetryPolicy"}
            redrive: {$ref: "#/types/acme:index:RetryPolicy"}
      types:
        acme:index:RetryPolicy: {type: object, properties: {limit: {type: integer}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "f4a3d3d459b1 type-renamed type acme:index:Policy"
      waivers:
        - printed: |
            - subject: acme:index:Policy
              path: ""
              rule: type-renamed
              reason: ""
          waives:
            - "type-renamed type acme:index:Policy"
    - command: diff new.yaml old.yaml
      causes:
        - "69a778deea15 type-renamed type acme:index:RetryPolicy"
      waivers:
        - printed: |
            - subject: acme:index:RetryPolicy
              path: ""
              rule: type-renamed
              reason: ""
          waives:
            - "type-renamed type acme:index:RetryPolicy"
- name: type-widened.both-ways
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            weight: {type: integer}
          properties:
            weight: {type: integer}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            weight: {type: number}
          properties:
            weight: {type: number}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "26151daa23e7 type-widened resource acme:index:Queue weight"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: weight
              rule: type-widened
              reason: ""
          waives:
            - "type-widened resource acme:index:Queue weight"
    - command: diff new.yaml old.yaml
      causes:
        - "39772f13d2fa type-narrowed resource acme:index:Queue weight"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: weight
              rule: type-narrowed
              reason: ""
          waives:
            - "type-narrowed resource acme:index:Queue weight"
- name: type-widened
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          properties:
            depth: {type: integer}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          properties:
            depth: {oneOf: [{type: integer}, {type: string}]}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "4ee663f2e493 type-widened resource acme:index:Queue depth"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: depth
              rule: type-widened
              reason: ""
          waives:
            - "type-widened resource acme:index:Queue depth"
    - command: diff new.yaml old.yaml
      causes:
        - "e4359869b554 sdk-type-changed resource acme:index:Queue depth"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: depth
              rule: sdk-type-changed
              reason: ""
          waives:
            - "sdk-type-changed resource acme:index:Queue depth"
- name: unexplained-change
  files:
    old.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            name: {type: string, maxRunes: 80}
    new.yaml: |
      name: acme
      version: 1.0.0
      resources:
        acme:index:Queue:
          inputProperties:
            name: {type: string, maxRunes: 40}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "5284dd2c4fce unexplained-change resource acme:index:Queue name"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: name
              rule: unexplained-change
              reason: ""
          waives:
            - "unexplained-change resource acme:index:Queue name"
    - command: diff new.yaml old.yaml
      causes:
        - "42d89c21b8d1 unexplained-change resource acme:index:Queue name"
      waivers:
        - printed: |
            - subject: acme:index:Queue
              path: name
              rule: unexplained-change
              reason: ""
          waives:
            - "unexplained-change resource acme:index:Queue name"
