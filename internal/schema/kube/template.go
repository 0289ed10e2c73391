package kube

import (
	"bytes"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
)

// Template is what can be told of a Helm chart's file without rendering it.
type Template struct {
	// CRDs holds the names in the file that look like a CRD's.
	CRDs []string
}

// crdName matches a name with at least three dotted parts: "name: queues.example.com".
var crdName = lazyregexp.New(`\bname: *["']?([a-z0-9-]+(?:\.[a-z0-9-]+){2,})`)

// TemplateOf inspects a Helm template, which cannot be parsed until it is rendered. It returns the names of the CRDs in
// it, or nil if the file is no template or declares no CRD.
func TemplateOf(data []byte) *Template {
	if !bytes.Contains(data, []byte("{{")) || !DeclaresCRD(data) {
		return nil
	}

	template := &Template{}
	for _, match := range crdName.FindAllSubmatch(data, -1) {
		template.CRDs = append(template.CRDs, string(match[1]))
	}
	return template
}
