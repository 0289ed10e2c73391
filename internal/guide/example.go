package guide

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// example is the same small piece of a user's code, for each side.
type example struct{ language, before, after string }

// An example shows fewer of its changes until it is short.
const mostShown, mostLines = 6, 30

// exampleOf shows the first of a topic's owners, with the breaks that its code has to follow.
func exampleOf(t topic) (e example, has bool) {
	t = slices.DeleteFunc(slices.Clone(t), func(c change) bool {
		return c.Severity != diff.Breaking || c.upgrade == nil || c.isAdrift || c.Status || c.Audience() == diff.WhoCompiles ||
			c.Languages != nil || c.Role == schema.StateInputs || c.Role == schema.ListInputs || c.Rule == diff.ReferenceBroken || c.needsNoEdit()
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
	if c.upgrade.Old.Format != schema.Terraform || c.Rule != diff.TypeChanged {
		return false
	}
	was, is := c.upgrade.Fields(c.Place(), schema.Inputs)
	return was != nil && is != nil && was.Type.IsScalar() && is.Type.Shape == schema.String
}

// pairing makes the two sketches of one owner.
type pairing struct {
	*diff.Upgrade
	before, after *sketch
	// moved gives the new paths that a type's own findings tell.
	moved map[string]string
}

func sketches(changes []change) (before, after *sketch, can bool) {
	u, key := changes[0].upgrade, changes[0].owner.Key
	successor, role := u.Successor(diff.Place{Subject: key}).Subject, schema.Inputs
	for _, c := range changes {
		switch {
		case c.Role == schema.Config:
			role = schema.Config
		case !c.losesItsOwner():
		case c.Replacement == "":
			return nil, nil, false
		case key.Kind == schema.KindKind:
			successor = inVersion(key, c.Replacement)
		default:
			successor.Name = c.Replacement
		}
	}
	p := pairing{u, newSketch(u.Old, key, role), newSketch(u.New, successor, role), map[string]string{}}
	if p.before.root == nil || p.after.root == nil {
		return nil, nil, false
	}
	for _, c := range changes {
		if c.path() != "" {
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

func (p pairing) newPath(old string) string {
	for prefix := old; prefix != ""; prefix = diff.Parent(prefix) {
		if moved, isKnown := p.moved[prefix]; isKnown {
			return moved + old[len(prefix):]
		}
	}
	return p.Successor(diff.Place{Subject: p.before.key, Path: old}).Path
}

// show puts a change to a field into both sketches.
func (p pairing) show(c change) {
	old := c.path()
	if len(c.through) > 0 && c.NewName() != "" && c.Path != "" {
		p.moved[old] = diff.Child(p.newPath(diff.Parent(old)), c.NewName())
	}
	now, audience := p.newPath(old), c.Audience()
	if c.Rule.Is(diff.Gone) && c.Replacement != "" {
		now = diff.Child(diff.Parent(now), c.Replacement)
	} else if c.namesake != "" {
		now = diff.Child(strings.Join(c.through, "."), c.namesake)
	}
	switch {
	case c.Direction == schema.Output, c.Rule == diff.NestingChanged, audience == diff.WhoExposesIt:
		p.before.read(old, p.after, now)
	case audience == diff.WhoLeavesItOut:
		if !c.Rule.Is(diff.OnUpgrade) {
			p.before.leaveOut(old)
			p.after.set(now)
		}
	case audience == diff.WhoHasAnOldValue:
		if value := lostValue(p.before.enumAt(old), p.after.enumAt(now)); value != "" && p.before.set(old) {
			p.before.literals[old] = value
		}
	case audience != diff.WhoReadsIt && audience != diff.WhoStoresIt && p.before.set(old):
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
