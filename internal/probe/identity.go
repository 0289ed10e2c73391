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
	state := t.stateSample(fields, firstValidValue)
	oldID := textOf(state["id"])
	newID := t.new.idAfterUpgrade(state)
	if newID == "" || newID == oldID {
		return
	}

	// To confirm it, a state with other values has to be rewritten too, and to another id. If both get one id, such as
	// "none", the provider probably gives that to every resource. Real states then have it already, and only the
	// probe's invented id has changed.
	otherState := t.stateSample(fields, secondValidValue)
	otherNewID := t.new.inOtherProcess().idAfterUpgrade(otherState)
	isOtherRewritten := otherNewID != "" && otherNewID != textOf(otherState["id"])
	if !isOtherRewritten || otherNewID == newID {
		return
	}

	rewriting := finding.Statement{
		Old: finding.Name(literal(cty.StringVal(oldID))),
		New: finding.Name(literal(cty.StringVal(newID))),
	}
	const noInput, noAnswer = "", "" // The statement shows both ids, so it needs no further evidence.
	found := t.newFinding(finding.IDRewritten, t.old.id(), changeOf(rewriting), noInput, noAnswer)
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

// probeIdentity checks that the new release can upgrade a resource identity that the old one stored. Terraform asks for
// that upgrade before it plans. An upgrader may parse any of the identity's attributes, so they are tried in each
// format of text, such as a URL or a UUID. It reports a finding only if all fail, and nothing points to the probe's own
// values.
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

	// The failure is confirmed in another process. If two formats give different errors, the upgrader is objecting to
	// the invented values, and may work for real ones.
	const firstFormat, secondFormat = 0, 1
	failure := t.new.inOtherProcess().upgradeIdentity(identity, firstFormat)
	differsForOtherFormat := func() bool { return !failsLike(failure, t.new.upgradeIdentity(identity, secondFormat)) }
	doubt := t.doubtAboutUpgrade(failure, differsForOtherFormat)
	if doubt != "" {
		t.markUndetermined(finding.OfUpgrade, "for its identity, "+doubt, t.old.root)
		return
	}

	change := changeOf(finding.Statement{Form: finding.IdentityUpgradeFails})
	input := "identity " + identity.root.format(identitySample(identity, firstFormat))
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
	return selection(identity.fields).withValues(func(f *field) cty.Value {
		// Examples come in pairs, so that a plan can change a value. An upgrade needs only one.
		const firstOfPair = 0
		example := f.exampleAt(format)[firstOfPair]
		values := f.parseValues(example)
		if len(values) == 0 {
			return f.guess(firstOfPair) // This format does not fit the attribute's type.
		}
		return values[0]
	})
}

// upgradeIdentity has the release upgrade a made-up value of the old release's resource identity. An upgrader may parse
// the attributes, so format picks what their texts look like: each number stands for one kind, such as plain words,
// URLs or UUIDs. Only success matters, so the new identity is not decoded.
func (s side) upgradeIdentity(identity *body, format int) stateAnswer {
	values := identitySample(identity, format)
	fallback := firstValidValue // This fills any attribute whose value does not fit its type.
	value := identity.root.buildValue(values, fallback)
	encoded, _ := ctyjson.Marshal(value, identity.root.valueType) // It was made for that type.

	question := tfplugin.Question{Call: tfplugin.UpgradeIdentity, State: encoded, Version: identity.stateVersion}
	return stateAnswer{Answer: s.ask(question)}
}
