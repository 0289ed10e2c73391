package kube

import (
	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/input/document"
)

// failureOpening matches what stands before the first colon in an error of kubectl, helm or kustomize,
// such as "Error from server (Forbidden)".
var failureOpening = lazyregexp.New(`^(?:[Ee]rror(?: from server.*)?|Unable to connect to the server)$`)

// CommandFailure returns an error if a document is not a manifest but the error message of a failed command, such as
// kubectl or helm, and otherwise nil. Such text is often valid YAML ("error: You must be logged in" is a mapping), and
// would be taken for a file without CRDs. The error does not quote the text, since it may hold a credential.
func CommandFailure(root document.Node) error {
	const cause = "this looks like a command's error message, so its output is missing or incomplete; " +
		"run that command again"

	// The API server answers a request that failed with an object of kind Status.
	answers := []document.Node{root}
	if root.IsArray() {
		answers = Manifests(answers)
	}
	for _, answer := range answers {
		if answer.Get("kind").Text() == "Status" && answer.Get("status").Text() == "Failure" {
			return answer.Errorf(cause)
		}
	}

	// A message is never valid JSON, whereas a test's fixture may well be {"error": "not found"}.
	if !root.IsFromYAML() {
		return nil
	}
	if root.Text() != "" {
		return root.Errorf("this is not a schema or a manifest, but plain text; if a command made it, that may have failed")
	}

	// With no "---" before it, the message becomes the last key of the manifest that was printed last.
	isManifest := root.Get("apiVersion").Exists() && root.Get("kind").Exists()
	if !isManifest && len(root.Members) > 1 {
		return nil
	}
	for _, member := range root.Members {
		if failureOpening.MatchString(member.Name) && member.Text() != "" {
			return member.Errorf(cause)
		}
	}
	return nil
}
