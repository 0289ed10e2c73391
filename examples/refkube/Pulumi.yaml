name: shop
description: A web server, a nightly job and a Helm chart, through refkube.
runtime: yaml

config:
  replicas:
    type: integer
    default: 2

variables:
  labels:
    app: web

resources:
  shop:
    type: refkube:core/v1:Namespace

  page:
    type: refkube:core/v1:ConfigMap
    properties:
      metadata:
        namespace: ${shop.metadata.name}
      immutable: true # An edit makes a new ConfigMap, whose new name rolls the Deployment.
      data:
        index.html: <h1>Open</h1>

  web:
    type: refkube:apps/v1:Deployment
    properties:
      metadata:
        namespace: ${shop.metadata.name}
      spec:
        replicas: ${replicas}
        selector:
          matchLabels: ${labels}
        template:
          metadata:
            labels: ${labels}
          spec:
            containers:
              - name: web
                image: nginx:1.27
                volumeMounts:
                  - name: page
                    mountPath: /usr/share/nginx/html
            volumes:
              - name: page
                configMap:
                  name: ${page.metadata.name}

  front:
    type: refkube:core/v1:Service
    properties:
      metadata:
        namespace: ${shop.metadata.name}
      spec:
        selector: ${labels}
        ports:
          - port: 80

  nightly:
    type: refkube:batch/v1:CronJob
    properties:
      metadata:
        namespace: ${shop.metadata.name}
      spec:
        schedule: 0 3 * * *
        jobTemplate:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers:
                  - name: check
                    image: busybox:1.37
                    args: [wget, -qO-, "${front.metadata.name}"]

  quota:
    type: refkube:index:Manifest
    properties:
      namespace: ${shop.metadata.name}
      yaml: |
        apiVersion: v1
        kind: LimitRange
        metadata:
          name: defaults
        spec:
          limits:
            - type: Container
              default:
                memory: 128Mi

  banner:
    type: refkube:index:HelmRelease
    properties:
      chart: ./chart
      namespace: ${shop.metadata.name}
      values:
        text: Sale ends on Friday

outputs:
  namespace: ${shop.metadata.name}
  address: ${front.spec.clusterIP}
  bannerObjects: ${banner.resources}
