apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: nightly, namespace: shop}
---
apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: weekly, namespace: shop}
---
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata: {name: web, namespace: shop}
