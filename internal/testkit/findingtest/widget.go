package findingtest

import (
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// InWidget returns a test finding with its rule's severity, on the field at a dotted path of the kind acme.example/v1/Widget.
func InWidget(rule finding.RuleID, path string, change finding.Change) finding.Finding {
	widget := schema.Key{Kind: schema.KindKind, Name: "acme.example/v1/Widget"}
	f := finding.New(rule, finding.Place{Subject: widget, Path: finding.ParsePath(path)}, finding.Field, schema.Input, change)
	f.EnsureCause()
	return f
}

// NewCELRule returns an undecided test finding, which says that the widget's field at a path has a new rule with a message.
func NewCELRule(path, rule, message string) finding.Finding {
	change := finding.Change{Statement: finding.Statement{Form: finding.CELRuleAdded}, After: rule, RuleMessage: message}
	f := InWidget(finding.ValidationChanged, path, change)
	f.Proof = finding.Proof{Result: finding.ProofOpen, Obstacle: finding.Obstacle{Kind: finding.TooManyCases}}
	return f
}

// Widget is the manifest, in JSON, of a widget with the given spec.
func Widget(spec string) string {
	return `{"apiVersion":"acme.example/v1","kind":"Widget","metadata":{"name":"example"},"spec":` + spec + "}"
}

// Refusing returns f as proved breaking: the server gives the answer when a widget with the spec is created.
func Refusing(f finding.Finding, spec, answer string) finding.Finding {
	f.Severity = finding.Breaking
	f.Proof = finding.Proof{Result: finding.ProvedBreaking}
	f.Evidence = finding.Evidence{Request: finding.CreateRequest, Input: Widget(spec), Answer: answer}
	return f
}

// FromKubernetes returns a test finding on the widget's field at a path, which Kubernetes 1.29 changed in an embedded type.
// All such findings have one cause, an update to Kubernetes 1.31.
func FromKubernetes(rule finding.RuleID, severity finding.Severity, path string, form finding.Form) finding.Finding {
	f := InWidget(rule, path, finding.Change{Statement: finding.Statement{Form: form}, Unannounced: rule.Is(finding.Removal)})
	f.Severity = severity
	f.Upstream = "1.29"
	f.Change.Common = &finding.Statement{Form: finding.FollowsKubernetes, New: finding.Word("1.31")}
	f.Cause = "upstream"
	return f
}
