package k8sversions

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// Gate is one of Kubernetes' feature gates. While it is off, its fields are in the release's spec but do not work: the
// server drops them, or refuses the object.
type Gate struct {
	Name string
	// Off are the releases that have the gate, and leave it off by default.
	Off kuberelease.Releases

	// formerName is what the gate was called before the release renamedIn, if it was ever renamed.
	formerName string
	renamedIn  kuberelease.Release
	fields     []gatedField
}

// NotWorking returns the releases in which the gate's fields do not work by default: those that leave the gate off, and
// all before them. The earlier ones matter where the gate guards a new value of an old field, such as "Gt" for a
// toleration's operator. A gate that was never off gives none.
func (g *Gate) NotWorking() kuberelease.Releases {
	const earliestRelease = 1 // Kubernetes 1.1
	upToGate := kuberelease.Between(earliestRelease, g.Off.First())
	return g.Off.Or(upToGate)
}

// NamesIn returns the names by which clusters of some releases turn the feature gate on. There are two if it was
// renamed among those releases, and none if none of them has it off.
func (g *Gate) NamesIn(releases kuberelease.Releases) []string {
	off := releases.And(g.Off)
	var names []string
	if !off.IsEmpty() && off.First() < g.renamedIn {
		names = append(names, g.formerName)
	}
	if !off.IsEmpty() && off.Last() >= g.renamedIn {
		names = append(names, g.Name)
	}
	return names
}

// gatedField is a field that needs a feature gate, or some of whose values do. Values are written as canonical JSON.
type gatedField struct {
	// in names a Go type of any group and version, and path leads from there to the field. The same field can so have
	// different gates in different places.
	in, path string
	// only has patterns for the values that need the gate, if most do not. In a list, one such item is enough.
	only []string
	// except has the values that ask for what a server does anyway, so that nothing is lost if it drops them.
	except []string
}

// GateUse is a feature gate as it applies to one field.
type GateUse struct {
	*Gate
	field *gatedField
	// rest is the part of the field's path that is still to be followed. It is empty at the field itself.
	rest string
}

// IsForSomeValues reports whether the gate is only for certain values of a field that otherwise works.
func (u GateUse) IsForSomeValues() bool { return len(u.field.only) > 0 }

// IsNeededFor reports whether the field needs the gate when it has a value. Null and an empty list never do, since a
// server reads them as no value at all.
func (u GateUse) IsNeededFor(value document.Value) bool {
	if !value.Exists() {
		return false
	}
	if value.IsArray() {
		return slices.ContainsFunc(value.Open().Members, func(item document.Node) bool { return u.isNeededForItem(item.Value) })
	}
	return u.isNeededForItem(value)
}

// isNeededForItem reports whether a field's single value, or one item of its list, needs the feature gate. Every value
// does, unless the gate lists patterns for the only ones that do, or the exceptions that do not.
func (u GateUse) isNeededForItem(value document.Value) bool {
	switch {
	case len(u.field.only) > 0:
		canonical := document.Canonical(value.Raw)
		return slices.ContainsFunc(u.field.only, func(pattern string) bool {
			matches, _ := path.Match(pattern, canonical) // A test checks the patterns.
			return matches
		})
	case len(u.field.except) > 0:
		return !slices.Contains(u.field.except, document.Canonical(value.Raw))
	}
	return true
}

// gatesByType returns the uses of all gates, by the name of the type at which each one's path starts.
var gatesByType = sync.OnceValue(func() map[string][]GateUse {
	byType := map[string][]GateUse{}
	for _, gate := range gates {
		for i := range gate.fields {
			field := &gate.fields[i]
			byType[field.in] = append(byType[field.in], GateUse{Gate: gate, field: field, rest: field.path})
		}
	}
	return byType
})

// Gates returns the feature gates that the field which s describes may need, depending on its value. It leaves out the
// gates of the fields inside it, which s carries too.
func (s Shape) Gates() []GateUse {
	var own []GateUse
	for _, use := range s.gates {
		isOnThisField := use.rest == "" // rest is the path from here down to the gated field.
		if isOnThisField {
			own = append(own, use)
		}
	}
	return own
}

// gatesUnder returns the feature gates that apply to the field of s with this name, or to something inside it. Each
// gate carries the rest of the path to its own field, and this takes one name off: under "securityContext", the path
// "securityContext.fsGroupChangePolicy" becomes "fsGroupChangePolicy".
func (s Shape) gatesUnder(name string) []GateUse {
	var under []GateUse
	follow := func(uses []GateUse) {
		for _, use := range uses {
			first, rest, _ := strings.Cut(use.rest, ".")
			use.rest = rest
			if first == name && !slices.Contains(under, use) {
				under = append(under, use)
			}
		}
	}

	// A path may have begun further out, or begin at the Go type of s itself, if that is no list or map.
	follow(s.gates)
	for t := range s.types {
		if t.nesting == "" {
			follow(gatesByType()[t.goName()])
		}
	}
	return under
}
