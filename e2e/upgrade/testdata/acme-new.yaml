# The new release of the test provider, for generated configurations. A comment marks each change from acme-old.yaml.
resource_schemas:
  acme_bucket:
    block:
      attributes:
        name: {type: string, required: true}
        arn: {type: string, computed: true}
        tags: {type: [map, string], optional: true}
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
        # legacy is removed.
        tenant: {type: string, optional: true, computed: true} # It was tenant_id.
        port: {type: number, optional: true, computed: true} # It was a string.
        subnets: {type: [set, string], optional: true, computed: true} # It was a list.
        labels: {type: [map, string], optional: true, computed: true} # It was a list.
        metadata: {type: [object, {revision: string}], computed: true} # It was a list.
        status: {type: [list, [object, {phase: string}]], computed: true} # It was an object.
        endpoints: {type: [list, [object, {host: string}]], computed: true} # scheme is removed.
        backend: # weight is removed.
          optional: true
          nested_type: {nesting_mode: single, attributes: {host: {type: string, optional: true}}}
        rule: # It was a block, and note is removed.
          optional: true
          nested_type: {nesting_mode: list, attributes: {action: {type: string, optional: true}}}
        network: # It was a list of at most one block.
          optional: true
          nested_type: {nesting_mode: single, attributes: {cidr: {type: string, optional: true}}}
      block_types:
        mount: # It was an attribute.
          nesting_mode: list
          block: {attributes: {path: {type: string, optional: true}}}
        owner: # It was an attribute that held one object.
          nesting_mode: list
          max_items: 1
          block: {attributes: {email: {type: string, optional: true}}}
        limits:
          nesting_mode: list
          block:
            attributes:
              rate: {type: string, optional: true}
              # burst is removed.
              unit: {type: string, optional: true} # It was unit_name.
              window: # It was a block.
                optional: true
                nested_type: {nesting_mode: list, attributes: {start: {type: string, optional: true}}}
  acme_topic:
    block:
      attributes:
        name: {type: string, required: true}
        region: {type: string, required: true} # It was optional.
      block_types:
        retry: # policy was optional.
          nesting_mode: list
          block: {attributes: {delay: {type: string, optional: true}, policy: {type: string, required: true}}}
  acme_user:
    block:
      attributes:
        name: {type: string, required: true}
        token: {type: string, computed: true, sensitive: true} # It was not sensitive.
  acme_firewall:
    block:
      attributes:
        name: {type: string, required: true}
        # It was a block. Terraform still takes blocks for a plain list of objects, in a schema without nested types.
        ingress: {type: [list, [object, {cidr: string}]], optional: true}
  # acme_archive is removed.
data_source_schemas:
  acme_zone:
    block:
      attributes:
        name: {type: string, required: true}
        # serial and filter are removed.
        soa: {type: [object, {contact: string}], computed: true} # It was a list.
  # acme_bucket is removed.
