package probe

import (
	"context"
	"debug/buildinfo"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file asks a provider about what it has deprecated or removed: what it tells users to take instead, and whether it
// can move their state there. That takes a few calls, so it is done whenever there are binaries, with or without a probe.

// askForDeprecations gives findings the deprecation messages that neither the schema nor the source has. A provider
// tells one as a warning, when it validates a configuration that has the attribute.
func (p *prober) askForDeprecations(ctx context.Context, findings []finding.Finding) error {
	for i := range findings {
		f := &findings[i]
		r := p.old
		if f.Rule == finding.Deprecated {
			r = p.new
		}
		isDeprecated := f.Rule == finding.Deprecated || f.Rule.Is(finding.Gone) && f.Change.WasDeprecated
		canBeAsked := CanValidate(f.Subject.Kind) && r.schema.Entries[f.Subject] != nil
		if !isDeprecated || !canBeAsked || f.Change.Deprecation != "" || r.schema.Declarations(f.Subject) != nil {
			continue
		}

		s, err := r.alone(ctx, f.Subject)
		if err != nil {
			return err
		}
		if deprecated := s.byPath[f.Path.String()]; deprecated != nil && deprecated.settable {
			f.Change.Deprecation = s.deprecationMessage(deprecated)
		}
		if s.trial.err != nil {
			return s.trial.err
		}
	}
	return nil
}

// alone returns a side for a subject that only this release may have.
func (r *release) alone(ctx context.Context, key schema.Key) (side, error) {
	b, err := r.body(key, true)
	t := &trial{ctx: ctx, key: key, hangs: map[tfplugin.Call]tfplugin.Answer{}}
	return side{body: b, trial: t, release: r}, err
}

// deprecationSummary matches what the libraries put before a provider's own deprecation message.
var deprecationSummary = regexp.MustCompile(`^(?:[\w ]*[dD]eprecated[\w ]*:|"[\w.]+": \[DEPRECATED\]) `)

// deprecationMessage returns the warning that a field brings on, or the subject itself for the root. It is empty if there is none.
func (s side) deprecationMessage(deprecated *field) string {
	config := s.least(deprecated).sample(first)
	for _, warning := range s.validate(config).Warnings {
		summary := deprecationSummary.FindString(warning.Text)
		isAboutSubject := warning.Path == "" && !strings.Contains(summary, "[") && !strings.Contains(summary, "Attribute")
		isAboutField := warning.Path == deprecated.path || strings.HasPrefix(subscript.ReplaceAllString(summary, ""), `"`+deprecated.path+`"`)
		if summary != "" && (deprecated == s.root && isAboutSubject || deprecated != s.root && isAboutField) {
			return strings.TrimPrefix(warning.Text, summary)
		}
	}
	if deprecated.depth < 2 {
		return ""
	}

	// SDKv2 names only the set that a field is in. The warning is then the one that goes when the field does.
	without := s.validate(config.without(deprecated)).Warnings
	for _, warning := range besides(s.validate(config).Warnings, without) {
		if summary := deprecationSummary.FindString(warning.Text); summary != "" {
			return strings.TrimPrefix(warning.Text, summary)
		}
	}
	return ""
}

// moveRemarks are the remarks that say whether a resource's state can go to its successor.
var moveRemarks = []finding.Form{finding.StateMoves, finding.StateStays, finding.StateMayMove}

// resourcesWithSuccessors lists the findings on resources that have a successor, and no remark yet on their state.
func resourcesWithSuccessors(findings []finding.Finding) []*finding.Finding {
	isAboutMove := func(remark finding.Statement) bool { return slices.Contains(moveRemarks, remark.Form) }

	var found []*finding.Finding
	for i := range findings {
		f := &findings[i]
		isResource := f.Subject.Kind == schema.KindResource && f.Path.IsEmpty()
		if isResource && f.Change.Replacement != "" && !slices.ContainsFunc(f.Change.Remarks, isAboutMove) {
			found = append(found, f)
		}
	}
	return found
}

// successorOf returns the key of the resource that takes the place of a finding's.
func successorOf(f *finding.Finding) schema.Key {
	successor := f.Subject
	successor.Name = f.Change.Replacement
	return successor
}

// noMover matches the errors with which the libraries refuse to move a state from some type of resource, whatever its values.
var noMover = regexp.MustCompile(`(?i)does not include (?:move resource state )?support|Move Resource State Not Supported|not (?:been )?implemented`)

// tryMoves asks the new release to move the state of each resource that has a successor, as a moved block would.
func (p *prober) tryMoves(ctx context.Context, findings []finding.Finding) error {
	for _, f := range resourcesWithSuccessors(findings) {
		if p.old.schema.Entries[f.Subject] == nil {
			continue
		}
		from, err := p.old.alone(ctx, f.Subject)
		if err != nil {
			return err
		}
		to, err := p.new.alone(ctx, successorOf(f))
		if err != nil {
			return err
		}

		moved := to.move(from)
		switch {
		case to.trial.err != nil:
			return to.trial.err
		case moved.ok():
			f.Change.Remarks = append(f.Change.Remarks, finding.Statement{Form: finding.StateMoves})
		case moved.Unimplemented || noMover.MatchString(moved.Said()):
			f.Change.Remarks = append(f.Change.Remarks, finding.Statement{Form: finding.StateStays})
		default:
			f.Change.Remarks = append(f.Change.Remarks, finding.Statement{Form: finding.StateMayMove})
		}
	}
	return nil
}

// move hands over the smallest state of another type of resource.
func (s side) move(from side) outcome {
	var fields []*field
	if from.id() != nil {
		fields = []*field{from.id()}
	}
	state := from.root.valueFrom(from.least(fields...).sample(first), first)
	encoded, _ := ctyjson.Marshal(cty.UnknownAsNull(state), from.root.valueType) // It was made for that type.

	return s.stateFor(tfplugin.Question{
		Call: tfplugin.Move, State: encoded, Version: from.version,
		SourceType: from.trial.key.Name, SourceProvider: s.release.address(),
	})
}

// providerModule matches the path of a provider's Go module, and captures the account that has its repository.
var providerModule = regexp.MustCompile(`^[^/]+/([^/]+)/terraform-provider-`)

// address guesses the provider's address in the registry, which a state mover may check. The registry's namespace is
// the account that has the provider's repository.
func (r *release) address() string {
	namespace := "hashicorp"
	if built, err := buildinfo.ReadFile(r.schema.Dump.Binary); err == nil {
		if match := providerModule.FindStringSubmatch(built.Main.Path); match != nil {
			namespace = strings.ToLower(match[1])
		}
	}
	return "registry.terraform.io/" + namespace + "/" + r.provider.Name
}

// remarkOnUntriedMoves says what the source tells of moving state to a successor, where no binary has been asked.
func remarkOnUntriedMoves(after *schema.Schema, findings []finding.Finding) {
	for _, f := range resourcesWithSuccessors(findings) {
		switch successor := after.Declarations(successorOf(f)); {
		case successor == nil:
		case successor.HasStateMover:
			f.Change.Remarks = append(f.Change.Remarks, finding.Statement{Form: finding.StateMayMove})
		default:
			f.Change.Remarks = append(f.Change.Remarks, finding.Statement{Form: finding.StateStays})
		}
	}
}
