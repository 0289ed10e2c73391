package guide

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// example is the same small piece of a user's code, for each side.
type example struct{ language, before, after string }

// An example shows fewer of its changes until it is short.
const mostShown, mostLines = 6, 30

// exampleOf shows the first of a topic's owners, with the breaks that its code has to follow.
func exampleOf(t topic) (e example, has bool) {
	t = slices.DeleteFunc(slices.Clone(t), func(c change) bool {
		return c.Severity != finding.Breaking || c.upgrade == nil || c.isAdrift || c.Status || c.Audience() == finding.WhoCompiles ||
			c.Languages != nil || c.Role == schema.StateInputs || c.Role == schema.ListInputs || c.Rule == finding.ReferenceBroken || c.needsNoEdit()
	})
	for _, of := range t.owners() {
		own := slices.DeleteFunc(slices.Clone(t), func(c change) bool { return c.owner != of })
		write, language := writerFor(own[0].upgrade.Old.Format, of.Kind)
		if write == nil {
			continue
		}
		for shown := min(len(own), mostShown); shown > 0 && (!has || strings.Count(e.before, "\n") > mostLines); shown-- {
			before, after, can := sketches(own[:shown])
			if !can {
				continue
			}
			if written := (example{language, write(before), write(after)}); written.before != written.after {
				e, has = written, true
			}
		}
		if has {
			break
		}
	}
	return e, has
}

// needsNoEdit reports whether Terraform makes the new type of the old by itself, as it makes a string of a number.
func (c change) needsNoEdit() bool {
	if c.upgrade.Old.Format != schema.Terraform || c.Rule != finding.TypeChanged {
		return false
	}
	was, is := c.upgrade.Fields(c.Place, schema.Inputs)
	return was != nil && is != nil && was.Type.IsScalar() && is.Type.Shape == schema.String
}

// pairing makes the two sketches of one owner.
type pairing struct {
	*diff.Upgrade
	before, after *sketch
	// moved gives the new paths that a type's own findings tell.
	moved map[finding.Path]finding.Path
}

func sketches(changes []change) (before, after *sketch, can bool) {
	u, key := changes[0].upgrade, changes[0].owner.Key
	successor, role := u.Successor(finding.Place{Subject: key}).Subject, schema.Inputs
	for _, c := range changes {
		switch {
		case c.Role == schema.Config:
			role = schema.Config
		case !c.losesItsOwner():
		case c.Change.Replacement == "":
			return nil, nil, false
		case key.Kind == schema.KindKind:
			successor = inVersion(key, c.Change.Replacement)
		default:
			successor.Name = c.Change.Replacement
		}
	}
	p := pairing{u, newSketch(u.Old, key, role), newSketch(u.New, successor, role), map[finding.Path]finding.Path{}}
	if p.before.root == nil || p.after.root == nil {
		return nil, nil, false
	}
	for _, c := range changes {
		if !c.path().IsEmpty() {
			p.show(c)
		}
	}
	p.before.complete(p.after)
	for _, path := range p.before.written() {
		if p.after.set(p.newPath(path)) {
			p.after.keep(p.newPath(path), p.before.literal(path))
		}
	}
	p.after.complete(nil)
	return p.before, p.after, true
}

func (p pairing) newPath(old finding.Path) finding.Path {
	for prefix := old; !prefix.IsEmpty(); prefix = prefix.Parent() {
		if moved, isKnown := p.moved[prefix]; isKnown {
			return moved.Join(finding.PathOf(old.Names()[len(prefix.Names()):]...))
		}
	}
	return p.Successor(finding.Place{Subject: p.before.key, Path: old}).Path
}

// show puts a change to a field into both sketches.
func (p pairing) show(c change) {
	old := c.path()
	if !c.through.IsEmpty() && c.NewName() != "" && !c.Path.IsEmpty() {
		p.moved[old] = p.newPath(old.Parent()).Child(c.NewName())
	}
	now, audience := p.newPath(old), c.Audience()
	if c.Rule.Is(finding.Gone) && c.Change.Replacement != "" {
		now = now.Parent().Child(c.Change.Replacement)
	} else if c.namesake != "" {
		now = c.through.Join(finding.ParsePath(c.namesake))
	}
	switch {
	case c.Direction == schema.Output, c.Rule == finding.NestingChanged, audience == finding.WhoExposesIt:
		p.before.read(old, p.after, now)
	case audience == finding.WhoLeavesItOut:
		if !c.Rule.Is(finding.OnUpgrade) {
			p.before.leaveOut(old)
			p.after.set(now)
		}
	case audience == finding.WhoHasAnOldValue:
		if value := lostValue(p.before.enumAt(old), p.after.enumAt(now)); value != "" && p.before.set(old) {
			p.before.literals[old] = value
		}
	case audience != finding.WhoReadsIt && audience != finding.WhoStoresIt && p.before.set(old):
		p.after.set(now)
	}
}

// lostValue is one that only the old side takes, or "".
func lostValue(before, after []schema.EnumValue) string {
	for _, member := range before {
		if len(after) > 0 && !schema.InEnum(after, member.Value) {
			return member.Value
		}
	}
	return ""
}
