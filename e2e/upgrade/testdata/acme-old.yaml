# The old release of the test provider, for generated configurations. acme-new.yaml says what changes.
resource_schemas:
  acme_bucket:
    block:
      attributes:
        name: {type: string, required: true}
        arn: {type: string, computed: true}
        tags: {type: [map, string], optional: true}
        # acme_queue loses fields with these names. Here they stay.
        legacy: {type: string, optional: true, computed: true}
        metadata: {type: [list, [object, {revision: string}]], computed: true}
      block_types:
        rule:
          nesting_mode: list
          block: {attributes: {action: {type: string, optional: true}}}
  acme_queue:
    block:
      attributes:
        name: {type: string, required: true}
        arn: {type: string, computed: true}
        tags: {type: [map, string], optional: true}
        zones: {type: [list, string], optional: true, computed: true}
        legacy: {type: string, optional: true, computed: true}
        tenant_id: {type: string, optional: true, computed: true}
        port: {type: string, optional: true, computed: true}
        subnets: {type: [list, string], optional: true, computed: true}
        labels: {type: [list, string], optional: true, computed: true}
        metadata: {type: [list, [object, {revision: string}]], computed: true}
        status: {type: [object, {phase: string}], computed: true}
        endpoints: {type: [list, [object, {host: string, scheme: string}]], computed: true}
        backend:
          optional: true
          nested_type:
            nesting_mode: single
            attributes: {host: {type: string, optional: true}, weight: {type: string, optional: true}}
        mount:
          optional: true
          nested_type: {nesting_mode: list, attributes: {path: {type: string, optional: true}}}
        owner:
          optional: true
          nested_type: {nesting_mode: single, attributes: {email: {type: string, optional: true}}}
      block_types:
        rule:
          nesting_mode: list
          block: {attributes: {action: {type: string, optional: true}, note: {type: string, optional: true}}}
        network:
          nesting_mode: list
          max_items: 1
          block: {attributes: {cidr: {type: string, optional: true}}}
        limits:
          nesting_mode: list
          block:
            attributes:
              rate: {type: string, optional: true}
              burst: {type: string, optional: true}
              unit_name: {type: string, optional: true}
            block_types:
              window:
                nesting_mode: list
                block: {attributes: {start: {type: string, optional: true}}}
  acme_topic:
    block:
      attributes:
        name: {type: string, required: true}
        region: {type: string, optional: true}
      block_types:
        retry:
          nesting_mode: list
          block: {attributes: {delay: {type: string, optional: true}, policy: {type: string, optional: true}}}
  acme_user:
    block:
      attributes:
        name: {type: string, required: true}
        token: {type: string, computed: true}
  acme_firewall:
    block:
      attributes:
        name: {type: string, required: true}
      block_types:
        ingress:
          nesting_mode: list
          block: {attributes: {cidr: {type: string, optional: true}}}
  acme_archive:
    block:
      attributes:
        name: {type: string, required: true}
data_source_schemas:
  acme_zone:
    block:
      attributes:
        name: {type: string, required: true}
        serial: {type: string, computed: true}
        filter: {type: string, optional: true}
        soa: {type: [list, [object, {contact: string}]], computed: true}
  # A resource has this name too, and stays.
  acme_bucket:
    block:
      attributes:
        name: {type: string, required: true}
