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

// File repeats the entries of a Pulumi schema, a Terraform dump or a Kubernetes spec, in JSON. One copy is the file as it is.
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
	var scaled jsontext.Value
	switch {
	case len(documents) != 1 || !documents[0].IsObject():
		return nil, errors.New(path + ": this is not one schema")
	case documents[0].Get("provider_schemas").Exists():
		scaled = rewritten(documents[0].Value, terraform(copies))
	case documents[0].Get("paths").Exists():
		scaled = rewritten(documents[0].Value, kubernetes(copies))
	default:
		scaled = rewritten(documents[0].Value, pulumi(documents[0].Get("name").Text(), copies))
		// Pulumi's tools write it so.
		err = scaled.Indent(jsontext.WithIndent("    "))
	}
	return scaled, err
}

// edits gives new values for the members of an object, by their keys. "*" stands for any key.
type edits map[string]func(document.Value) jsontext.Value

func pulumi(name string, copies int) edits {
	section := repeated(copies, func(member document.Node, mark string) []byte {
		return marked(member, mark, `"`+name+":", "#/types/"+name+":", "#/resources/"+name+":")
	})
	return edits{"types": section, "resources": section, "functions": section}
}

func terraform(copies int) edits {
	section := repeated(copies, func(member document.Node, mark string) []byte { return pair(member.Name+"_"+mark, member.Raw) })
	return edits{"provider_schemas": inside(edits{"*": inside(edits{"resource_schemas": section, "data_source_schemas": section})})}
}

func kubernetes(copies int) edits {
	section := repeated(copies, func(member document.Node, mark string) []byte {
		return marked(member, mark, `"/api`, `"group":"`, "io.k8s.")
	})
	return edits{"paths": section, "definitions": section, "components": inside(edits{"schemas": section})}
}

// marked is a member with a mark after each of some texts.
func marked(member document.Node, mark string, after ...string) []byte {
	written := pair(member.Name, member.Raw)
	for _, text := range after {
		written = bytes.ReplaceAll(written, []byte(text), []byte(text+mark))
	}
	return written
}

// repeated is the edit that writes each member of an object once for each of the marks m0, m1 and so on.
// One whose name takes no mark, such as the path /version, stands once.
func repeated(copies int, copyOf func(member document.Node, mark string) []byte) func(document.Value) jsontext.Value {
	return func(section document.Value) jsontext.Value {
		var pairs [][]byte
		members, written := section.Open().Members, map[string]bool{}
		for i := range copies {
			mark := fmt.Sprint("m", i)
			for _, member := range members {
				if name := string(copyOf(document.Node{Name: member.Name}, mark)); !written[name] {
					pairs, written[name] = append(pairs, copyOf(member, mark)), true
				}
			}
		}
		return object(pairs)
	}
}

func inside(inner edits) func(document.Value) jsontext.Value {
	return func(value document.Value) jsontext.Value { return rewritten(value, inner) }
}

// rewritten is an object with some members edited, and all in their order.
func rewritten(value document.Value, with edits) jsontext.Value {
	var pairs [][]byte
	for _, member := range value.Open().Members {
		raw := member.Raw
		for _, key := range []string{member.Name, "*"} {
			if edit := with[key]; edit != nil {
				raw = edit(member.Value)
			}
		}
		pairs = append(pairs, pair(member.Name, raw))
	}
	return object(pairs)
}

func pair(key string, value []byte) []byte {
	quoted, _ := jsontext.AppendQuote(nil, key) // It was read from JSON.
	return fmt.Appendf(quoted, ":%s", value)
}

func object(pairs [][]byte) jsontext.Value {
	return fmt.Appendf(nil, "{%s}", bytes.Join(pairs, []byte(",")))
}
