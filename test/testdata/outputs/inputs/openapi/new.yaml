swagger: "2.0"
info: {title: Example, version: v1.1.0}
paths:
  /apis/example.com/v1/queues:
    post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Queue}}
  /apis/example.com/v1/topics:
    post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Topic}}
  /apis/example.com/v1alpha1/schedules:
    post: {x-kubernetes-group-version-kind: {group: example.com, version: v1alpha1, kind: Schedule}}
definitions:
  com.example.v1.Queue:
    x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Queue}]
    properties:
      spec: {$ref: "#/definitions/com.example.v1.QueueSpec"}
  com.example.v1.QueueSpec:
    properties:
      kmsKeyId: {type: string}
      readers: {type: array, items: {type: string}, x-kubernetes-list-type: atomic}
      storage: {$ref: "#/definitions/com.example.v1.Storage"}
  com.example.v1.Topic:
    x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Topic}]
    properties:
      storage: {$ref: "#/definitions/com.example.v1.Storage"}
  com.example.v1.Storage:
    required: [class]
    properties:
      class: {type: string}
      encrypted: {type: boolean}
  com.example.v1alpha1.Schedule:
    x-kubernetes-group-version-kind: [{group: example.com, version: v1alpha1, kind: Schedule}]
