schemas:
  - name: refkube
    path: cmd/pulumi-resource-refkube/schema.json

github:
  comment: changes
