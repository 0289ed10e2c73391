package kube

import (
	"bytes"
	"regexp"
	"slices"
)

// bulk is where a generated CRD's schemas begin. Generators sort keys, so all that names it stands before.
var (
	bulk   = regexp.MustCompile(`(?m)^  (?:versions|validation):`)
	naming = regexp.MustCompile(`(?ms)^kind: CustomResourceDefinition\r?$.*^spec:.*^  group: .*^  names:`)
)

// Abridged is a YAML file of one CRD with its names and nothing of its versions. It is nil for any other file,
// and for a template, which other files can change.
func Abridged(data []byte) []byte {
	const longestHead = 8 << 10
	at := bulk.FindIndex(data[:min(len(data), longestHead)])
	if at == nil || !naming.Match(data[:at[0]]) || bytes.Contains(data, []byte("{{")) || opensDocument(data[at[0]:]) {
		return nil
	}
	return slices.Concat(data[:at[0]], []byte("  versions: [{}]\n"))
}

// opensDocument reports whether another YAML document follows. Many files end with a bare separator.
func opensDocument(data []byte) bool {
	_, after, _ := bytes.Cut(data, []byte("\n---"))
	return len(bytes.TrimSpace(after)) > 0
}
