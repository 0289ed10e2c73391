apiVersion: example.com/v1
kind: Queue
metadata:
  name: jobs
spec:
  minWorkers: 3
  maxWorkers: 3
