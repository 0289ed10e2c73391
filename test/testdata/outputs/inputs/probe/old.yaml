resource_schemas:
  acme_queue:
    block:
      attributes:
        days: {type: number, optional: true}
        delay: {type: number, optional: true, computed: true}
        key: {type: string, optional: true}
        owner: {type: string, optional: true}
        zone: {type: string, optional: true, computed: true}
    code: {defaults: {delay: 0, zone: north}, replaces: [zone], matches: {key: ^k-}}
  acme_topic:
    version: 0
    block:
      attributes:
        tags: {type: [list, string], optional: true}
