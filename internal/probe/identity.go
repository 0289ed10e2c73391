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

// probeID reports a finding if the new release's state upgrader gives the resource another id. An upgrader runs only if
// the state's version has changed.
func (t *trial) probeID() {
	if t.old.id() == nil || t.new.id() == nil || t.new.stateVersion == t.old.stateVersion {
		return
	}

	fields := t.storedFields()
	state := t.stateSample(fields, firstValue)
	oldID := textOf(state["id"])
	newID := t.new.idAfterUpgrade(state)
	if newID == "" || newID == oldID {
		return
	}

	// A state with other values has to be rewritten too, and to another id.
	// An id that is the same for every resource, such as "none", is likely to have been so before.
	otherState := t.stateSample(fields, secondValue)
	otherNewID := t.new.recheck().idAfterUpgrade(otherState)
	isOtherRewritten := otherNewID != "" && otherNewID != textOf(otherState["id"])
	if !isOtherRewritten || otherNewID == newID {
		return
	}

	rewriting := finding.Statement{
		Old: finding.Name(literal(cty.StringVal(oldID))),
		New: finding.Name(literal(cty.StringVal(newID))),
	}
	found := t.newFinding(finding.IDRewritten, t.old.id(), changeOf(rewriting), "", "")
	found.Direction = schema.Output
	// The values are invented, so they are no part of the cause.
	found.Cause = finding.CauseID(string(finding.IDRewritten), t.key.Name, strconv.FormatUint(t.new.stateVersion, 10))
	t.addFinding(found)
}

// idAfterUpgrade upgrades a state of the old release, and returns the id that it then has, or "" if the upgrade fails.
func (s side) idAfterUpgrade(state sample) string {
	upgraded := s.upgradeSample(state)
	if !upgraded.ok() {
		return ""
	}
	return textOf(s.id().valueIn(upgraded.state))
}

// probeIdentity checks that the new release can upgrade a resource identity that the old one stored, as Terraform has
// it do before each plan. An upgrader may parse any of the identity's attributes, so they are tried in each format of
// text, such as a URL or a UUID. It reports a finding only if all fail, and nothing points to the probe's own values.
func (t *trial) probeIdentity() {
	identity := t.identityToUpgrade()
	if identity == nil {
		return
	}
	for format := range textFormats {
		if t.new.upgradeIdentity(identity, format).ok() {
			return
		}
	}

	// The first format is tried again in another process. If the second gives another error, the values are at fault.
	failure := t.new.recheck().upgradeIdentity(identity, 0)
	differsForOtherFormat := func() bool { return !failsLike(failure, t.new.upgradeIdentity(identity, 1)) }
	doubt := t.doubtAboutUpgrade(failure, differsForOtherFormat)
	if doubt != "" {
		t.markUndetermined(finding.OfUpgrade, "for its identity, "+doubt, t.old.root)
		return
	}

	change := changeOf(finding.Statement{Form: finding.IdentityUpgradeFails})
	input := "identity " + identity.root.format(identitySample(identity, 0))
	t.report(finding.StateUpgradeFails, t.old.root, change, input, failure.Said())
}

// identityToUpgrade returns the fields of the resource's identity (the attributes that identify it to Terraform) in the
// old release. It returns nil if there is no upgrade to test: unless both releases have an identity, and its version
// has risen.
func (t *trial) identityToUpgrade() *body {
	key := t.key
	key.Kind = schema.KindIdentity
	oldEntry := t.old.release.schema.Entries[key]
	newIdentity := t.new.release.schema.Find(key)
	if oldEntry == nil || newIdentity == nil {
		return nil
	}

	oldIdentity, err := newBody(oldEntry)
	if err != nil || newIdentity.StateVersion <= oldIdentity.stateVersion {
		return nil
	}
	return oldIdentity
}

// identitySample makes up values for all attributes of a resource's identity. format is an index into each attribute's
// examples, so counting it up goes through plain words, URLs, UUIDs and so on, for an upgrader that parses them.
func identitySample(identity *body, format int) sample {
	return selection(identity.fields).sample(func(f *field) cty.Value {
		values := f.parseValues(f.exampleAt(format)[0])
		if len(values) == 0 {
			return f.guess(0)
		}
		return values[0]
	})
}

// upgradeIdentity has the release upgrade a made-up value of the old release's resource identity. format picks the kind
// of text in its attributes, by an index into their examples. Only success matters, so the new identity is not decoded.
func (s side) upgradeIdentity(identity *body, format int) stateAnswer {
	value := identity.root.buildValue(identitySample(identity, format), firstValue)
	encoded, _ := ctyjson.Marshal(value, identity.root.valueType) // It was made for that type.

	question := tfplugin.Question{Call: tfplugin.UpgradeIdentity, State: encoded, Version: identity.stateVersion}
	return stateAnswer{Answer: s.ask(question)}
}
