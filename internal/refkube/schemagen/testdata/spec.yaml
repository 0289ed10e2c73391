# The test appends a bare definition for each of the other typed kinds.
definitions:
  io.k8s.api.batch.v1.Job:
    description: Upstream prose.
    x-kubernetes-group-version-kind: [{group: batch, version: v1, kind: Job}]
    required: [route]
    properties:
      metadata: {$ref: "#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"}
      route: {$ref: "#/definitions/io.k8s.api.networking.v1.Route"}
      status: {type: string}
  io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta:
    properties: {labels: {type: object, additionalProperties: {type: string}}, managedFields: {type: array, items: {type: string}}}
  io.k8s.api.networking.v1.Route:
    required: [port]
    properties:
      port: {$ref: "#/definitions/IntOrString", description: Upstream prose.}
      next: {type: array, items: {$ref: "#/definitions/io.k8s.api.networking.v1.Route"}}
      weight: {type: number}
      extra: {}
  IntOrString: {type: string, format: int-or-string}
  io.k8s.api.core.v1.Secret:
    x-kubernetes-group-version-kind: [{group: "", version: v1, kind: Secret}]
    properties: {metadata: &text {type: string}, data: *text, stringData: *text}
  com.example.v2.Job: {x-kubernetes-group-version-kind: [{group: example.com, version: v2, kind: Job}]}
  com.example.v1.Queue: {x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Queue}]}
