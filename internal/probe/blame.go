package probe

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
)

// trying is a configuration in which some leaves have the values on trial. What else it needs is unknown, but only at the top:
// SDKv2 does not look into a block that holds an unknown value, so all in it would seem to be accepted.
func (t *trial) trying(leaves []*field, values sample) sample {
	config := t.old.least(leaves...).sample(func(f *field) cty.Value {
		if f.depth == 1 && f.seed == cty.NilVal {
			return unknown(f)
		}
		return first(f)
	})
	for _, f := range leaves {
		config[f.path] = values[f.path]
	}
	return config
}

// objections gives what the side says against the value of each leaf. Where an error names none, the leaves are tried in halves.
func (s side) objections(leaves []*field, values sample) map[*field]string {
	return s.objectionsAmong(leaves, values, nil)
}

// objectionsAmong takes standing, the errors that come whatever the values, and asks for them where that is nil.
func (s side) objectionsAmong(leaves []*field, values sample, standing *tfplugin.Answer) map[*field]string {
	said, t := map[*field]string{}, s.trial
	if len(leaves) == 0 || t.whyNoMoreValidation() != "" {
		return said
	}
	config := t.trying(leaves, values)
	answer := s.validate(config)
	for lessons := 0; s.body == t.old.body && lessons < mostLessons && s.learnTies(answer, config); lessons++ {
		config = t.trying(leaves, values)
		answer = s.validate(config)
	}
	var unclear []tfplugin.Error
	for _, complaint := range answer.Errors {
		switch f := t.old.blamed(complaint); {
		case isAboutTies(complaint) && len(where(s.mentioned(complaint), func(named *field) bool { return named.path != f.path })) > 0:
		case slices.Contains(leaves, f):
			said[f] += complaint.Text + " "
		case f.nested:
			unclear = append(unclear, complaint)
		}
	}
	if len(unclear) > 0 {
		// A leaf is blamed only against its own configuration.
		if standing == nil || len(leaves) == 1 {
			standing = new(s.validate(withoutValues(config, leaves)))
		}
		unclear = besides(unclear, standing.Errors)
	}
	suspects := t.old.placeByName(unclear, where(leaves, func(f *field) bool { return said[f] == "" }), said)
	if len(leaves) == 1 && len(suspects) == 1 {
		said[leaves[0]], t.unnamed[leaves[0].Name] = unclear[0].Text, true
		leaves[0].unnamed = true
		return said
	}
	// Namesakes tend to share a validator.
	left, right := where(suspects, func(f *field) bool { return t.unnamed[f.Name] }), where(suspects, func(f *field) bool { return !t.unnamed[f.Name] })
	if len(left) == 0 || len(right) == 0 {
		left, right = suspects[:len(suspects)/2], suspects[len(suspects)/2:]
	}
	maps.Copy(said, s.objectionsAmong(left, values, standing))
	maps.Copy(said, s.objectionsAmong(right, values, standing))
	return said
}

// placeByName adds to said the errors that give a leaf's name without its path, where each leaf of that name has one.
// It gives the leaves that the other errors may be about.
func (b *body) placeByName(errs []tfplugin.Error, leaves []*field, said map[*field]string) (suspects []*field) {
	type place struct {
		within *field
		name   string
	}
	names, byPlace := map[string]bool{}, map[place][]string{}
	for _, f := range leaves {
		names[f.Name] = true
	}
	for _, complaint := range errs {
		at := place{within: b.blamed(complaint)}
		if named := slices.DeleteFunc(namesIn(complaint.Text), func(name string) bool { return !names[name] }); len(named) > 0 {
			at.name = named[0]
		}
		byPlace[at] = append(byPlace[at], complaint.Text)
	}
	isSuspect := map[*field]bool{}
	for at, texts := range byPlace {
		there := where(leaves, at.within.holds, func(f *field) bool { return at.name == "" || f.Name == at.name })
		slices.Sort(texts)
		for _, f := range there {
			if isSuspect[f] = isSuspect[f] || at.name == "" || len(texts) != len(there); at.name != "" && len(texts) == len(there) {
				said[f] = strings.Join(lists.Union(nil, texts...), " ")
			}
		}
	}
	return where(leaves, func(f *field) bool { return isSuspect[f] && said[f] == "" })
}

// withoutValues leaves some leaves out of a configuration. Those that have to be there become unknown.
func withoutValues(config sample, leaves []*field) sample {
	return config.without(leaves...).with(selection(where(leaves, (*field).isAlwaysSet)).sample(unknown))
}

// besides is the errors that are not among others.
func besides(errs, others []tfplugin.Error) []tfplugin.Error {
	return slices.DeleteFunc(slices.Clone(errs), func(err tfplugin.Error) bool {
		return slices.ContainsFunc(others, func(other tfplugin.Error) bool { return other.Text == err.Text })
	})
}
