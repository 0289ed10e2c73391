schemas:
  - name: refkube
    path: cmd/pulumi-resource-refkube/schema.json

changelog:
  style: keepachangelog
  sources: [fragments, schema]

github:
  comment: changes
  requireEntry: true
