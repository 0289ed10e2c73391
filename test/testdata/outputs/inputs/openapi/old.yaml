swagger: "2.0"
info: {title: Example, version: v1.0.0}
paths:
  /apis/example.com/v1/queues:
    post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Queue}}
  /apis/example.com/v1/topics:
    post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Topic}}
  /apis/example.com/v1beta1/queues:
    post: {x-kubernetes-group-version-kind: {group: example.com, version: v1beta1, kind: Queue}}
definitions:
  com.example.v1.Queue:
    x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Queue}]
    properties:
      spec: {$ref: "#/definitions/com.example.v1.QueueSpec"}
  com.example.v1.QueueSpec:
    properties:
      colour: {type: string}
      kmsKeyID: {type: string}
      readers: {type: array, items: {type: string}, x-kubernetes-list-type: set}
      storage: {$ref: "#/definitions/com.example.v1.Storage"}
  com.example.v1.Topic:
    x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Topic}]
    properties:
      storage: {$ref: "#/definitions/com.example.v1.Storage"}
  com.example.v1.Storage:
    properties:
      class: {type: string}
      region: {type: string}
  com.example.v1beta1.Queue:
    x-kubernetes-group-version-kind: [{group: example.com, version: v1beta1, kind: Queue}]
