schemas:
  - {name: operator, path: schema.yaml}
waivers:
  - {subject: example.com/v1/Queue, path: spec.colour, reason: It never had any effect.}
