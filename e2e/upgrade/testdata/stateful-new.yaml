# The new release of the test provider, for stateful.txtar. A comment marks each change from stateful-old.yaml.
resource_schemas:
  acme_queue:
    version: 1
    code: {reshapes: true, renames: {tenant_id: tenant, size: capacity}}
    block:
      attributes:
        name: {type: string, required: true}
        tenant: {type: string, optional: true} # It was tenant_id.
        capacity: {type: number, optional: true} # It was size.
        metadata: {type: [object, {revision: string}], computed: true} # It was a list.
        rule: # It was a block.
          optional: true
          nested_type:
            nesting_mode: list
            attributes: {action: {type: string, required: true}, priority: {type: number, optional: true}}
        network: # It was a list of at most one block.
          optional: true
          nested_type: {nesting_mode: single, attributes: {cidr: {type: string, required: true}}}
      block_types:
        mount: # It was an attribute.
          nesting_mode: list
          block: {attributes: {path: {type: string, required: true}}}
        owner: # It was an attribute that held one object.
          nesting_mode: list
          max_items: 1
          block: {attributes: {email: {type: string, required: true}}}
        limits:
          nesting_mode: list
          block:
            attributes:
              rate: {type: number, required: true}
              window: # It was a block.
                optional: true
                nested_type: {nesting_mode: list, attributes: {start: {type: string, required: true}}}
  acme_channel: # It was acme_topic.
    code: {reshapes: true, movesFrom: acme_topic}
    block:
      attributes:
        name: {type: string, required: true}
        queue: {type: string, optional: true}
