package impact

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/schema"
)

const beyondValidation = "Validation does not show whether this matters"

// admit lets the API server's code decide in place of the matches so far. Of those,
// only deprecations stay, and the ones that validation cannot settle are left undecided.
func (m *matcher) admit(manifests []manifest.Manifest) (problems []error) {
	m.hits = slices.DeleteFunc(m.hits, func(h hit) bool {
		if !isValidated(h.change) && h.change.Severity != diff.Safe && !h.change.Status {
			m.undecided[h.change] = beyondValidation
		}
		return h.change.Severity != diff.Safe
	})
	for _, object := range manifests {
		crd, was := m.Old.CustomKind(object.Kind.String())
		if crd == nil || was == nil || !was.Served {
			continue
		}
		_, is := m.New.CustomKind(object.Kind.String())
		if m.judgeCRD(object, crd.Key, is) || !object.Root.Exists() {
			continue
		}
		if err := m.validate(object, was, is); err != nil {
			problems = append(problems, object.Errorf(object.Head(), "the %s %s cannot be validated: %v", object.Kind.Kind, object.Label(), err))
		}
	}
	return problems
}

// isValidated reports whether creating an object shows if a change to one of its fields concerns it.
// It does not for a removed field that a CRD still lets through.
func isValidated(f *diff.Finding) bool {
	audience := f.Audience()
	return f.Rule == diff.PruningEnabled || audience == diff.WhoHasItsOldShape || audience == diff.WhoHasAnOldValue || audience == diff.WhoLeavesItOut && f.Rule != diff.DefaultChanged
}

// judgeCRD reports whether the new side refuses an object whatever is in it. The other changes to its CRD are left undecided.
func (m *matcher) judgeCRD(object manifest.Manifest, crd schema.Key, is *schema.Version) (isRefused bool) {
	kind := object.Kind.String()
	for _, f := range m.changes {
		isOwn, isSibling := f.Subject == kind, f.Rule.Is(diff.AboutStorage) || f.Rule == diff.UnservedVersionRemoved
		isSibling = isSibling && strings.HasPrefix(f.Subject, object.Kind.Group+"/") && strings.HasSuffix(f.Subject, "/"+object.Kind.Kind)
		switch {
		case f.Key() == crd && (f.Rule == diff.CRDRemoved || f.Rule == diff.CRDRefused || f.Rule == diff.ScopeChanged),
			f.Key() == crd && f.Rule == diff.NamesChanged && is == nil && m.New.Entries[crd] != nil && f.Replacement == m.New.Entries[crd].Defines,
			isOwn && (f.Rule == diff.KindRemoved || f.Rule == diff.StorageVersionRemoved):
			m.hits, isRefused = append(m.hits, hit{change: f, Site: siteIn(object, object.Head()), use: diff.Declares, via: object.Via, doubt: object.Doubt}), true
		case f.Key() == crd, isSibling:
			m.undecided[f] = beyondValidation
		}
	}
	if !isRefused && (is == nil || !is.Served) {
		const answer = "no matches for this kind in this version"
		m.refuse(object, object.Head(), nil, schema.Objection{Answer: answer, Summary: answer})
		return true
	}
	return isRefused
}

func (m *matcher) validate(object manifest.Manifest, was, is *schema.Version) error {
	before, err := was.Admit(object.Root.Raw)
	if err != nil {
		return err
	}
	after, err := is.Admit(object.Root.Raw)
	if at := slices.IndexFunc(after, func(o schema.Objection) bool { return o.Kind == schema.RulesNotRun }); at >= 0 {
		after = slices.Delete(after, at, at+1)
		for _, f := range m.around[object.Kind.String()] {
			if f.Rule == diff.ValidationChanged {
				m.undecided[f] = "An object is refused before its CEL rules are tried"
			}
		}
	}
	for _, objection := range newIn(after, before) {
		part, path := m.locate(object, was.Type, objection.Path)
		m.refuse(object, part, path, objection)
	}
	return err
}

// newIn lists the objections that the old side did not make. One in other words is the same, if it is of the same kind and place.
func newIn(after, before []schema.Objection) []schema.Objection {
	for _, isSame := range []func(a, b schema.Objection) bool{
		func(a, b schema.Objection) bool { return a == b },
		func(a, b schema.Objection) bool { return a.Path == b.Path && a.Kind == b.Kind },
	} {
		after = slices.DeleteFunc(after, func(objection schema.Objection) bool {
			at := slices.IndexFunc(before, func(known schema.Objection) bool { return isSame(known, objection) })
			if at >= 0 {
				before = slices.Delete(before, at, at+1)
			}
			return at >= 0
		})
	}
	// What lies in a field that was dropped before is not lost now.
	return slices.DeleteFunc(after, func(objection schema.Objection) bool {
		return objection.Kind == schema.Pruned && slices.ContainsFunc(before, func(known schema.Objection) bool {
			return known.Kind == schema.Pruned && strings.HasPrefix(objection.Path, known.Path+".")
		})
	})
}

