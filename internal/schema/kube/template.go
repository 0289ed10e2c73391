package kube

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
)

// Template is what can be told of a Helm chart's file without rendering it.
type Template struct {
	// CRDs holds the names in the file that look like a CRD's.
	CRDs []string
	// Switches are the values that have to be true for the CRDs to be rendered, such as "crds.enabled".
	Switches []string
}

var (
	// crdName matches a name with at least three dotted parts: "name: queues.example.com".
	crdName = regexp.MustCompile(`\bname: *["']?([a-z0-9-]+(?:\.[a-z0-9-]+){2,})`)
	// ifAction matches "{{- if CONDITION }}", and captures the condition.
	ifAction = regexp.MustCompile(`\{\{-? *if ([^}]*)\}\}`)
	// valueReference matches ".Values.crds.enabled". It captures any "not" in front of that, and the value's name.
	valueReference = regexp.MustCompile(`(not \(?)?\$?\.Values\.([\w.]+)`)
)

// TemplateOf inspects a Helm template, which cannot be parsed until it is rendered. It returns the names of the CRDs in
// it, and the chart values that switch them on, such as "crds.enabled". Those are taken from the {{ if }} conditions
// above the first CRD. It returns nil if the file is no template or declares no CRD.
func TemplateOf(data []byte) *Template {
	if !bytes.Contains(data, []byte("{{")) || !DeclaresCRD(data) {
		return nil
	}

	template := &Template{}
	for _, match := range crdName.FindAllSubmatch(data, -1) {
		template.CRDs = append(template.CRDs, string(match[1]))
	}

	beforeFirstCRD := data[:crdKind.FindIndex(data)[0]] // DeclaresCRD has shown that there is a match.
	for _, match := range ifAction.FindAllSubmatch(beforeFirstCRD, -1) {
		template.Switches = append(template.Switches, valuesToEnable(string(match[1]))...)
	}
	return template
}

// valuesToEnable lists the chart's values that should be set to true to meet a template's condition.
// For "and .Values.a (not .Values.b)" that is "a". Of the values in an "or", the first is enough.
func valuesToEnable(condition string) []string {
	references := valueReference.FindAllStringSubmatch(condition, -1)
	if strings.HasPrefix(condition, "or ") && len(references) > 1 {
		references = references[:1]
	}

	var names []string
	for _, reference := range references {
		negation, name := reference[1], reference[2]
		if negation == "" {
			names = append(names, name)
		}
	}
	return names
}

// RenderCommand returns the "helm template" command that prints a chart's manifests, for users to run or to put in the
// config. switches are the chart values to set to true so that its CRDs are included, such as "crds.enabled".
func RenderCommand(chart string, switches []string) string {
	command := "helm template release " + text.ShellPath(chart)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(switches))) {
		command += " --set " + name + "=true"
	}
	return command
}
