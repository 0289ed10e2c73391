format_version: "1.0"
provider_schemas:
  example.com/acme/acme:
    resource_schemas:
      acme_bus: {block: {attributes: {label: &text {type: string, optional: true}, policies: &texts {type: [list, string], optional: true}, rules: *text, zones: *text}}}
      acme_queue: &owner {block: {attributes: {size: {type: string, required: true}}}}
      acme_topic: *owner
