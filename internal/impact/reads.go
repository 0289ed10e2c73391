package impact

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// judgeRead follows a read's steps through the old side's types, and holds each change on the way against it.
func (m *matcher) judgeRead(read usage.Read) {
	places, t := []finding.Place{{Subject: read.Key}}, m.Old.Part(read.Key, schema.Outputs)
	for i := 0; t != nil && i < len(read.Steps); i++ {
		step := read.Steps[i]
		if t.Shape == schema.Named {
			places = append(places, finding.Place{Subject: schema.TypeKey(t.Ref.Name)})
		}
		if t = m.Old.Body(t); step.Kind != usage.ByName || t.Shape == schema.Map {
			t = elementOf(t)
			continue
		}
		field := m.Old.Member(t, step.Name)
		if field == nil {
			return
		}
		for j := range places {
			places[j] = places[j].In(step.Name)
			for _, f := range m.at[places[j]] {
				m.judgeStep(f, read, i)
			}
		}
		t = field.Type
	}
	for _, f := range m.around[read.Key.Name] {
		isInside := f.Path != places[0].Path && f.Path.IsWithin(places[0].Path)
		switch audience := f.Audience(); {
		case !read.Whole || !isInside || f.Path.IsEmpty() || f.Subject != read.Key || !m.canBeRead(f):
		case audience == finding.WhoExposesIt && read.Exposed:
			m.add(f, nil, read.Site, finding.Reads, "")
		case audience == finding.WhoUsesIt, audience == finding.WhoReadsIt, audience == finding.WhoHasItsOldShape && f.Rule != finding.SyntaxChanged:
			m.undecided[f] = finding.HandedOnWhole
		}
	}
}

// elementOf is what a collection holds, and any other type itself.
func elementOf(t *schema.Type) *schema.Type {
	if t.Elem != nil {
		return t.Elem
	}
	return t
}

// canBeRead reports whether a change is to something that code reads. In Terraform, whatever can be set can be.
func (m *matcher) canBeRead(f *finding.Finding) bool {
	return (f.Direction.IsOutput() || m.is(schema.Terraform)) && m.speaksItsLanguage(f, nil)
}

// judgeStep holds a change to a field against a read whose step i names that field.
func (m *matcher) judgeStep(f *finding.Finding, read usage.Read, i int) {
	if !m.canBeRead(f) {
		return
	}
	switch audience := f.Audience(); {
	case audience == finding.WhoUsesIt, audience == finding.WhoReadsIt, f.NewName() != "":
		m.add(f, nil, read.Steps[i].Site, finding.Reads, "")
	case audience == finding.WhoExposesIt && read.Exposed:
		m.add(f, nil, read.Site, finding.Reads, "")
	case audience == finding.WhoHasItsOldShape && f.Rule.Row().Output != finding.Safe && !read.IsPortable:
		if was, is := m.Fields(f.Place, schema.Outputs); was != nil && is != nil {
			m.judgeShape(f, read, read.Steps[i+1:], was.Type, is.Type)
		}
	}
}

// judgeShape finds the first step that the new type does not take. Code that is already written for it passes.
func (m *matcher) judgeShape(f *finding.Finding, read usage.Read, steps []usage.Step, was, is *schema.Type) {
	for _, step := range steps {
		was, is = m.Old.Body(was), m.New.Body(is)
		switch {
		case !takesStep(step.Kind, was, is):
			m.add(f, nil, step.Site, finding.Reads, "")
			return
		case step.Kind == usage.ByName && is.Shape != schema.Map, !takesStep(step.Kind, was, was):
			return
		}
		was, is = elementOf(was), elementOf(is)
	}
	if read.Whole && !m.Old.Body(was).IsWrittenLike(m.New.Body(is)) {
		m.add(f, nil, read.Site, finding.Reads, "it takes the whole value, whose type has changed")
	}
}

func takesStep(kind usage.StepKind, was, is *schema.Type) bool {
	isAmong := func(shapes ...schema.Shape) bool { return is.Shape == schema.Any || slices.Contains(shapes, is.Shape) }
	switch kind {
	case usage.ByName:
		return isAmong(schema.Object, schema.Map)
	case usage.ByPosition:
		return isAmong(schema.List, schema.Tuple)
	case usage.ByUnknownKey:
		return isAmong(was.Shape) && is.Shape != schema.Set || was.Shape == schema.Set && isAmong(schema.List) || was.Shape == schema.Object && isAmong(schema.Map)
	case usage.Each:
		return is.Elem != nil || isAmong(was.Shape, schema.Tuple)
	}
	return true
}
