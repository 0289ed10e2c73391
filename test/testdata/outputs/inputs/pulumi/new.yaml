name: acme
resources:
  acme:index:Queue:
    inputProperties:
      delay: {type: integer, default: 30}
      kmsKeyId: {type: string}
      label: {type: string, deprecationMessage: Use `tags` instead.}
      redrive: {$ref: "#/types/acme:index:Redrive"}
      tags: {type: object, additionalProperties: {type: string}}
      tier: {$ref: "#/types/acme:index:Tier"}
    properties:
      url: {type: string}
  acme:index:Topic:
    inputProperties:
      redrive: {$ref: "#/types/acme:index:Redrive"}
      subscriber: {type: array, items: {type: string}}
  acme:streaming:Stream:
    inputProperties:
      shards: {type: integer}
  acme:index:Schedule:
    inputProperties:
      cron: {type: string}
functions:
  acme:index:getQueue:
    inputs:
      properties:
        name: {type: string}
types:
  acme:index:Redrive:
    type: object
    properties:
      maxReceives: {type: integer}
    required: [maxReceives]
  acme:index:Tier:
    type: string
    enum: [{value: standard}]
