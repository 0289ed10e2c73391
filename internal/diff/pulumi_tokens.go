package diff

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// memberName is the last part of a token.
func memberName(key schema.Key) string { return key.Name[strings.LastIndexByte(key.Name, ':')+1:] }

// moduleOf is the module of a member in the SDKs, and "" at their root.
func moduleOf(side *schema.Schema, key schema.Key) string {
	if key.Kind == schema.KindProvider || strings.Count(key.Name, ":") < 2 {
		return ""
	}
	return side.Package.Module(key.Name)
}

// sdkName is all that the SDKs keep of a token.
type sdkName struct {
	kind         schema.SubjectKind
	module, name string
}

func sdkNameOf(side *schema.Schema, key schema.Key) sdkName {
	return sdkName{key.Kind, moduleOf(side, key), memberName(key)}
}

// findRespellings pairs the tokens that differ only in what the SDKs drop, and returns the rest.
// State holds a resource's token, so without an alias that one is renamed.
func (c *comparison) findRespellings(removed, added []schema.Key) (stillRemoved, stillAdded []schema.Key) {
	if c.old.Package.Name != c.new.Package.Name || len(removed) == 0 {
		return removed, added
	}
	newcomers, taken := map[sdkName]schema.Key{}, map[schema.Key]bool{}
	for _, key := range added {
		newcomers[sdkNameOf(c.new, key)] = key
	}
	for _, key := range removed {
		successor, found := newcomers[sdkNameOf(c.old, key)]
		if !found || taken[successor] {
			continue
		}
		c.renamed[key], taken[successor] = successor, true
		// A malformed entry is reported when it is walked.
		if subject, err := c.new.Entries[successor].Subject(); err == nil && (key.Kind != schema.KindResource || slices.Contains(subject.Resource.Aliases, key.Name)) {
			c.respelt[key.Name] = successor.Name
		}
	}
	return slices.DeleteFunc(slices.Clone(removed), c.isRenamed), slices.DeleteFunc(slices.Clone(added), func(key schema.Key) bool { return taken[key] })
}

// moduleMove is a module that took another name, with the modules inside it.
type moduleMove struct{ from, to string }

// moveBetween is the move that takes one member to the other. It is zero if their own names differ, or their modules do not.
func (c *comparison) moveBetween(before, after schema.Key) moduleMove {
	if !c.is(schema.Pulumi) || memberName(before) != memberName(after) {
		return moduleMove{}
	}
	from, to := moduleOf(c.old, before), moduleOf(c.new, after)
	for path.Base(from) == path.Base(to) && strings.Contains(from, "/") && strings.Contains(to, "/") {
		from, to = path.Dir(from), path.Dir(to)
	}
	if from == to {
		return moduleMove{}
	}
	return moduleMove{cmp.Or(from, "index"), cmp.Or(to, "index")}
}

// moduleMoves lists the moves that the renames found so far show.
func (c *comparison) moduleMoves() map[moduleMove]bool {
	moves := map[moduleMove]bool{}
	for before, after := range c.renamed {
		moves[c.moveBetween(before, after)] = true
	}
	delete(moves, moduleMove{})
	return moves
}
