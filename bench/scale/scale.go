// Package scale makes a large schema from a real one, by repeating its entries under new names.
// Two sides that are repeated equally often keep their real mix of changed and unchanged entries.
package scale

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// File reads a Pulumi schema, a Terraform dump or a Kubernetes spec, and gives it as JSON with each entry copies times.
// One copy is the file as it is.
func File(path string, copies int) ([]byte, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := source.NewFile(path, path, raw)
	if err != nil || copies == 1 {
		return file.Data, err
	}

	documents, err := document.Parse(file, document.RootOnly)
	if err != nil {
		return nil, err
	}
	if len(documents) != 1 || !documents[0].IsObject() {
		return nil, errors.New(path + ": this is not one schema")
	}

	root := documents[0]
	switch {
	case root.Get("provider_schemas").Exists():
		return terraformEdits(copies).apply(root.Value), nil
	case root.Get("paths").Exists():
		return kubernetesEdits(copies).apply(root.Value), nil
	}
	scaled := pulumiEdits(root.Get("name").Text(), copies).apply(root.Value)
	err = scaled.Indent(jsontext.WithIndent("    ")) // Pulumi's tools write it so.
	return scaled, err
}

// edit gives the JSON that takes the place of a value.
type edit func(document.Value) jsontext.Value

// memberEdits holds edits for the members of an object, by their keys. "*" stands for any key.
type memberEdits map[string]edit

// apply gives an object with the edits made to its members. The other members, and their order, stay as they are.
func (e memberEdits) apply(object document.Value) jsontext.Value {
	var members [][]byte
	for _, member := range object.Open().Members {
		value := member.Raw
		for _, key := range []string{member.Name, "*"} {
			if change, ok := e[key]; ok {
				value = change(member.Value)
			}
		}
		members = append(members, memberJSON(member.Name, value))
	}
	return objectJSON(members)
}

// pulumiEdits repeat the types, resources and functions of a Pulumi package. Each copy is in modules of its own,
// as in acme:m0index:Queue, and its references lead to the same copy.
func pulumiEdits(packageName string, copies int) memberEdits {
	prefix := packageName + ":"
	repeat := repeatMembers(copies, func(member document.Node, label string) []byte {
		return withLabelAfter(member, label, `"`+prefix, "#/types/"+prefix, "#/resources/"+prefix)
	})
	return memberEdits{"types": repeat, "resources": repeat, "functions": repeat}
}

// terraformEdits repeat the resources and data sources of each provider in a Terraform dump, as in aws_vpc_m0.
func terraformEdits(copies int) memberEdits {
	repeat := repeatMembers(copies, func(member document.Node, label string) []byte {
		return memberJSON(member.Name+"_"+label, member.Raw)
	})
	inProvider := memberEdits{"resource_schemas": repeat, "data_source_schemas": repeat}
	inEachProvider := memberEdits{"*": inProvider.apply}
	return memberEdits{"provider_schemas": inEachProvider.apply}
}

// kubernetesEdits repeat the paths and definitions of an OpenAPI v2 or v3 spec. Each copy has API groups of its own.
func kubernetesEdits(copies int) memberEdits {
	repeat := repeatMembers(copies, func(member document.Node, label string) []byte {
		return withLabelAfter(member, label, `"/api`, `"group":"`, "io.k8s.")
	})
	inComponents := memberEdits{"schemas": repeat}
	return memberEdits{"paths": repeat, "definitions": repeat, "components": inComponents.apply}
}

// withLabelAfter is an object's member as JSON, with a copy's label put in after each of the prefixes, in its key and
// in its value alike. With the label m0 and the prefix "io.k8s.", io.k8s.api becomes io.k8s.m0api.
func withLabelAfter(member document.Node, label string, prefixes ...string) []byte {
	written := memberJSON(member.Name, member.Raw)
	for _, prefix := range prefixes {
		written = bytes.ReplaceAll(written, []byte(prefix), []byte(prefix+label))
	}
	return written
}

// repeatMembers is the edit that writes each member of an object copies times. copyOf makes each copy differ by its
// label: m0, m1 and so on. A member whose key takes no label, such as the path /version, is written once.
func repeatMembers(copies int, copyOf func(member document.Node, label string) []byte) edit {
	return func(object document.Value) jsontext.Value {
		originals := object.Open().Members

		var members [][]byte
		writtenKeys := map[string]bool{}
		for i := range copies {
			label := fmt.Sprint("m", i)
			for _, original := range originals {
				key := string(copyOf(document.Node{Name: original.Name}, label)) // A copy with no value is its key.
				if !writtenKeys[key] {
					writtenKeys[key] = true
					members = append(members, copyOf(original, label))
				}
			}
		}
		return objectJSON(members)
	}
}

// memberJSON writes one member of a JSON object, as "key":value.
func memberJSON(key string, value []byte) []byte {
	quoted, _ := jsontext.AppendQuote(nil, key) // It cannot fail, since the key was read from JSON.
	return fmt.Appendf(quoted, ":%s", value)
}

// objectJSON joins members that memberJSON wrote into a JSON object.
func objectJSON(members [][]byte) jsontext.Value {
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(",")))
}
