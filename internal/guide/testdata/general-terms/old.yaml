format_version: "1.0"
provider_schemas:
  example.com/acme/acme:
    resource_schemas:
      acme_alarm: {block: {}}
      acme_bus: {block: {attributes: {label: &text {type: string, optional: true}, policy: *text, rules: *text, zones: *text}}}
      acme_queue: &owner {block: {attributes: {colour: *text, region: *text, size: *text}}}
      acme_topic: *owner
