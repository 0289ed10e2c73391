name: acme
resources:
  acme:index:Queue:
    inputProperties:
      colour: {type: string}
      delay: {type: integer, default: 0}
      kmsKeyID: {type: string}
      label: {type: string}
      redrive: {$ref: "#/types/acme:index:Redrive"}
      region: {type: string}
      tier: {$ref: "#/types/acme:index:Tier"}
    properties:
      url: {type: string}
    required: [url]
  acme:index:Topic:
    inputProperties:
      redrive: {$ref: "#/types/acme:index:Redrive"}
      region: {type: string}
      subscriber: {type: string}
  acme:index:Stream:
    inputProperties:
      shards: {type: integer}
  acme:index:Mailbox:
    deprecationMessage: Use acme:index:Queue instead.
    inputProperties:
      owner: {type: string}
functions:
  acme:index:getQueue:
    inputs:
      properties:
        name: {type: string}
        region: {type: string}
types:
  acme:index:Redrive:
    type: object
    properties:
      maxReceives: {type: integer}
  acme:index:Tier:
    type: string
    enum: [{value: basic}, {value: standard}]
