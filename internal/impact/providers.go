package impact

import (
	"context"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// askProviders starts the old and the new Terraform provider, and tries the user's own objects on them. Each
// configuration goes to both providers' validators, and each resource in state to the new provider's state upgrader.
// Their answers replace the hits that the schemas alone left uncertain.
func (m *matcher) askProviders(ctx context.Context, options probe.Options, objects []*usage.Object) error {
	providers, err := options.Open(ctx, m.Old, m.New)
	if err != nil {
		return err
	}
	defer providers.Close()

	for _, object := range objects {
		if m.Old.Entries[object.Key] == nil || m.New.Entries[object.Key] == nil {
			continue
		}

		switch {
		case object.IsInCode() && probe.CanValidate(object.Key.Kind):
			err = m.askValidators(ctx, providers, object)
		case object.IsInState() && object.Key.Kind == schema.KindResource:
			err = m.askUpgrader(ctx, providers, object)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// askUpgrader has the new provider upgrade one resource from the user's state. The real answer replaces the hits that
// only predicted a failed upgrade: those are removed, and if the upgrade does fail, a hit with evidence is recorded.
// State from before Terraform 0.12 has no JSON attributes to send, and gets an uncertain hit.
func (m *matcher) askUpgrader(ctx context.Context, providers probe.Pair, object *usage.Object) error {
	// Terraform refuses state of a later version by itself, and never hands it to the provider.
	isTooNew := m.hasHit(object, func(h hit) bool { return criterionOf(h.change) == finding.ByLaterVersion })
	if isTooNew {
		return nil
	}

	failure := m.findOrAddChange(finding.StateUpgradeFails, finding.Place{Subject: object.Key}, finding.WholeSubject, "")
	if object.Stored.Attributes == nil {
		m.addHit(failure, object, object.Site, finding.Stores, doubtLegacyState)
		return nil
	}

	upgraded, err := providers.Upgrade(ctx, object.Key, object.Stored.Version, object.Stored.Attributes)
	if err != nil {
		return err
	}

	m.dropHits(object, func(h hit) bool {
		criterion := criterionOf(h.change)
		return criterion == finding.ByUpgrader || criterion == finding.ByStoredType
	})
	if upgraded.Fails {
		m.hits = append(m.hits, hit{
			change: failure, Site: object.Site, use: finding.Stores, object: object,
			doubt: text.Plain(upgraded.Doubt), evidence: evidenceOfFailure(upgraded),
		})
	}
	return nil
}

// evidenceOfFailure says how the upgrade of a user's state failed. It leaves out the provider's words, which may hold a secret.
func evidenceOfFailure(upgraded probe.Upgraded) finding.Evidence {
	outcome := "an error"
	if upgraded.Crashes {
		outcome = "a crash"
	}
	return finding.Evidence{Input: "this state", Answer: outcome + ", whose text may quote the state; a plan prints it"}
}

// askValidators has the old and the new provider validate one object of the user's configuration. Their real answer
// replaces the uncertain hits about changed validators: those are removed, and a hit is recorded for each value that only
// the new provider refuses.
func (m *matcher) askValidators(ctx context.Context, providers probe.Pair, object *usage.Object) error {
	configuration := func(t *schema.Type) cty.Value { return toCty(object.Arguments(), t) }
	refusals, isAnswered, err := providers.NewlyRefused(ctx, object.Key, configuration)
	if err != nil || !isAnswered {
		return err
	}

	m.dropHits(object, func(h hit) bool { return h.isUnchecked && criterionOf(h.change) == finding.ByValidator })

	// If the configuration does not fit the new schema, most refusals only follow from that.
	// Those are then left out, except where the probe has seen the attribute's validator change.
	violatesSchema := m.hasHit(object, func(h hit) bool {
		return h.change.Severity == finding.Breaking && h.isCertain() && !h.change.Rule.Is(finding.OnUpgrade)
	})
	for _, refusal := range refusals {
		at := finding.Place{Subject: object.Key, Path: finding.ParsePath(refusal.Path)}
		if !violatesSchema || m.findChange(finding.ValueRefused, at) != nil {
			m.addProviderRefusal(object, at, refusal.Text)
		}
	}
	return nil
}

// addProviderRefusal records that the new provider refuses what an object
// sets at a place, with its answer as the evidence. That replaces any uncertain hit of the same change on the object.
func (m *matcher) addProviderRefusal(object *usage.Object, at finding.Place, answer string) {
	const longestAnswer = 600

	change := m.findOrAddChange(finding.ValueRefused, at, finding.Attribute, finding.OwnValueRefused)
	m.dropHits(object, func(h hit) bool { return h.change == change && !h.isCertain() })

	m.hits = append(m.hits, hit{
		change: change, Site: nearestValue(object.Arguments(), at.Path).Site, use: finding.Refused, object: object,
		evidence: finding.Evidence{Input: "this configuration", Answer: text.Brief(answer, longestAnswer)},
	})
}

// nearestValue follows a path into an object's arguments as far as they are written, to find a line to point at.
// A path does not say which of several blocks it means, so it takes the first.
func nearestValue(arguments *usage.Value, path finding.Path) *usage.Value {
	value := arguments
	for _, name := range path.Names() {
		holder := value
		if len(value.Items) > 0 {
			holder = value.Items[0]
		}
		if member := holder.Members[name]; member != nil {
			value = member
		}
	}
	return value
}
