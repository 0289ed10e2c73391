apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  namespace: shop
  managedFields:
    - {manager: deployer, operation: Update, apiVersion: networking.k8s.io/v1beta1}
