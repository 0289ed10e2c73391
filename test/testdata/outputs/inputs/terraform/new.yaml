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
