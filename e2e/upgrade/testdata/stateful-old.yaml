# The old release of the test provider, for stateful.txtar. stateful-new.yaml says what changes.
resource_schemas:
  acme_queue:
    block:
      attributes:
        name: {type: string, required: true}
        tenant_id: {type: string, optional: true}
        size: {type: number, optional: true}
        metadata: {type: [list, [object, {revision: string}]], computed: true}
        mount:
          optional: true
          nested_type: {nesting_mode: list, attributes: {path: {type: string, required: true}}}
        owner:
          optional: true
          nested_type: {nesting_mode: single, attributes: {email: {type: string, required: true}}}
      block_types:
        rule:
          nesting_mode: list
          block: {attributes: {action: {type: string, required: true}, priority: {type: number, optional: true}}}
        network:
          nesting_mode: list
          max_items: 1
          block: {attributes: {cidr: {type: string, required: true}}}
        limits:
          nesting_mode: list
          block:
            attributes: {rate: {type: number, required: true}}
            block_types:
              window:
                nesting_mode: list
                block: {attributes: {start: {type: string, required: true}}}
  acme_topic:
    block:
      attributes:
        name: {type: string, required: true}
        queue: {type: string, optional: true}
