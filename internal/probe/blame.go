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

// errorsByLeaf has this side's release validate values for many attributes together, and returns the error text for
// each attribute whose value it refuses. The attributes are always given as the old release's fields, so that the
// results of the two sides can be compared.
func (s side) errorsByLeaf(leaves []*field, values sample) map[*field]string {
	// The search ignores errors that come even without these values (the baseline). It has not asked for those yet.
	var noBaselineYet *tfplugin.Answer
	return s.blameLeaves(leaves, values, noBaselineYet)
}

// blameLeaves validates values for some attributes together, and returns the error text for each that is refused. An
// error may be vague, as "invalid format" with no path is. The attributes that it may be about are then split in two
// and validated again, until one is left. baseline has the errors that come even without these values, which are
// ignored. If it is nil, it is asked for when needed.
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

	// A baseline that was handed down comes from a larger configuration. That will do for narrowing the search, but a
	// single attribute is about to be blamed, so it is compared with its own configuration.
	if baseline == nil || len(leaves) == 1 {
		answerWithoutValues := s.validate(withoutValues(config, leaves))
		baseline = &answerWithoutValues
	}
	vague = diagnosticsNotIn(vague, baseline.Errors)

	// The attributes are fields of the old release, so errors are looked up there, whichever side gave them.
	unblamed := lists.Filter(leaves, func(f *field) bool { return messages[f] == "" })
	named, suspects := t.old.blameByName(vague, unblamed)
	maps.Copy(messages, named)

	// The only attribute that was sent has to be the one. Later rounds send it alone, to spare this search.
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

// validateCandidates validates a configuration in which the attributes under test (leaves) have the given values, and
// returns the configuration that it sent last, with its answer. If the old release answers that fields conflict or need
// each other, it corrects the configuration and asks again. Only the old release is learnt from, since such an error
// from the new one may be the very change that the probe looks for.
func (s side) validateCandidates(leaves []*field, values sample) (sample, tfplugin.Answer) {
	config := s.trial.configWithCandidates(leaves, values)
	answer := s.validate(config)
	if !s.isOld() {
		return config, answer
	}

	for range maxCorrections {
		hasLearnt := s.learnConflictsAndNeeds(answer, config)
		if !hasLearnt {
			break
		}
		// What was learnt is recorded on the fields, so building the configuration again now obeys it.
		config = s.trial.configWithCandidates(leaves, values)
		answer = s.validate(config)
	}
	return config, answer
}

// configWithCandidates returns a configuration in which some attributes have the given values, for testing those. The
// other top-level attributes that it needs are unknown, so that they cause no errors, unless the config file gives them
// a value (a seed). Those inside blocks get known values: SDKv2 does not look into a block that holds an unknown one,
// so all in that block would seem to be accepted.
func (t *trial) configWithCandidates(leaves []*field, values sample) sample {
	config := t.old.minimalSelection(leaves...).withValues(func(f *field) cty.Value {
		if f.depth == 1 && !f.hasSeed() {
			return unknownValue(f)
		}
		return firstValidValue(f)
	})
	for _, f := range leaves {
		config[f.path] = values[f.path]
	}
	return config
}

// blameByPath sorts a validation's errors by the attribute that each is about. messages has the text of those that are
// certainly about one of leaves, the attributes under test. vague has those that can be traced only to a block or to
// the whole subject. It drops errors about other attributes, and those about how two fields go together.
func (s side) blameByPath(diagnostics []tfplugin.Error, leaves []*field) (messages map[*field]string, vague []tfplugin.Error) {
	messages = map[*field]string{}
	for _, diagnostic := range diagnostics {
		// leaves are fields of the old release, so the error is looked up there, whichever side gave it.
		blamed := s.trial.old.blamedField(diagnostic)
		// An error such as "conflicts with b" says nothing of the value. One that has such wording but names no other
		// field may still be about the value, so it is kept.
		isAnotherField := func(f *field) bool { return f.path != blamed.path }
		if isAboutCombination(diagnostic) && slices.ContainsFunc(s.mentionedFields(diagnostic), isAnotherField) {
			continue
		}

		switch {
		case slices.Contains(leaves, blamed):
			messages[blamed] += diagnostic.Text + " "
		case blamed.hasInnerFields():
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

// fits reports whether an error that tells only a block, and perhaps a name, may be about an attribute. The attribute
// has to be inside that block, and to have the name if there is one.
func (p vaguePlace) fits(leaf *field) bool {
	return p.block.contains(leaf) && (p.name == "" || leaf.Name == p.name)
}

// blameByName works out which of the attributes under test (leaves) some errors without a full path (vague) are about,
// and returns the error text for each attribute that it can blame. It groups the errors by the block and the name that
// they give. If a group has as many errors as there are attributes of that name in that block, all of those are blamed:
// two errors about "port" blame two ports. If the numbers differ, or the errors give no name, the attributes that fit
// are returned as suspects, to be validated apart.
func (b *body) blameByName(vague []tfplugin.Error, leaves []*field) (messages map[*field]string, suspects []*field) {
	messages = map[*field]string{}
	isSuspect := map[*field]bool{}
	for place, texts := range b.groupByBlockAndName(vague, leaves) {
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
			// Several groups may fit one attribute, and a map gives them in any order. Keeping the text that sorts last
			// makes the result the same in every run.
			messages[f] = max(messages[f], message)
		}
	}

	suspects = lists.Filter(leaves, func(f *field) bool { return isSuspect[f] && messages[f] == "" })
	return messages, suspects
}

// groupByBlockAndName groups the texts of errors that have no exact path by all that they do tell: the block that they
// are in, and the first word in them that is the name of one of leaves, the attributes under test. The caller can then
// count the errors at each place against the attributes there.
func (b *body) groupByBlockAndName(vague []tfplugin.Error, leaves []*field) map[vaguePlace][]string {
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

// splitSuspects divides the attributes that an error without a path may be about into two parts, to be validated apart.
// Attributes of one name tend to share a validator, so those whose name has had such errors before are parted from the
// others. If that leaves a part empty, it splits them in the middle.
func (t *trial) splitSuspects(suspects []*field) (left, right []*field) {
	isLikely := func(f *field) bool { return t.namesWithVagueErrors[f.Name] }
	likely := lists.Filter(suspects, isLikely)
	others := lists.Reject(suspects, isLikely)
	if len(likely) == 0 || len(others) == 0 {
		return halves(suspects)
	}
	return likely, others
}

// withoutValues returns a configuration without the values of some attributes, to learn which errors come regardless of
// them. An attribute that has to be set becomes unknown instead, which validators pass over.
func withoutValues(config sample, leaves []*field) sample {
	alwaysSet := selection(lists.Filter(leaves, (*field).isAlwaysSet))
	return config.without(leaves...).with(alwaysSet.withValues(unknownValue))
}
