schemas:
  - {name: acme, path: schema.yaml}
waivers:
  - {subject: "acme:index:Queue", path: colour, reason: It never had any effect.}
