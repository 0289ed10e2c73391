format_version: "1.0"
provider_schemas:
  example.com/test/acme:
    data_source_schemas:
      acme_deadletter: {block: {attributes: {name: {type: string, required: true}, arn: {type: string, computed: true}}}}
    resource_schemas:
      acme_deadletter: {block: {attributes: {name: {type: string, required: true}, arn: {type: string, computed: true}}}}
      acme_topic: {block: {attributes: {name: {type: string, required: true}, fifo: {type: bool, optional: true}, url: {type: string, computed: true}}}}
      acme_bucket: {block: {attributes: {metadata: {type: [list, [object, {revision: string}]], computed: true}}}}
      acme_queue:
        block:
          attributes:
            name: {type: string, optional: true}
            legacy: {type: string, optional: true}
            size: {type: number, optional: true}
            tenant_id: {type: string, optional: true}
            zone: {type: string, optional: true}
            metadata: {type: [list, [object, {revision: string}]], computed: true}
            logging: {type: [object, {sink: [object, {name: string, region: string}]}], computed: true}
            ttl: {type: number, optional: true}
            weight: {type: number, optional: true}
            status: {type: [object, {phase: string}], computed: true}
            backend: {optional: true, nested_type: {nesting_mode: list, attributes: {host: {type: string, optional: true}}}}
            owner: {optional: true, nested_type: {nesting_mode: single, attributes: {email: {type: string, optional: true}, team: {type: string, optional: true}}}}
            mount:
              optional: true
              nested_type:
                nesting_mode: list
                attributes:
                  path: {type: string, optional: true}
                  mode: {type: string, optional: true}
                  quota: {optional: true, nested_type: {nesting_mode: single, attributes: {bytes: {type: number, optional: true}}}}
          block_types:
            rule:
              nesting_mode: list
              block:
                attributes: {action: {type: string, optional: true}, for: {type: string, optional: true}, note: {type: string, optional: true}}
                block_types:
                  window: {nesting_mode: list, block: {attributes: {start: {type: string, optional: true}}}}
            network: {nesting_mode: list, max_items: 1, block: {attributes: {cidr: {type: string, optional: true}}}}
            route: {nesting_mode: map, block: {attributes: {target: {type: string, optional: true}}}}
            policy: {nesting_mode: list, block: {attributes: {effect: {type: string, optional: true}}}}
            setting: {nesting_mode: set, block: {attributes: {name: {type: string, optional: true}, value: {type: string, optional: true}}}}
            alarm: {nesting_mode: list, block: {attributes: {level: {type: string, optional: true}}}}
