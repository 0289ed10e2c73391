schemas:
  - {name: acme, path: schema.yaml}
waivers:
  - {subject: acme_queue, path: colour, reason: It never had any effect.}
