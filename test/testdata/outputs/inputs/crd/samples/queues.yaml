apiVersion: example.com/v1
kind: Queue
metadata: {name: jobs, namespace: shop}
spec:
  owner: billing
  region: north
  size: 80
---
apiVersion: example.com/v1beta1
kind: Queue
metadata: {name: mail, namespace: shop}
spec: {durable: true}
