package probe

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
)

// The probe validates a value for many leaves in one call. This file works out which leaf each error is about.

// errorsByLeaf validates a value for each of some leaves, and returns the release's error text for each that it refuses.
// The leaves are the old release's, on either side.
func (s side) errorsByLeaf(leaves []*field, values sample) map[*field]string {
	return s.blameLeaves(leaves, values, nil)
}

// blameLeaves does the work of errorsByLeaf. Where an error names no leaf, it splits the leaves and calls itself for each
// part. baseline has the errors that come whatever the leaves' values are. If it is nil, it is asked for when needed.
func (s side) blameLeaves(leaves []*field, values sample, baseline *tfplugin.Answer) map[*field]string {
	t := s.trial
	if len(leaves) == 0 || !t.canStillValidate() {
		return nil
	}

	config, answer := s.validateCandidates(leaves, values)
	messages, vague := s.blameByPath(answer.Errors, leaves)
	if len(vague) == 0 {
		return messages
	}

	// A single leaf is about to be blamed, so it needs the baseline of its own configuration.
	if baseline == nil || len(leaves) == 1 {
		baseline = new(s.validate(withoutValues(config, leaves)))
	}
	vague = diagnosticsNotIn(vague, baseline.Errors)

	unblamed := lists.Filter(leaves, func(f *field) bool { return messages[f] == "" })
	named, suspects := t.old.blameByName(vague, unblamed)
	maps.Copy(messages, named)

	if len(leaves) == 1 && len(suspects) == 1 {
		leaf := leaves[0]
		messages[leaf] = vague[0].Text
		leaf.hasVagueErrors = true
		t.namesWithVagueErrors[leaf.Name] = true
		return messages
	}

	left, right := t.splitSuspects(suspects)
	maps.Copy(messages, s.blameLeaves(left, values, baseline))
	maps.Copy(messages, s.blameLeaves(right, values, baseline))
	return messages
}

// validateCandidates validates some leaves with the given values, and returns the configuration that it sent last,
// with its answer. While the old release's errors teach new relations, it corrects the configuration and asks again.
func (s side) validateCandidates(leaves []*field, values sample) (sample, tfplugin.Answer) {
	config := s.trial.configWithCandidates(leaves, values)
	answer := s.validate(config)
	if !s.isOld() {
		return config, answer
	}

	for range maxCorrections {
		if !s.learnRelations(answer, config) {
			break
		}
		config = s.trial.configWithCandidates(leaves, values)
		answer = s.validate(config)
	}
	return config, answer
}

// configWithCandidates returns a configuration in which some leaves have the given values. Whatever else it needs is
// unknown, so that it causes no errors, but only at the top level. SDKv2 does not look into a block that holds an unknown
// value, so all in that block would seem to be accepted.
func (t *trial) configWithCandidates(leaves []*field, values sample) sample {
	config := t.old.minimalSelection(leaves...).sample(func(f *field) cty.Value {
		if f.depth == 1 && !f.hasSeed() {
			return unknownValue(f)
		}
		return firstValue(f)
	})
	for _, f := range leaves {
		config[f.path] = values[f.path]
	}
	return config
}

// blameByPath returns the text of the errors that are certainly about one of the leaves, and the vague errors, which can
// be traced only to a block or to the root. It drops those about other leaves, and those about which fields go together.
func (s side) blameByPath(diagnostics []tfplugin.Error, leaves []*field) (messages map[*field]string, vague []tfplugin.Error) {
	messages = map[*field]string{}
	for _, diagnostic := range diagnostics {
		blamed := s.trial.old.blamedField(diagnostic)
		isAnotherField := func(f *field) bool { return f.path != blamed.path }
		if isAboutRelations(diagnostic) && slices.ContainsFunc(s.mentionedFields(diagnostic), isAnotherField) {
			continue
		}

		switch {
		case slices.Contains(leaves, blamed):
			messages[blamed] += diagnostic.Text + " "
		case blamed.isNested():
			vague = append(vague, diagnostic)
		}
	}
	return messages, vague
}

// vaguePlace is all that a vague error tells of its leaf.
type vaguePlace struct {
	// block is the block that the leaf is somewhere inside, or the root.
	block *field
	// name is the leaf's name, and empty if the error has none.
	name string
}

// fits reports whether an error at this place may be about a leaf.
func (p vaguePlace) fits(leaf *field) bool {
	return p.block.contains(leaf) && (p.name == "" || leaf.Name == p.name)
}

// blameByName assigns the vague errors that give a leaf's name without its path. If two errors name "port" in a block
// that has two leaves of that name, both are blamed. If the numbers differ, or an error has no name, the leaves that
// it may be about are returned as suspects.
func (b *body) blameByName(vague []tfplugin.Error, leaves []*field) (messages map[*field]string, suspects []*field) {
	messages = map[*field]string{}
	isSuspect := map[*field]bool{}
	for place, texts := range b.groupByPlace(vague, leaves) {
		fitting := lists.Filter(leaves, place.fits)
		hasErrorForEach := place.name != "" && len(texts) == len(fitting)
		if !hasErrorForEach {
			for _, f := range fitting {
				isSuspect[f] = true
			}
			continue
		}

		slices.Sort(texts)
		message := strings.Join(lists.WithoutRepeats(texts), " ")
		for _, f := range fitting {
			// Several places may fit one leaf, and they come in no order.
			messages[f] = max(messages[f], message)
		}
	}

	suspects = lists.Filter(leaves, func(f *field) bool { return isSuspect[f] && messages[f] == "" })
	return messages, suspects
}

// groupByPlace groups the texts of vague errors by their block, and by the first name in them that one of the leaves has.
func (b *body) groupByPlace(vague []tfplugin.Error, leaves []*field) map[vaguePlace][]string {
	isLeafName := map[string]bool{}
	for _, f := range leaves {
		isLeafName[f.Name] = true
	}

	textsByPlace := map[vaguePlace][]string{}
	for _, diagnostic := range vague {
		place := vaguePlace{block: b.blamedField(diagnostic)}
		names := lists.Filter(namesIn(diagnostic.Text), func(name string) bool { return isLeafName[name] })
		if len(names) > 0 {
			place.name = names[0]
		}
		textsByPlace[place] = append(textsByPlace[place], diagnostic.Text)
	}
	return textsByPlace
}

// splitSuspects divides leaves into two parts, to be validated apart. Leaves of one name tend to share a validator,
// so those whose namesakes have had vague errors are parted from the others. Failing that, it splits them in the middle.
func (t *trial) splitSuspects(suspects []*field) (left, right []*field) {
	isLikely := func(f *field) bool { return t.namesWithVagueErrors[f.Name] }
	likely := lists.Filter(suspects, isLikely)
	others := lists.Reject(suspects, isLikely)
	if len(likely) == 0 || len(others) == 0 {
		return halves(suspects)
	}
	return likely, others
}

// withoutValues leaves some leaves out of a configuration. Those that have to be there become unknown.
func withoutValues(config sample, leaves []*field) sample {
	alwaysSet := selection(lists.Filter(leaves, (*field).isAlwaysSet))
	return config.without(leaves...).with(alwaysSet.sample(unknownValue))
}
