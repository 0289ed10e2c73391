package probe

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
)

// ties are the rules between fields that no schema shows.
type ties struct {
	// needs has lists of fields. Where this field is set, one of each list has to be.
	needs [][]*field
	// rivals may not be set beside it.
	rivals []*field
}

// selection is the fields that a sample sets, each after those around it.
type selection []*field

// sample gives each leaf a value.
func (s selection) sample(valueOf func(*field) cty.Value) sample {
	values := make(sample, len(s))
	for _, f := range s {
		if values[f.path] = cty.EmptyObjectVal; f.isLeaf() {
			values[f.path] = valueOf(f)
		}
	}
	return values
}

// picker builds a selection.
type picker struct {
	selection
	has map[*field]bool
}

func (p *picker) add(f *field) {
	if f != nil && !p.has[f] {
		p.add(f.parent)
		p.has[f], p.selection = true, append(p.selection, f)
	}
}

func (p *picker) holds(f *field) bool { return p.has[f] }

func (p *picker) admits(f *field) bool {
	return f == nil || !slices.ContainsFunc(f.rivals, p.holds) && p.admits(f.parent)
}

// least is the smallest selection that has some fields, and is complete as far as is known.
func (b *body) least(fields ...*field) selection {
	p := &picker{has: map[*field]bool{}}
	p.add(b.root)
	for _, f := range fields {
		p.add(f)
	}
	for i := 0; i < len(p.selection); i++ {
		f := p.selection[i]
		for _, child := range f.children {
			if child.isAlwaysSet() {
				p.add(child)
			}
		}
		for _, choices := range f.needs {
			if !slices.ContainsFunc(choices, p.holds) {
				p.add(slices.Concat(where(choices, p.admits, (*field).isUsable), where(choices, p.admits), choices)[0])
			}
		}
	}
	return p.selection
}

// alternatives lists the fields that can stand in for one that least picks, where one of several has to be set.
// Only beside these is that one ever left out.
func (t *trial) alternatives() (others []*field) {
	for _, holder := range slices.Concat([]*field{t.old.root}, t.shared) {
		for _, choices := range holder.needs {
			picked := t.old.least(holder)
			spare := where(choices, (*field).isUsable, func(f *field) bool { return !slices.Contains(picked, f) })
			if len(spare) > 0 && spare[0].parent.holds(holder) {
				others = lists.Union(others, spare[0])
			}
		}
	}
	return others
}

// partition splits fields into groups that hold no rivals, the first as large as it can be.
func partition(fields []*field) (groups [][]*field) {
	const mostGroups = 12
	for len(fields) > 0 && len(groups) < mostGroups {
		p := &picker{has: map[*field]bool{}}
		var group, rest []*field
		for _, f := range fields {
			if !p.admits(f) {
				rest = append(rest, f)
				continue
			}
			p.add(f)
			group = append(group, f)
		}
		groups, fields = append(groups, group), rest
	}
	return groups
}

// tieWords are found in the SDKs' errors about which fields go together.
var tieWords = []string{
	"conflicts with", "be specified", "be configured", "be provided", "specified when", "is required", "as required",
	"xactly one of", "xactly 1 of", "t least 1 element", "t least 1 item", `t least 1 "`,
}

var wantsAll = regexp.MustCompile(`all of |must be specified when|must be configured together`)

func isAboutTies(complaint tfplugin.Error) bool {
	return slices.ContainsFunc(tieWords, func(words string) bool { return strings.Contains(complaint.Text, words) })
}

// learnTie takes in an error about which fields go together, and reports whether it told anything new.
func (b *body) learnTie(complaint tfplugin.Error, set sample) (learnt bool) {
	if !isAboutTies(complaint) {
		return false
	}
	named := b.mentioned(complaint)
	if own := b.byPath[complaint.Path]; own != nil && len(where(named, own.holds)) == 0 {
		named = append([]*field{own}, named...)
	}
	var present, absent []*field
	for _, f := range where(named, func(f *field) bool { return f.settable && f != b.root }) {
		if isIn(set)(f) {
			present = append(present, f)
		} else {
			absent = append(absent, f)
		}
	}
	switch {
	case len(present) > 1 && !wantsAll.MatchString(complaint.Text):
		return makeRivals(present)
	case len(present) > 0:
		for _, f := range absent {
			learnt = present[0].need([]*field{f}) || learnt
		}
	case len(absent) > 0:
		holder := absent[0].parent
		for len(where(absent, holder.holds)) < len(absent) || !isIn(set)(holder) {
			holder = holder.parent
		}
		return holder.need(absent)
	}
	return learnt
}

func makeRivals(fields []*field) (learnt bool) {
	for _, f := range fields {
		known := len(f.rivals)
		f.rivals = lists.Union(f.rivals, where(fields, func(other *field) bool { return !f.holds(other) && !other.holds(f) })...)
		learnt = learnt || len(f.rivals) > known
	}
	return learnt
}

func (f *field) need(choices []*field) (learnt bool) {
	if learnt = !slices.ContainsFunc(f.needs, func(known []*field) bool { return slices.Equal(known, choices) }); learnt {
		f.needs = append(f.needs, choices)
	}
	return learnt
}

// mostLessons bounds how often a sample is put right and sent again.
const mostLessons = 8

// learnTies takes in the errors for a configuration, and reports whether they told anything new.
func (b *body) learnTies(answer tfplugin.Answer, config sample) (learnt bool) {
	for _, complaint := range answer.Errors {
		learnt = b.learnTie(complaint, config) || learnt
	}
	return learnt
}

func (t *trial) learnTies(s selection) bool {
	config := s.sample(first)
	return t.old.learnTies(t.old.validate(config), config)
}

// complete is least, with what the old release turns out to need beside the fields.
func (t *trial) complete(fields ...*field) selection {
	s := t.old.least(fields...)
	for lessons := 0; lessons < mostLessons && t.learnTies(s); lessons++ {
		s = t.old.least(fields...)
	}
	return s
}

// groups is partition, once the old release has said which of the fields are rivals.
func (t *trial) groups(fields []*field) [][]*field {
	for lessons, learnt := 0, true; lessons < mostLessons && learnt && t.whyNoMoreValidation() == ""; lessons++ {
		learnt = false
		for _, group := range partition(fields) {
			learnt = t.learnTies(t.old.least(group...)) || learnt
		}
	}
	return partition(fields)
}
