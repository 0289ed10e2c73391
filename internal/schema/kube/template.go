package kube

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
)

// Template is what can be told of a chart's file without rendering it.
type Template struct {
	CRDs []string
	// Switches are the values that have to be true for the CRDs to be rendered.
	Switches []string
}

var (
	crdName   = regexp.MustCompile(`\bname: *["']?([a-z0-9-]+(?:\.[a-z0-9-]+){2,})`)
	condition = regexp.MustCompile(`\{\{-? *if ([^}]*)\}\}`)
	valueName = regexp.MustCompile(`(not \(?)?\$?\.Values\.([\w.]+)`)
)

// TemplateOf gives nil for a file that declares no CRD, or has no template's braces.
func TemplateOf(data []byte) *Template {
	if !bytes.Contains(data, []byte("{{")) || !DeclaresCRD(data) {
		return nil
	}
	t := &Template{}
	for _, match := range crdName.FindAllSubmatch(data, -1) {
		t.CRDs = append(t.CRDs, string(match[1]))
	}
	for _, match := range condition.FindAllSubmatch(data[:crdKind.FindIndex(data)[0]], -1) {
		values := valueName.FindAllStringSubmatch(string(match[1]), -1)
		if strings.HasPrefix(string(match[1]), "or ") {
			values = values[:min(len(values), 1)]
		}
		for _, value := range values {
			if value[1] == "" {
				t.Switches = append(t.Switches, value[2])
			}
		}
	}
	return t
}

// RenderCommand prints the manifests of a chart, with some of its values set to true.
func RenderCommand(chart string, switches []string) string {
	command := "helm template release " + text.ShellPath(chart)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(switches))) {
		command += " --set " + name + "=true"
	}
	return command
}
