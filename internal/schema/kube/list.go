package kube

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/input/document"
)

// Manifests returns the objects in some documents. It replaces each Kubernetes List with its items,
// and so too each array, which is what "jq .items" prints.
func Manifests(documents []document.Node) []document.Node {
	var manifests []document.Node
	for _, root := range documents {
		switch {
		case root.IsArray():
			for _, item := range root.Open().Members {
				manifests = append(manifests, Manifests([]document.Node{item.Open()})...)
			}
		case strings.HasSuffix(root.Get("kind").Text(), "List") && root.Get("items").Exists():
			manifests = append(manifests, Manifests(itemsOf(root))...)
		default:
			manifests = append(manifests, root)
		}
	}
	return manifests
}

// itemsOf returns the items of a Kubernetes List. The API server leaves the apiVersion and the kind off the items
// of a CustomResourceDefinitionList, so those get the list's own, by which they are recognised as CRDs.
func itemsOf(list document.Node) []document.Node {
	kind := list.Get("kind")
	isCRDList := kind.Text() == "CustomResourceDefinitionList"

	var items []document.Node
	for _, member := range list.Get("items").Open().Members {
		item := member.Open()
		if isCRDList && !item.Get("kind").Exists() {
			item.Members = append(item.Members, list.Get("apiVersion"), kind)
		}
		items = append(items, item)
	}
	return items
}