// locate follows a path as the server writes it, in which a key may hold dots. It gives the
// nearest part that the object has, and the path as a finding would have it.
func (m *matcher) locate(object manifest.Manifest, t *schema.Type, written string) (part document.Value, path []string) {
	node := object.Root
	for written = strings.TrimLeft(written, ".["); written != ""; written = strings.TrimLeft(written, ".[]") {
		name, _, _ := strings.Cut(written, ".")
		var next document.Node
		for _, member := range node.Members {
			if rest, begins := strings.CutPrefix(written, member.Name); begins && len(member.Name) > len(next.Name) && (rest == "" || strings.ContainsAny(rest[:1], ".[]")) {
				name, next = member.Name, member
			}
		}
		if t.Elem != nil {
			t = t.Elem
		} else if path = append(path, name); t.Field(name) != nil {
			t = t.Field(name).Type
		}
		if written = written[len(name):]; next.Raw != nil {
			node = next.Open()
		}
	}
	return node.Value, path
}

// causes lists the rules that can explain each kind of objection, the likeliest first.
var causes = map[schema.ObjectionKind][]diff.RuleID{
	schema.Pruned:     {diff.PropertyRemoved, diff.PropertyRenamed, diff.CardinalityChanged, diff.PruningEnabled, diff.TypeChanged},
	schema.Missing:    {diff.RequiredInputAdded, diff.InputRequired, diff.PropertyRenamed, diff.CardinalityChanged, diff.ConstraintTightened, diff.ValidationChanged},
	schema.Mistyped:   {diff.TypeChanged, diff.TypeNarrowed, diff.CardinalityChanged, diff.ConstraintTightened, diff.ValidationChanged},
	schema.NotInEnum:  {diff.EnumValueRemoved, diff.EnumIntroduced, diff.DefaultChanged},
	schema.Repeated:   {diff.MergeChanged, diff.ConstraintTightened},
	schema.BreaksRule: {diff.ValidationChanged, diff.RequiredInputAdded, diff.InputRequired, diff.DefaultChanged},
	schema.Invalid:    {diff.PatternChanged, diff.ConstraintTightened, diff.ValidationChanged, diff.TypeChanged, diff.TypeNarrowed, diff.DefaultChanged},
}

// explanation is the change that explains an objection best, or nil: the nearest to its field, then one that its words point to, then the likeliest.
func (m *matcher) explanation(subject string, path []string, objection schema.Objection) (best *diff.Finding) {
	var bestScore []int
	for _, f := range m.around[subject] {
		own := f.Place().Names()
		if objection.Kind == schema.Missing {
			own = m.Successor(f.Place()).Names()
		}
		shared, rank := min(len(own), len(path)), slices.Index(causes[objection.Kind], f.Rule)
		// A rule on an object may require a field deep inside it, and its message then names that.
		if rank < 0 || !slices.Equal(own[:shared], path[:shared]) || len(own) > len(path) && !strings.Contains(objection.Answer, diff.Leaf(f.Path)) {
			continue
		}
		if score := []int{len(own), echoes(objection.Answer, f), -rank}; best == nil || slices.Compare(score, bestScore) > 0 {
			best, bestScore = f, score
		}
	}
	return best
}

// echoes is 1 where the server's answer has a change's new pattern, or the limit that its sentence ends in.
func echoes(answer string, f *diff.Finding) int {
	limit := f.Wording.Change[strings.LastIndexByte(f.Wording.Change, ' ')+1:]
	if f.After != "" && strings.Contains(answer, f.After) || f.After == "" && slices.Contains(strings.Fields(answer), limit) {
		return 1
	}
	return 0
}

func (m *matcher) refuse(object manifest.Manifest, part document.Value, path []string, objection schema.Objection) {
	use, change := diff.Refused, "is now refused"
	if objection.Kind == schema.Pruned {
		use, change = diff.Dropped, "is now dropped"
	}
	at := diff.Place{Subject: schema.Key{Kind: schema.KindKind, Name: object.Kind.String()}, Path: strings.Join(path, ".")}
	cause := m.explanation(at.Subject.Name, path, objection)
	if cause == nil {
		cause = m.ownChange(diff.UnexplainedChange, at, "field", change)
	}
	evidence := diff.Evidence{Input: objection.Path, Answer: objection.Answer}
	if object.IsConfidential {
		evidence = diff.Evidence{Input: at.Path, Answer: objection.Summary}
	}
	evidence.Input = strings.TrimSpace(object.Kind.Kind + " " + evidence.Input)
	m.hits = append(m.hits, hit{change: cause, Site: siteIn(object, part), use: use, via: object.Via, doubt: object.Doubt, evidence: evidence})
}
