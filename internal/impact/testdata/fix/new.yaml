format_version: "1.0"
provider_schemas:
  example.com/test/acme:
    data_source_schemas:
      acme_dead_letter: {block: {attributes: {name: {type: string, required: true}, arn: {type: string, computed: true}}}}
    resource_schemas:
      acme_dead_letter: {block: {attributes: {name: {type: string, required: true}, arn: {type: string, computed: true}}}}
      acme_channel: {block: {attributes: {name: {type: string, required: true}, kind: {type: string, optional: true}}}}
      acme_bucket: {block: {attributes: {metadata: {type: [list, [object, {revision: string}]], computed: true}}}}
      acme_queue:
        block:
          attributes:
            name: {type: string, optional: true}
            capacity: {type: number, optional: true}
            tenant: {type: string, optional: true}
            zones: {type: [list, string], optional: true}
            metadata: {type: [object, {revision: string}], computed: true}
            logging: {type: [list, [object, {sink: [list, [object, {name: string}]]}]], computed: true}
            setting: {optional: true, nested_type: {nesting_mode: list, attributes: {name: {type: string, optional: true}, value: {type: string, optional: true}}}}
            ttl: {type: number, optional: true, deprecated: true}
            lifetime: {type: number, optional: true}
            weight: {type: number, optional: true, deprecated: true}
            priority: {type: number, optional: true}
            status: {type: [list, [object, {phase: string}]], computed: true}
            backend: {optional: true, nested_type: {nesting_mode: single, attributes: {host: {type: string, optional: true}}}}
            rule:
              optional: true
              nested_type:
                nesting_mode: list
                attributes:
                  action: {type: string, optional: true}
                  for: {type: string, optional: true}
                  window: {optional: true, nested_type: {nesting_mode: list, attributes: {start: {type: string, optional: true}}}}
            network: {optional: true, nested_type: {nesting_mode: single, attributes: {cidr: {type: string, optional: true}}}}
            route: {optional: true, nested_type: {nesting_mode: map, attributes: {target: {type: string, optional: true}}}}
            policies: {optional: true, nested_type: {nesting_mode: list, attributes: {effect: {type: string, optional: true}}}}
          block_types:
            owner: {nesting_mode: single, block: {attributes: {email: {type: string, optional: true}, team: {type: string, optional: true}}}}
            mount:
              nesting_mode: list
              block:
                attributes: {path: {type: string, optional: true}, mode: {type: string, optional: true}}
                block_types:
                  quota: {nesting_mode: single, block: {attributes: {bytes: {type: number, optional: true}}}}
            alert: {nesting_mode: list, block: {attributes: {level: {type: string, optional: true}}}}
