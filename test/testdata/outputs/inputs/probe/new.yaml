resource_schemas:
  acme_queue:
    block:
      attributes:
        days: {type: number, optional: true}
        delay: {type: number, optional: true, computed: true}
        key: {type: string, optional: true}
        owner: {type: string, optional: true}
        zone: {type: string, optional: true, computed: true}
    code: {defaults: {delay: 30, zone: south}, replaces: [zone, owner], matches: {key: ^k-}, atLeast: {days: 0}}
  acme_topic:
    version: 1
    block:
      attributes:
        tags: {type: [list, string], optional: true}
    code: {upgrade: {with: tags, error: unsupported type json.Delim sent as tftypes.String}}
