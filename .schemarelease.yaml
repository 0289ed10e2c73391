schemas:
  - name: refkube
    path: cmd/pulumi-resource-refkube/schema.json
