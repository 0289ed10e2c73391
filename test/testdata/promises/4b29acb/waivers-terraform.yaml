# The cause IDs and the waivers that 4b29acb printed for its rule cases under terraform/, in both directions.
# Each command ran with --fail-on risky --all. "waives" is what that release waived when it was given the one waiver.
- name: became-read-only.block
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                block_types:
                  stats: {nesting_mode: list, block: {attributes: {depth: {type: number, optional: true}}}}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  stats: {type: [list, [object, {depth: number}]], computed: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "9767bdb855f8 became-read-only resource acme_queue stats"
      waivers:
        - printed: |
            - subject: acme_queue
              path: stats
              rule: became-read-only
              subjectKind: resource
              reason: ""
          waives:
            - "became-read-only resource acme_queue stats"
    - command: diff new.yaml old.yaml
      causes:
        - "5a0a24f81fb4 constraint-loosened resource acme_queue stats"
- name: became-read-only.id
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          data_source_schemas:
            acme_queue: {block: {attributes: {id: {type: number, optional: true, computed: true}}}}
            acme_topic: {block: {attributes: {id: {type: string, optional: true, computed: true, description: The topic to look up.}}}}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          data_source_schemas:
            acme_queue: {block: {attributes: {id: {type: number, computed: true}}}}
            acme_topic: {block: {attributes: {id: {type: string, computed: true}}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "8c8c277ded3f became-read-only data-source acme_queue id"
        - "8c8c277ded3f became-read-only data-source acme_topic id"
      waivers:
        - printed: |
            - subject: acme_*
              path: id
              rule: became-read-only
              cause: "8c8c277ded3f" # 2 places: can no longer be set
              reason: ""
          waives:
            - "became-read-only data-source acme_queue id"
            - "became-read-only data-source acme_topic id"
    - command: diff new.yaml old.yaml
      causes:
        - "5a0a24f81fb4 constraint-loosened data-source acme_queue id"
        - "5a0a24f81fb4 constraint-loosened data-source acme_topic id"
- name: became-read-only
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  url: {type: string, optional: true, computed: true}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  url: {type: string, computed: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "4338095f0480 became-read-only resource acme_queue url"
      waivers:
        - printed: |
            - subject: acme_queue
              path: url
              rule: became-read-only
              subjectKind: resource
              reason: ""
          waives:
            - "became-read-only resource acme_queue url"
    - command: diff new.yaml old.yaml
      causes:
        - "5a0a24f81fb4 constraint-loosened resource acme_queue url"
- name: cardinality-changed
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          data_source_schemas:
            acme_queue:
              block:
                attributes:
                  stats: {type: [list, [object, {depth: number}]], computed: true}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          data_source_schemas:
            acme_queue:
              block:
                attributes:
                  stats: {computed: true, nested_type: {nesting_mode: single, attributes: {depth: {type: number, computed: true}}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "1a2423b0f589 cardinality-changed data-source acme_queue stats"
      waivers:
        - printed: |
            - subject: acme_queue
              path: stats
              rule: cardinality-changed
              subjectKind: data-source
              reason: ""
          waives:
            - "cardinality-changed data-source acme_queue stats"
    - command: diff new.yaml old.yaml
      causes:
        - "def22a3f1832 cardinality-changed data-source acme_queue stats"
      waivers:
        - printed: |
            - subject: acme_queue
              path: stats
              rule: cardinality-changed
              subjectKind: data-source
              reason: ""
          waives:
            - "cardinality-changed data-source acme_queue stats"
- name: computed-removed.read-only
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  url: {type: string, computed: true}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  url: {type: string, optional: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "f1fb7685e198 computed-removed resource acme_queue url"
      waivers:
        - printed: |
            - subject: acme_queue
              path: url
              rule: computed-removed
              subjectKind: resource
              reason: ""
          waives:
            - "computed-removed resource acme_queue url"
    - command: diff new.yaml old.yaml
      causes:
        - "4338095f0480 became-read-only resource acme_queue url"
      waivers:
        - printed: |
            - subject: acme_queue
              path: url
              rule: became-read-only
              subjectKind: resource
              reason: ""
          waives:
            - "became-read-only resource acme_queue url"
- name: computed-removed
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  region: {type: string, optional: true, computed: true}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  region: {type: string, optional: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "ea2ae8a11457 computed-removed resource acme_queue region"
      waivers:
        - printed: |
            - subject: acme_queue
              path: region
              rule: computed-removed
              subjectKind: resource
              reason: ""
          waives:
            - "computed-removed resource acme_queue region"
    - command: diff new.yaml old.yaml
      causes:
        - "21deb34298d6 computed-added resource acme_queue region"
- name: constraint-tightened.min-items
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                block_types:
                  tag:
                    nesting_mode: list
                    block: {attributes: {key: {type: string, optional: true}}}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                block_types:
                  tag:
                    nesting_mode: list
                    min_items: 2
                    block: {attributes: {key: {type: string, optional: true}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "2783e27c04cd constraint-tightened resource acme_queue tag"
      waivers:
        - printed: |
            - subject: acme_queue
              path: tag
              rule: constraint-tightened
              subjectKind: resource
              reason: ""
          waives:
            - "constraint-tightened resource acme_queue tag"
    - command: diff new.yaml old.yaml
      causes:
        - "4f8f14380178 constraint-loosened resource acme_queue tag"
- name: constraint-tightened
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                block_types:
                  tag:
                    nesting_mode: list
                    block: {attributes: {key: {type: string, optional: true}}}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                block_types:
                  tag:
                    nesting_mode: list
                    max_items: 2
                    block: {attributes: {key: {type: string, optional: true}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "4345ee0e21fd constraint-tightened resource acme_queue tag"
      waivers:
        - printed: |
            - subject: acme_queue
              path: tag
              rule: constraint-tightened
              subjectKind: resource
              reason: ""
          waives:
            - "constraint-tightened resource acme_queue tag"
    - command: diff new.yaml old.yaml
      causes:
        - "2b898b58df38 constraint-loosened resource acme_queue tag"
- name: default-changed
  providers:
    old/terraform-provider-acme: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              block: {attributes: {days: {type: number, optional: true, computed: true}}}
              code: {defaults: {days: 4}}
    new/terraform-provider-acme: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              block: {attributes: {days: {type: number, optional: true, computed: true}}}
              code: {defaults: {days: 7}}
  runs:
    - command: diff tfprovider:old/terraform-provider-acme tfprovider:new/terraform-provider-acme --probe
      causes:
        - "9514f7d072ec default-changed resource acme_queue days"
      waivers:
        - printed: |
            - subject: acme_queue
              path: days
              rule: default-changed
              subjectKind: resource
              reason: ""
          waives:
            - "default-changed resource acme_queue days"
    - command: diff tfprovider:new/terraform-provider-acme tfprovider:old/terraform-provider-acme --probe
      causes:
        - "407eedacb8d9 default-changed resource acme_queue days"
      waivers:
        - printed: |
            - subject: acme_queue
              path: days
              rule: default-changed
              subjectKind: resource
              reason: ""
          waives:
            - "default-changed resource acme_queue days"
- name: deprecated
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_dead_letter_v1: {block: {}}
            acme_deadletter: {block: {}}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_dead_letter_v1: {block: {}}
            acme_deadletter: {block: {deprecated: true}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "c8d90752c48d deprecated resource acme_deadletter"
    - command: diff new.yaml old.yaml
      causes:
        - "5877a52c5d20 deprecation-lifted resource acme_deadletter"
- name: function-removed
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          functions:
            encode: {parameters: [{name: text, type: string}], return_type: string}
            parse_url: {parameters: [{name: url, type: string}], return_type: string}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          functions:
            encode: {parameters: [{name: text, type: string}], return_type: string}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "c1196a5d6940 function-removed function parse_url"
      waivers:
        - printed: |
            - subject: parse_url
              path: ""
              rule: function-removed
              subjectKind: function
              reason: ""
          waives:
            - "function-removed function parse_url"
    - command: diff new.yaml old.yaml
      causes:
        - "eaf6d5c36843 function-added function parse_url"
- name: function-renamed
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          functions:
            parseurl: {parameters: [{name: url, type: string}], return_type: string}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          functions:
            parse_url: {parameters: [{name: url, type: string}], return_type: string}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "b89fa0b06f63 function-renamed function parseurl"
      waivers:
        - printed: |
            - subject: parseurl
              path: ""
              rule: function-renamed
              subjectKind: function
              reason: ""
          waives:
            - "function-renamed function parseurl"
    - command: diff new.yaml old.yaml
      causes:
        - "0b9518c4b20f function-renamed function parse_url"
      waivers:
        - printed: |
            - subject: parse_url
              path: ""
              rule: function-renamed
              subjectKind: function
              reason: ""
          waives:
            - "function-renamed function parse_url"
- name: input-required.block
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                block_types:
                  redrive:
                    nesting_mode: list
                    block: {attributes: {target: {type: string, optional: true}}}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                block_types:
                  redrive:
                    nesting_mode: list
                    min_items: 1
                    block: {attributes: {target: {type: string, optional: true}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "005060623f6c input-required resource acme_queue redrive"
      waivers:
        - printed: |
            - subject: acme_queue
              path: redrive
              rule: input-required
              subjectKind: resource
              reason: ""
          waives:
            - "input-required resource acme_queue redrive"
    - command: diff new.yaml old.yaml
      causes:
        - "f5b6b1014e7f input-optional resource acme_queue redrive"
- name: input-required.id
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  id: {type: string, optional: true, computed: true}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  id: {type: string, required: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "304837063b88 input-required resource acme_queue id"
      waivers:
        - printed: |
            - subject: acme_queue
              path: id
              rule: input-required
              subjectKind: resource
              reason: ""
          waives:
            - "input-required resource acme_queue id"
    - command: diff new.yaml old.yaml
      causes:
        - "66075f8027d0 input-optional resource acme_queue id"
- name: input-required.identity
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas: {acme_queue: {block: {}}}
          resource_identity_schemas:
            acme_queue:
              attributes:
                name: {type: string, required_for_import: true}
                region: {type: string, optional_for_import: true}
                account: {type: string, optional_for_import: true}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas: {acme_queue: {block: {}}}
          resource_identity_schemas:
            acme_queue:
              attributes:
                name: {type: string, required_for_import: true}
                region: {type: string, required_for_import: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "21cb028558e8 property-removed identity acme_queue account"
        - "207390dda0da input-required identity acme_queue region"
      waivers:
        - printed: |
            - subject: acme_queue
              path: account
              rule: property-removed
              subjectKind: identity
              reason: ""
          waives:
            - "property-removed identity acme_queue account"
        - printed: |
            - subject: acme_queue
              path: region
              rule: input-required
              subjectKind: identity
              reason: ""
          waives:
            - "input-required identity acme_queue region"
    - command: diff new.yaml old.yaml
      causes:
        - "eaa6879a175a property-added identity acme_queue account"
        - "6b68630aacf7 input-optional identity acme_queue region"
- name: input-required
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  region: {type: string, optional: true}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  region: {type: string, required: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "207390dda0da input-required resource acme_queue region"
      waivers:
        - printed: |
            - subject: acme_queue
              path: region
              rule: input-required
              subjectKind: resource
              reason: ""
          waives:
            - "input-required resource acme_queue region"
    - command: diff new.yaml old.yaml
      causes:
        - "6b68630aacf7 input-optional resource acme_queue region"
- name: input-required.was-computed
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  tag: {type: [list, [object, {key: string}]], computed: true}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                block_types:
                  tag: {nesting_mode: list, min_items: 2, block: {attributes: {key: {type: string, optional: true}}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "f9b90b21de96 input-required resource acme_queue tag"
      waivers:
        - printed: |
            - subject: acme_queue
              path: tag
              rule: input-required
              subjectKind: resource
              reason: ""
          waives:
            - "input-required resource acme_queue tag"
    - command: diff new.yaml old.yaml
      causes:
        - "f7b29a8d25ac became-read-only resource acme_queue tag"
      waivers:
        - printed: |
            - subject: acme_queue
              path: tag
              rule: became-read-only
              subjectKind: resource
              reason: ""
          waives:
            - "became-read-only resource acme_queue tag"
- name: nesting-changed
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                block_types:
                  tag:
                    nesting_mode: list
                    block: {attributes: {key: {type: string, optional: true}}}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                block_types:
                  tag:
                    nesting_mode: set
                    block: {attributes: {key: {type: string, optional: true}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "20f3350306e3 nesting-changed resource acme_queue tag"
      waivers:
        - printed: |
            - subject: acme_queue
              path: tag
              rule: nesting-changed
              subjectKind: resource
              reason: ""
          waives:
            - "nesting-changed resource acme_queue tag"
    - command: diff new.yaml old.yaml
      causes:
        - "9425218af202 nesting-changed resource acme_queue tag"
      waivers:
        - printed: |
            - subject: acme_queue
              path: tag
              rule: nesting-changed
              subjectKind: resource
              reason: ""
          waives:
            - "nesting-changed resource acme_queue tag"
- name: property-added.member
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  stats: {type: [list, [object, {depth: number}]], computed: true}
                  limits: {type: [object, {depth: number}], optional: true}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  stats: {type: [list, [object, {depth: number, age: number}]], computed: true}
                  limits: {type: [object, {depth: number, age: number}, [age]], optional: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "1404f441ac98 property-added resource acme_queue limits.age"
        - "1404f441ac98 property-added resource acme_queue stats.age"
    - command: diff new.yaml old.yaml
      causes:
        - "9618433074fa property-removed resource acme_queue limits.age"
        - "9618433074fa property-removed resource acme_queue stats.age"
      waivers:
        - printed: |
            - subject: acme_queue
              path: '*.age'
              rule: property-removed
              cause: "9618433074fa" # 2 places: was removed
              reason: ""
          waives:
            - "property-removed resource acme_queue limits.age"
            - "property-removed resource acme_queue stats.age"
- name: property-removed.provider
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          provider:
            block:
              attributes:
                region: {type: string, optional: true}
                profile: {type: string, optional: true}
          resource_schemas: {acme_queue: {block: {}}}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          provider:
            block:
              attributes:
                region: {type: string, optional: true}
          resource_schemas: {acme_queue: {block: {}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "c9760640728e property-removed provider acme profile"
      waivers:
        - printed: |
            - subject: acme
              path: profile
              rule: property-removed
              subjectKind: provider
              reason: ""
          waives:
            - "property-removed provider acme profile"
    - command: diff new.yaml old.yaml
      causes:
        - "3b84f16ab1c4 property-added provider acme profile"
- name: property-removed.two-providers
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas: {acme_queue: {block: {attributes: {fifo: {type: bool, optional: true}}}}}
        example.com/test/acme-beta:
          resource_schemas: {acme_queue: {block: {attributes: {fifo: {type: bool, optional: true}}}}}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas: {acme_queue: {block: {attributes: {fifo: {type: bool, optional: true}}}}}
        example.org/fork/acme-beta:
          resource_schemas: {acme_queue: {block: {}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "8c9b54720b1e property-removed resource acme_queue fifo"
      waivers:
        - printed: |
            - subject: acme_queue
              path: fifo
              rule: property-removed
              subjectKind: resource
              reason: ""
          waives:
            - "property-removed resource acme_queue fifo"
    - command: diff new.yaml old.yaml
      causes:
        - "5ea11e105ad8 property-added resource acme_queue fifo"
- name: property-removed
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  name: {type: string, optional: true}
                  fifo: {type: bool, optional: true}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  name: {type: string, optional: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "8c9b54720b1e property-removed resource acme_queue fifo"
      waivers:
        - printed: |
            - subject: acme_queue
              path: fifo
              rule: property-removed
              subjectKind: resource
              reason: ""
          waives:
            - "property-removed resource acme_queue fifo"
    - command: diff new.yaml old.yaml
      causes:
        - "5c0aeeaf4c1e property-added resource acme_queue fifo"
- name: property-renamed
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                block_types:
                  policy: {nesting_mode: list, block: {attributes: {owner: {type: string, optional: true}}}}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  policies: {optional: true, nested_type: {nesting_mode: list, attributes: {owner: {type: string, optional: true}}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "b23290e661c2 property-renamed resource acme_queue policy"
      waivers:
        - printed: |
            - subject: acme_queue
              path: policy
              rule: property-renamed
              subjectKind: resource
              reason: ""
          waives:
            - "property-renamed resource acme_queue policy"
    - command: diff new.yaml old.yaml
      causes:
        - "c7490da79676 property-renamed resource acme_queue policies"
      waivers:
        - printed: |
            - subject: acme_queue
              path: policies
              rule: property-renamed
              subjectKind: resource
              reason: ""
          waives:
            - "property-renamed resource acme_queue policies"
- name: provider-added
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme: {resource_schemas: {acme_queue: {block: {}}}}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme: {resource_schemas: {acme_queue: {block: {}}}}
        example.com/test/apex: {resource_schemas: {apex_queue: {block: {}}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "e6beb2528974 provider-added provider apex"
    - command: diff new.yaml old.yaml
      causes:
        - "65a2c37ffa2b provider-removed provider apex"
      waivers:
        - printed: |
            - subject: apex
              path: ""
              rule: provider-removed
              subjectKind: provider
              reason: ""
          waives:
            - "provider-removed provider apex"
- name: provider-removed
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/apex: {resource_schemas: {apex_queue: {block: {}}}}
        example.com/test/acme: {resource_schemas: {acme_queue: {block: {}}}}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/apex: {resource_schemas: {apex_queue: {block: {}}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "e3d0a7f2a662 provider-removed provider acme"
      waivers:
        - printed: |
            - subject: acme
              path: ""
              rule: provider-removed
              subjectKind: provider
              reason: ""
          waives:
            - "provider-removed provider acme"
    - command: diff new.yaml old.yaml
      causes:
        - "ae0b9de856c5 provider-added provider acme"
- name: replaced-on-upgrade
  providers:
    old/terraform-provider-acme: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              block: {attributes: {zone: {type: string, optional: true, computed: true}}}
              code:
                replaces: [zone]
                defaults: {zone: north}
    new/terraform-provider-acme: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              block: {attributes: {zone: {type: string, optional: true, computed: true}}}
              code:
                replaces: [zone]
                defaults: {zone: south}
  runs:
    - command: diff tfprovider:old/terraform-provider-acme tfprovider:new/terraform-provider-acme --probe
      causes:
        - "2af3952d30ae replaced-on-upgrade resource acme_queue zone"
      waivers:
        - printed: |
            - subject: acme_queue
              path: zone
              rule: replaced-on-upgrade
              subjectKind: resource
              reason: ""
          waives:
            - "replaced-on-upgrade resource acme_queue zone"
    - command: diff tfprovider:new/terraform-provider-acme tfprovider:old/terraform-provider-acme --probe
      causes:
        - "2af3952d30ae replaced-on-upgrade resource acme_queue zone"
      waivers:
        - printed: |
            - subject: acme_queue
              path: zone
              rule: replaced-on-upgrade
              subjectKind: resource
              reason: ""
          waives:
            - "replaced-on-upgrade resource acme_queue zone"
- name: replacement-forced
  providers:
    old/terraform-provider-acme: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              block: {attributes: {label: {type: string, optional: true}}}
    new/terraform-provider-acme: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              block: {attributes: {label: {type: string, optional: true}}}
              code: {replaces: [label]}
  runs:
    - command: diff tfprovider:old/terraform-provider-acme tfprovider:new/terraform-provider-acme --probe
      causes:
        - "1ce988f1dcc9 replacement-forced resource acme_queue label"
      waivers:
        - printed: |
            - subject: acme_queue
              path: label
              rule: replacement-forced
              subjectKind: resource
              reason: ""
          waives:
            - "replacement-forced resource acme_queue label"
- name: replacing-input-added
  providers:
    old/terraform-provider-acme: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          provider: {block: {attributes: {endpoint: {type: string, optional: true}}}}
          resource_schemas:
            acme_queue:
              block:
                attributes:
                  name: {type: string, optional: true}
    new/terraform-provider-acme: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          provider: {block: {attributes: {endpoint: {type: string, optional: true}}}}
          resource_schemas:
            acme_queue:
              block:
                attributes:
                  name: {type: string, optional: true}
                  fifo: {type: bool, optional: true, computed: true}
              code: {defaults: {fifo: true}, replaces: [fifo]}
  runs:
    - command: diff tfprovider:old/terraform-provider-acme tfprovider:new/terraform-provider-acme --probe
      causes:
        - "8146e95fffc4 replacing-input-added resource acme_queue fifo"
        - "5c0aeeaf4c1e property-added resource acme_queue fifo"
      waivers:
        - printed: |
            - subject: acme_queue
              path: fifo
              rule: replacing-input-added
              subjectKind: resource
              reason: ""
          waives:
            - "replacing-input-added resource acme_queue fifo"
    - command: diff tfprovider:new/terraform-provider-acme tfprovider:old/terraform-provider-acme --probe
      causes:
        - "8c9b54720b1e property-removed resource acme_queue fifo"
      waivers:
        - printed: |
            - subject: acme_queue
              path: fifo
              rule: property-removed
              subjectKind: resource
              reason: ""
          waives:
            - "property-removed resource acme_queue fifo"
- name: required-input-added.member
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  limits: {type: [object, {depth: number}], optional: true}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  limits: {type: [object, {depth: number, age: number}], optional: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "69920af479b6 required-input-added resource acme_queue limits.age"
      waivers:
        - printed: |
            - subject: acme_queue
              path: limits.age
              rule: required-input-added
              subjectKind: resource
              reason: ""
          waives:
            - "required-input-added resource acme_queue limits.age"
    - command: diff new.yaml old.yaml
      causes:
        - "9618433074fa property-removed resource acme_queue limits.age"
      waivers:
        - printed: |
            - subject: acme_queue
              path: limits.age
              rule: property-removed
              subjectKind: resource
              reason: ""
          waives:
            - "property-removed resource acme_queue limits.age"
- name: required-input-added
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  name: {type: string, optional: true}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  name: {type: string, optional: true}
                  region: {type: string, required: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "68511eb1801d required-input-added resource acme_queue region"
      waivers:
        - printed: |
            - subject: acme_queue
              path: region
              rule: required-input-added
              subjectKind: resource
              reason: ""
          waives:
            - "required-input-added resource acme_queue region"
    - command: diff new.yaml old.yaml
      causes:
        - "b6fec91183d3 property-removed resource acme_queue region"
      waivers:
        - printed: |
            - subject: acme_queue
              path: region
              rule: property-removed
              subjectKind: resource
              reason: ""
          waives:
            - "property-removed resource acme_queue region"
- name: resource-removed.data-source
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue: {block: {attributes: {name: {type: string, optional: true}}}}
          data_source_schemas:
            acme_queue: {block: {attributes: {name: {type: string, optional: true}}}}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue: {block: {attributes: {name: {type: string, optional: true}}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "8520c9afe412 resource-removed data-source acme_queue"
      waivers:
        - printed: |
            - subject: acme_queue
              path: ""
              rule: resource-removed
              subjectKind: data-source
              reason: ""
          waives:
            - "resource-removed data-source acme_queue"
    - command: diff new.yaml old.yaml
      causes:
        - "e2e3a6a88c31 resource-added data-source acme_queue"
- name: resource-removed.later-sections
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          state_store_schemas:
            acme_store: {block: {}}
          ephemeral_resource_schemas: {acme_token: {block: {}}}
          list_resource_schemas: {acme_queue: {block: {}}}
          action_schemas: {acme_purge: {block: {}}}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          state_store_schemas:
            acme_store: {block: {}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "b2beb4fd1972 resource-removed action acme_purge"
        - "8520c9afe412 resource-removed list-resource acme_queue"
        - "7e30637f29dd resource-removed ephemeral-resource acme_token"
      waivers:
        - printed: |
            - subject: acme_purge
              path: ""
              rule: resource-removed
              subjectKind: action
              reason: ""
          waives:
            - "resource-removed action acme_purge"
        - printed: |
            - subject: acme_queue
              path: ""
              rule: resource-removed
              subjectKind: list-resource
              reason: ""
          waives:
            - "resource-removed list-resource acme_queue"
        - printed: |
            - subject: acme_token
              path: ""
              rule: resource-removed
              subjectKind: ephemeral-resource
              reason: ""
          waives:
            - "resource-removed ephemeral-resource acme_token"
    - command: diff new.yaml old.yaml
      causes:
        - "1105e9295cfb resource-added action acme_purge"
        - "e2e3a6a88c31 resource-added list-resource acme_queue"
        - "ab56eb0683a0 resource-added ephemeral-resource acme_token"
- name: resource-removed
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue_v1: {block: {attributes: {name: {type: string, optional: true}}}}
            acme_queue: {block: {deprecated: true, attributes: {name: {type: string, optional: true}}}}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue_v1: {block: {attributes: {name: {type: string, optional: true}}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "8520c9afe412 resource-removed resource acme_queue"
      waivers:
        - printed: |
            - subject: acme_queue
              path: ""
              rule: resource-removed
              subjectKind: resource
              reason: ""
          waives:
            - "resource-removed resource acme_queue"
    - command: diff new.yaml old.yaml
      causes:
        - "e2e3a6a88c31 resource-added resource acme_queue"
- name: resource-renamed
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_deadletter: {block: {attributes: {name: {type: string, optional: true}}}}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_dead_letter: {block: {attributes: {name: {type: string, optional: true}}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "ec8a8c74ad36 resource-renamed resource acme_deadletter"
      waivers:
        - printed: |
            - subject: acme_deadletter
              path: ""
              rule: resource-renamed
              subjectKind: resource
              reason: ""
          waives:
            - "resource-renamed resource acme_deadletter"
    - command: diff new.yaml old.yaml
      causes:
        - "ef940197fb62 resource-renamed resource acme_dead_letter"
      waivers:
        - printed: |
            - subject: acme_dead_letter
              path: ""
              rule: resource-renamed
              subjectKind: resource
              reason: ""
          waives:
            - "resource-renamed resource acme_dead_letter"
- name: section-vanished
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue: {block: {attributes: {name: {type: string, optional: true}}}}
          functions:
            parse_url: {parameters: [{name: url, type: string}], return_type: string}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue: {block: {attributes: {name: {type: string, optional: true}}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "680982f2659c section-vanished function parse_url"
      waivers:
        - printed: |
            - subject: parse_url
              path: ""
              rule: section-vanished
              subjectKind: function
              reason: ""
          waives:
            - "section-vanished function parse_url"
    - command: diff new.yaml old.yaml
      causes:
        - "eaf6d5c36843 function-added function parse_url"
- name: sensitive-added
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  token: {type: string, optional: true}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  token: {type: string, optional: true, sensitive: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "d33a0ada7e4b sensitive-added resource acme_queue token"
      waivers:
        - printed: |
            - subject: acme_queue
              path: token
              rule: sensitive-added
              subjectKind: resource
              reason: ""
          waives:
            - "sensitive-added resource acme_queue token"
    - command: diff new.yaml old.yaml
      causes:
        - "432ff44c7682 secret-removed resource acme_queue token"
      waivers:
        - printed: |
            - subject: acme_queue
              path: token
              rule: secret-removed
              subjectKind: resource
              reason: ""
          waives:
            - "secret-removed resource acme_queue token"
- name: signature-changed
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          functions:
            parse_url:
              return_type: string
              parameters:
                - {name: url, type: string}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          functions:
            parse_url:
              return_type: string
              parameters:
                - {name: url, type: string}
                - {name: strict, type: bool}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "fc011f593190 signature-changed function parse_url"
      waivers:
        - printed: |
            - subject: parse_url
              path: ""
              rule: signature-changed
              subjectKind: function
              reason: ""
          waives:
            - "signature-changed function parse_url"
    - command: diff new.yaml old.yaml
      causes:
        - "9ecd4d9bab90 signature-changed function parse_url"
      waivers:
        - printed: |
            - subject: parse_url
              path: ""
              rule: signature-changed
              subjectKind: function
              reason: ""
          waives:
            - "signature-changed function parse_url"
- name: single-item-limit-lifted
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                block_types:
                  redrive:
                    nesting_mode: list
                    max_items: 1
                    block: {attributes: {target: {type: string, optional: true}}}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                block_types:
                  redrive:
                    nesting_mode: list
                    block: {attributes: {target: {type: string, optional: true}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "7d52733f6ca3 single-item-limit-lifted resource acme_queue redrive"
      waivers:
        - printed: |
            - subject: acme_queue
              path: redrive
              rule: single-item-limit-lifted
              subjectKind: resource
              reason: ""
          waives:
            - "single-item-limit-lifted resource acme_queue redrive"
    - command: diff new.yaml old.yaml
      causes:
        - "4d27fd97e48f constraint-tightened resource acme_queue redrive"
      waivers:
        - printed: |
            - subject: acme_queue
              path: redrive
              rule: constraint-tightened
              subjectKind: resource
              reason: ""
          waives:
            - "constraint-tightened resource acme_queue redrive"
- name: state-upgrade-fails
  providers:
    old/terraform-provider-acme: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block: {attributes: {tags: {type: [list, string], optional: true}}}
    new/terraform-provider-acme: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 1
              block: {attributes: {tags: {type: [list, string], optional: true}}}
              code: {upgrade: {with: tags, error: "unsupported type json.Delim sent as tftypes.String"}}
  runs:
    - command: diff tfprovider:old/terraform-provider-acme tfprovider:new/terraform-provider-acme --probe
      causes:
        - "cd5f0c849341 state-upgrade-fails resource acme_queue"
        - "d66ee2aa957b state-version-raised resource acme_queue"
      waivers:
        - printed: |
            - subject: acme_queue
              path: ""
              rule: state-upgrade-fails
              subjectKind: resource
              reason: ""
          waives:
            - "state-upgrade-fails resource acme_queue"
        - printed: |
            - subject: acme_queue
              path: ""
              rule: state-version-raised
              subjectKind: resource
              reason: ""
          waives:
            - "state-version-raised resource acme_queue"
    - command: diff tfprovider:new/terraform-provider-acme tfprovider:old/terraform-provider-acme --probe
      causes:
        - "9f6cebe99a5b state-version-lowered resource acme_queue"
      waivers:
        - printed: |
            - subject: acme_queue
              path: ""
              rule: state-version-lowered
              subjectKind: resource
              reason: ""
          waives:
            - "state-version-lowered resource acme_queue"
- name: state-version-lowered
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 2
              block: {attributes: {name: {type: string, optional: true}}}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 1
              block: {attributes: {name: {type: string, optional: true}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "e3a0ffad5f5b state-version-lowered resource acme_queue"
      waivers:
        - printed: |
            - subject: acme_queue
              path: ""
              rule: state-version-lowered
              subjectKind: resource
              reason: ""
          waives:
            - "state-version-lowered resource acme_queue"
    - command: diff new.yaml old.yaml
      causes:
        - "513a0d6c17c0 state-version-raised resource acme_queue"
      waivers:
        - printed: |
            - subject: acme_queue
              path: ""
              rule: state-version-raised
              subjectKind: resource
              reason: ""
          waives:
            - "state-version-raised resource acme_queue"
- name: stored-type-changed
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  delay: {type: string, optional: true}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  delay: {type: number, optional: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "2d339c60ee2c type-changed resource acme_queue delay"
        - "f395b4bd7b1a stored-type-changed resource acme_queue"
      waivers:
        - printed: |
            - subject: acme_queue
              path: delay
              rule: type-changed
              subjectKind: resource
              reason: ""
          waives:
            - "type-changed resource acme_queue delay"
        - printed: |
            - subject: acme_queue
              path: ""
              rule: stored-type-changed
              subjectKind: resource
              reason: ""
          waives:
            - "stored-type-changed resource acme_queue"
    - command: diff new.yaml old.yaml
      causes:
        - "50d06689ed0c type-changed resource acme_queue delay"
        - "f395b4bd7b1a stored-type-changed resource acme_queue"
      waivers:
        - printed: |
            - subject: acme_queue
              path: delay
              rule: type-changed
              subjectKind: resource
              reason: ""
          waives:
            - "type-changed resource acme_queue delay"
        - printed: |
            - subject: acme_queue
              path: ""
              rule: stored-type-changed
              subjectKind: resource
              reason: ""
          waives:
            - "stored-type-changed resource acme_queue"
- name: syntax-changed
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                block_types:
                  tag: {nesting_mode: list, block: {attributes: {key: {type: string, optional: true}}}}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  tag: {optional: true, nested_type: {nesting_mode: list, attributes: {key: {type: string, optional: true}}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "b3fe1db65c5d syntax-changed resource acme_queue tag"
      waivers:
        - printed: |
            - subject: acme_queue
              path: tag
              rule: syntax-changed
              subjectKind: resource
              reason: ""
          waives:
            - "syntax-changed resource acme_queue tag"
    - command: diff new.yaml old.yaml
      causes:
        - "342225aeb302 syntax-changed resource acme_queue tag"
      waivers:
        - printed: |
            - subject: acme_queue
              path: tag
              rule: syntax-changed
              subjectKind: resource
              reason: ""
          waives:
            - "syntax-changed resource acme_queue tag"
- name: type-changed.parameter
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          functions:
            parse_url:
              return_type: string
              parameters: [{name: url, type: string}]
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          functions:
            parse_url:
              return_type: string
              parameters: [{name: urls, type: number}]
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "2d339c60ee2c type-changed function parse_url url"
      waivers:
        - printed: |
            - subject: parse_url
              path: url
              rule: type-changed
              subjectKind: function
              reason: ""
          waives:
            - "type-changed function parse_url url"
    - command: diff new.yaml old.yaml
      causes:
        - "50d06689ed0c type-changed function parse_url urls"
      waivers:
        - printed: |
            - subject: parse_url
              path: urls
              rule: type-changed
              subjectKind: function
              reason: ""
          waives:
            - "type-changed function parse_url urls"
- name: type-changed
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  zones: {type: [list, string], optional: true}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  zones: {type: [set, string], optional: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "d596f081068d type-changed resource acme_queue zones"
      waivers:
        - printed: |
            - subject: acme_queue
              path: zones
              rule: type-changed
              subjectKind: resource
              reason: ""
          waives:
            - "type-changed resource acme_queue zones"
    - command: diff new.yaml old.yaml
      causes:
        - "273e4f7b0b6f type-changed resource acme_queue zones"
      waivers:
        - printed: |
            - subject: acme_queue
              path: zones
              rule: type-changed
              subjectKind: resource
              reason: ""
          waives:
            - "type-changed resource acme_queue zones"
- name: type-narrowed.output
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          data_source_schemas:
            acme_queue: {block: {attributes: {url: {type: dynamic, computed: true}}}}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          data_source_schemas:
            acme_queue: {block: {attributes: {url: {type: string, computed: true}}}}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "2e6e186b9a85 type-narrowed data-source acme_queue url"
    - command: diff new.yaml old.yaml
      causes:
        - "96ebfe4ff831 type-widened data-source acme_queue url"
      waivers:
        - printed: |
            - subject: acme_queue
              path: url
              rule: type-widened
              subjectKind: data-source
              reason: ""
          waives:
            - "type-widened data-source acme_queue url"
- name: type-narrowed
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  payload: {type: dynamic, optional: true}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  payload: {type: number, optional: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "0cd498fc9376 type-narrowed resource acme_queue payload"
        - "020c2ebac5d1 stored-type-changed resource acme_queue"
      waivers:
        - printed: |
            - subject: acme_queue
              path: payload
              rule: type-narrowed
              subjectKind: resource
              reason: ""
          waives:
            - "type-narrowed resource acme_queue payload"
        - printed: |
            - subject: acme_queue
              path: ""
              rule: stored-type-changed
              subjectKind: resource
              reason: ""
          waives:
            - "stored-type-changed resource acme_queue"
    - command: diff new.yaml old.yaml
      causes:
        - "020c2ebac5d1 stored-type-changed resource acme_queue"
        - "fc964a5f74b7 type-widened resource acme_queue payload"
      waivers:
        - printed: |
            - subject: acme_queue
              path: ""
              rule: stored-type-changed
              subjectKind: resource
              reason: ""
          waives:
            - "stored-type-changed resource acme_queue"
- name: type-widened
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          data_source_schemas:
            acme_queue:
              block:
                attributes:
                  filter: {type: number, optional: true}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          data_source_schemas:
            acme_queue:
              block:
                attributes:
                  filter: {type: dynamic, optional: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "fc964a5f74b7 type-widened data-source acme_queue filter"
    - command: diff new.yaml old.yaml
      causes:
        - "0cd498fc9376 type-narrowed data-source acme_queue filter"
      waivers:
        - printed: |
            - subject: acme_queue
              path: filter
              rule: type-narrowed
              subjectKind: data-source
              reason: ""
          waives:
            - "type-narrowed data-source acme_queue filter"
- name: unexplained-change
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  name: {type: string, optional: true}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  name: {type: string, optional: true, case_blind: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "ff6c11e3f291 unexplained-change resource acme_queue name"
      waivers:
        - printed: |
            - subject: acme_queue
              path: name
              rule: unexplained-change
              subjectKind: resource
              reason: ""
          waives:
            - "unexplained-change resource acme_queue name"
    - command: diff new.yaml old.yaml
      causes:
        - "0b1df37da9eb unexplained-change resource acme_queue name"
      waivers:
        - printed: |
            - subject: acme_queue
              path: name
              rule: unexplained-change
              subjectKind: resource
              reason: ""
          waives:
            - "unexplained-change resource acme_queue name"
- name: value-refused
  providers:
    old/terraform-provider-acme: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              block: {attributes: {days: {type: number, optional: true}}}
    new/terraform-provider-acme: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              block: {attributes: {days: {type: number, optional: true}}}
              code: {atLeast: {days: 0}}
  runs:
    - command: diff tfprovider:old/terraform-provider-acme tfprovider:new/terraform-provider-acme --probe
      causes:
        - "e5157aaf62ad value-refused resource acme_queue days"
      waivers:
        - printed: |
            - subject: acme_queue
              path: days
              rule: value-refused
              subjectKind: resource
              reason: ""
          waives:
            - "value-refused resource acme_queue days"
- name: write-only-added
  files:
    old.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  token: {type: string, optional: true}
    new.yaml: |
      format_version: "1.0"
      provider_schemas:
        example.com/test/acme:
          resource_schemas:
            acme_queue:
              version: 0
              block:
                attributes:
                  token: {type: string, optional: true, write_only: true}
  runs:
    - command: diff old.yaml new.yaml
      causes:
        - "2f199a4ba85c write-only-added resource acme_queue token"
      waivers:
        - printed: |
            - subject: acme_queue
              path: token
              rule: write-only-added
              subjectKind: resource
              reason: ""
          waives:
            - "write-only-added resource acme_queue token"
    - command: diff new.yaml old.yaml
      causes:
        - "19eabfc08c9f write-only-removed resource acme_queue token"
      waivers:
        - printed: |
            - subject: acme_queue
              path: token
              rule: write-only-removed
              subjectKind: resource
              reason: ""
          waives:
            - "write-only-removed resource acme_queue token"
