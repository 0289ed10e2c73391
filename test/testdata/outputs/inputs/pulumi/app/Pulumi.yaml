name: shop
runtime: yaml
resources:
  jobs:
    type: acme:Queue
    properties:
      colour: blue
      region: north
      tier: basic
      redrive: {}
  mail:
    type: acme:Topic
    properties:
      region: north
      subscriber: ${jobs.url}
