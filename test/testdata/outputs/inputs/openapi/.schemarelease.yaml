schemas:
  - {name: api, path: schema.yaml}
waivers:
  - {subject: "*", path: "*colour", reason: It never had any effect.}
