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
