package probe

import (
	"context"
	"debug/buildinfo"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file asks a provider whether it can move the state of a deprecated or removed resource to its successor.
// That takes a few calls, so it is done whenever there are binaries, with or without a probe.

// moveRemarks are the remarks that say whether a resource's state can go to its successor.
var moveRemarks = []finding.Form{finding.StateMoves, finding.StateStays, finding.StateMayMove}

// resourcesWithSuccessors lists the findings on removed or deprecated resources that have a successor, and do not say
// yet whether a moved block can take their state there.
func resourcesWithSuccessors(findings []finding.Finding) []*finding.Finding {
	var found []*finding.Finding
	for i := range findings {
		f := &findings[i]
		isOnWholeResource := isResource(f.Subject) && f.Path.IsEmpty()
		if isOnWholeResource && f.Change.Replacement != "" && !slices.ContainsFunc(moveRemarks, f.HasRemark) {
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

// addRemark adds to a finding a remark that needs no facts filled in, such as that its state can be moved.
func addRemark(f *finding.Finding, remark finding.Form) {
	f.Change.Remarks = append(f.Change.Remarks, finding.Statement{Form: remark})
}

// moveUnsupported matches the errors with which the libraries refuse to move any state from some type of resource.
var moveUnsupported = lazyregexp.New(
	`(?i)does not include (?:move resource state )?support|Move Resource State Not Supported|not (?:been )?implemented`)

// tryMoves asks the new release to move the state of each resource that has a successor, as a moved block would,
// and adds the result to its finding as a remark.
func (p *prober) tryMoves(ctx context.Context, findings []finding.Finding) error {
	for _, f := range resourcesWithSuccessors(findings) {
		if p.old.schema.Entries[f.Subject] == nil {
			continue
		}
		from, err := p.old.standaloneSide(ctx, f.Subject)
		if err != nil {
			return err
		}
		to, err := p.new.standaloneSide(ctx, successorOf(f))
		if err != nil {
			return err
		}

		moved := to.moveStateFrom(from)
		switch {
		case to.trial.err != nil:
			return to.trial.err
		case moved.ok():
			addRemark(f, finding.StateMoves)
		case moved.Unimplemented || moveUnsupported.MatchString(moved.Said()):
			addRemark(f, finding.StateStays)
		default:
			// There is a state mover, which may have refused only the invented values.
			addRemark(f, finding.StateMayMove)
		}
	}
	return nil
}

// moveStateFrom asks this side's release to turn the state of another type of resource into one of its own type, as a
// moved block does. The state is made up, and has the id and no more than that resource needs.
func (s side) moveStateFrom(from side) stateAnswer {
	var fields []*field
	if from.id() != nil {
		fields = []*field{from.id()}
	}
	values := from.minimalSelection(fields...).withValues(firstValidValue)
	state := from.root.buildValue(values, firstValidValue)
	encoded, _ := ctyjson.Marshal(cty.UnknownAsNull(state), from.root.valueType) // It was made for that type.

	return s.askForState(tfplugin.Question{
		Call:           tfplugin.Move,
		State:          encoded,
		Version:        from.stateVersion,
		SourceType:     from.trial.key.Name,
		SourceProvider: s.release.registryAddress(),
	})
}

// providerModule matches the path of a provider's Go module, and captures the account that has its repository.
var providerModule = lazyregexp.New(`^[^/]+/([^/]+)/terraform-provider-`)

// registryAddress guesses the provider's address in the registry, which a state mover may check.
// The registry's namespace is the account that has the provider's repository.
func (r *release) registryAddress() string {
	namespace := "hashicorp"
	built, err := buildinfo.ReadFile(r.schema.Dump.Binary)
	if err == nil {
		if match := providerModule.FindStringSubmatch(built.Main.Path); match != nil {
			namespace = strings.ToLower(match[1])
		}
	}
	return "registry.terraform.io/" + namespace + "/" + r.providerKey.Name
}

// remarkOnStateMovesFromSource adds to the finding on each resource with a successor whether its state can be moved
// there, where no built provider has answered that. It goes by the successor's Go source: without a state mover the
// state cannot move, and with one it may, since a mover need not take every type of resource.
func remarkOnStateMovesFromSource(after *schema.Schema, findings []finding.Finding) {
	for _, f := range resourcesWithSuccessors(findings) {
		successor := after.Declarations(successorOf(f))
		if successor == nil {
			continue
		}

		if successor.HasStateMover {
			addRemark(f, finding.StateMayMove)
		} else {
			addRemark(f, finding.StateStays)
		}
	}
}
