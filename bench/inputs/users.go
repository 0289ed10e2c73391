package main

import "fmt"

// This file has the inputs of someone who upgrades: two schemas, "old" and "new", and their own files in "mine".

// folder makes an input that is no repository, from files that are about a number of objects.
func folder(size int, makeFiles func(size int) files) writeFunc {
	return func(dir string, factor int) error { return write(dir, makeFiles(size*factor)) }
}

// customResources has a CRD with CEL rules that loses a field, and manifests of which every tenth sets that field.
func customResources(size int) files {
	const (
		layout = `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
"metadata": {"name": "routes.example.com"}, "spec": {"group": "example.com", "scope": "Namespaced",
"names": {"kind": "Route", "plural": "routes"}, "versions": [{"name": "v1", "served": true, "storage": true,
"schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {%s
"rules": {"type": "array", "maxItems": 16, "items": {"type": "object", "x-kubernetes-validations": [
  {"rule": "self.path.startsWith('/') && !self.path.contains('//')"}, {"rule": "has(self.backend) == has(self.port)"}],
"properties": {"path": {"type": "string", "maxLength": 256}, "backend": {"type": "string"}, "port": {"type": "integer"}}}}}}}}}}]}}`
		manifest = "apiVersion: example.com/v1\nkind: Route\nmetadata:\n  name: route%d\nspec:\n  rules:\n%s"
		rule     = "    - path: /api/v%d\n      backend: shop\n      port: 8080\n"
	)

	all := files{"old": fmt.Sprintf(layout, `"sticky": {"type": "boolean"},`), "new": fmt.Sprintf(layout, "")}
	rules := joinNumbered(3, "", func(i int) string { return fmt.Sprintf(rule, i) })
	for i := range size {
		path := fmt.Sprintf("mine/route%d.yaml", i)
		all[path] = fmt.Sprintf(manifest, i, rules)
		if i%10 == 0 {
			all[path] += "  sticky: true\n"
		}
	}
	return all
}

// terraformModule has a provider whose block becomes an attribute, and a module in which each resource has that block.
func terraformModule(size int) files {
	const (
		layout = `{"format_version": "1.0", "provider_schemas": {"registry.terraform.io/acme/acme": {"resource_schemas": {
"acme_queue": {"version": 0, "block": {%s}}}}}}`
		name     = `"name": {"type": "string", "required": true}`
		attempts = `"attributes": {"attempts": {"type": "number", "optional": true}}`

		asBlock     = `"attributes": {` + name + `}, "block_types": {"retry": {"nesting_mode": "list", "block": {` + attempts + `}}}`
		asAttribute = `"attributes": {` + name + `, "retry": {"optional": true, "nested_type": {"nesting_mode": "list", ` + attempts + `}}}`

		resource = "resource \"acme_queue\" \"q%[1]d\" {\n  name = \"q%[1]d\"\n\n  retry {\n    attempts = 3\n  }\n}\n\n"
		perFile  = 20
	)

	all := files{"old": fmt.Sprintf(layout, asBlock), "new": fmt.Sprintf(layout, asAttribute)}
	for i := range size {
		all[fmt.Sprintf("mine/queues%d.tf", i/perFile)] += fmt.Sprintf(resource, i)
	}
	return all
}

// deployments has only manifests of a built-in kind, of which every tenth is in an API version that is gone.
func deployments(size int) files {
	const manifest = `apiVersion: %s
kind: Deployment
metadata:
  name: web%d
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: example.com/web:1.0
          ports:
            - containerPort: 8080
          resources:
            limits: {cpu: 500m, memory: 128Mi}
`
	all := files{}
	for i := range size {
		apiVersion := "apps/v1"
		if i%10 == 0 {
			apiVersion = "extensions/v1beta1"
		}
		all[fmt.Sprintf("mine/web%d.yaml", i)] = fmt.Sprintf(manifest, apiVersion, i)
	}
	return all
}
