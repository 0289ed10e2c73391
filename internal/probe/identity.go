package probe

import (
	"strconv"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file looks at what an upgrade does to the two things that a resource is known by: its id and its identity.

// probeID reports a state upgrader that gives the resource another id.
func (t *trial) probeID() {
	if t.old.id() == nil || t.new.id() == nil || t.new.version == t.old.version {
		return
	}
	stored := where(t.within, (*field).isStored)
	upgradedID := func(s side, state sample) string {
		upgraded := s.upgradeSample(state)
		if !upgraded.ok() {
			return ""
		}
		return textOf(t.new.id().in(upgraded.state))
	}

	state, otherState := t.state(stored, first), t.state(stored, second)
	was, is := textOf(state["id"]), upgradedID(t.new, state)
	if is == "" || is == was {
		return
	}
	// An id that is the same for every resource, such as "none", is likely to have been so before.
	if other := upgradedID(t.new.again(), otherState); other == "" || other == is || other == textOf(otherState["id"]) {
		return
	}

	rewriting := finding.Statement{Old: finding.Name(literal(cty.StringVal(was))), New: finding.Name(literal(cty.StringVal(is)))}
	found := t.newFinding(finding.IDRewritten, t.old.id(), stating(rewriting), "", "")
	found.Direction = schema.Output
	// The values are invented, so they are no part of the cause.
	found.Cause = finding.CauseID(string(finding.IDRewritten), t.key.Name, strconv.FormatUint(t.new.version, 10))
	t.add(found)
}

// probeIdentity hands the new release an identity that the old one could have stored, if its version has risen.
// Terraform does so before each plan.
func (t *trial) probeIdentity() {
	key := t.key
	key.Kind = schema.KindIdentity
	oldEntry, upgradedTo := t.old.release.schema.Entries[key], t.new.release.schema.Find(key)
	if oldEntry == nil || upgradedTo == nil {
		return
	}
	old, err := newBody(oldEntry)
	if err != nil || upgradedTo.StateVersion <= old.version {
		return
	}

	// identityOf has the form of text at an index in each attribute, since an upgrader may parse any of them.
	identityOf := func(form int) sample {
		return selection(old.fields).sample(func(f *field) cty.Value {
			examples := f.examples()
			return append(f.parse(examples[form%len(examples)][0]), f.guess(0))[0]
		})
	}
	upgrade := func(s side, identity sample) outcome {
		encoded, _ := ctyjson.Marshal(old.root.valueFrom(identity, first), old.root.valueType) // It was made for that type.
		return outcome{Answer: s.ask(tfplugin.Question{Call: tfplugin.UpgradeIdentity, State: encoded, Version: old.version})}
	}
	for form := range forms {
		if upgrade(t.new, identityOf(form)).ok() {
			return
		}
	}

	failure := upgrade(t.new.again(), identityOf(0))
	doubt := t.doubtAbout(failure, func() bool { return !failAlike(failure, upgrade(t.new, identityOf(1))) })
	if doubt != "" {
		t.leave(finding.OfUpgrade, "for its identity, "+doubt, t.old.root)
		return
	}
	change := stating(finding.Statement{Form: finding.IdentityUpgradeFails})
	t.report(finding.StateUpgradeFails, t.old.root, change, "identity "+old.root.show(identityOf(0)), failure.Said())
}
