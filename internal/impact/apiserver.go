package impact

import (
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// admit lets the API server's code decide in place of the matches so far. Of those,
// only deprecations stay, and the ones that validation cannot settle are left undecided.
func (m *matcher) admit(manifests []manifest.Manifest) (problems []error) {
	m.hits = slices.DeleteFunc(m.hits, func(h hit) bool {
		if !isValidated(h.change) && h.change.Severity != finding.Safe && !h.change.Status {
			m.undecided[h.change] = finding.BeyondValidation
		}
		return h.change.Severity != finding.Safe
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
func isValidated(f *finding.Finding) bool {
	audience := f.Audience()
	return f.Rule == finding.PruningEnabled || audience == finding.WhoHasItsOldShape || audience == finding.WhoHasAnOldValue || audience == finding.WhoLeavesItOut && f.Rule != finding.DefaultChanged
}

// judgeCRD reports whether the new side refuses an object whatever is in it. The other changes to its CRD are left undecided.
func (m *matcher) judgeCRD(object manifest.Manifest, crd schema.Key, is *schema.Version) (isRefused bool) {
	kind := object.Kind.String()
	for _, f := range m.changes {
		isOwn, isSibling := f.Subject.Name == kind, f.Rule.Is(finding.AboutStorage) || f.Rule == finding.UnservedVersionRemoved
		isSibling = isSibling && strings.HasPrefix(f.Subject.Name, object.Kind.Group+"/") && strings.HasSuffix(f.Subject.Name, "/"+object.Kind.Kind)
		switch {
		case f.Subject == crd && (f.Rule == finding.CRDRemoved || f.Rule == finding.CRDRefused || f.Rule == finding.ScopeChanged),
			f.Subject == crd && f.Rule == finding.NamesChanged && is == nil && m.New.Entries[crd] != nil && f.Change.Replacement == m.New.Entries[crd].Defines,
			isOwn && (f.Rule == finding.KindRemoved || f.Rule == finding.StorageVersionRemoved):
			m.hits, isRefused = append(m.hits, hit{change: f, Site: siteIn(object, object.Head()), use: finding.Declares, via: object.Via, doubt: object.Doubt}), true
		case f.Subject == crd, isSibling:
			m.undecided[f] = finding.BeyondValidation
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
			if f.Rule == finding.ValidationChanged {
				m.undecided[f] = finding.CELNotRun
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
var causes = map[schema.ObjectionKind][]finding.RuleID{
	schema.Pruned:     {finding.PropertyRemoved, finding.PropertyRenamed, finding.CardinalityChanged, finding.PruningEnabled, finding.TypeChanged},
	schema.Missing:    {finding.RequiredInputAdded, finding.InputRequired, finding.PropertyRenamed, finding.CardinalityChanged, finding.ConstraintTightened, finding.ValidationChanged},
	schema.Mistyped:   {finding.TypeChanged, finding.TypeNarrowed, finding.CardinalityChanged, finding.ConstraintTightened, finding.ValidationChanged},
	schema.NotInEnum:  {finding.EnumValueRemoved, finding.EnumIntroduced, finding.DefaultChanged},
	schema.Repeated:   {finding.MergeChanged, finding.ConstraintTightened},
	schema.BreaksRule: {finding.ValidationChanged, finding.RequiredInputAdded, finding.InputRequired, finding.DefaultChanged},
	schema.Invalid:    {finding.PatternChanged, finding.ConstraintTightened, finding.ValidationChanged, finding.TypeChanged, finding.TypeNarrowed, finding.DefaultChanged},
}

// explanation is the change that explains an objection best, or nil: the nearest to its field, then one that its words point to, then the likeliest.
func (m *matcher) explanation(subject string, path []string, objection schema.Objection) (best *finding.Finding) {
	var bestScore []int
	for _, f := range m.around[subject] {
		own := f.Place.Path.Names()
		if objection.Kind == schema.Missing {
			own = m.Successor(f.Place).Path.Names()
		}
		shared, rank := min(len(own), len(path)), slices.Index(causes[objection.Kind], f.Rule)
		// A rule on an object may require a field deep inside it, and its message then names that.
		if rank < 0 || !slices.Equal(own[:shared], path[:shared]) || len(own) > len(path) && !strings.Contains(objection.Answer, f.Path.Leaf()) {
			continue
		}
		if score := []int{len(own), echoes(objection.Answer, f), -rank}; best == nil || slices.Compare(score, bestScore) > 0 {
			best, bestScore = f, score
		}
	}
	return best
}

// echoes is 1 where the server's answer quotes what a change brought in: its new pattern or rule, or its new limit.
func echoes(answer string, f *finding.Finding) int {
	isQuoted := f.Change.After != "" && strings.Contains(answer, f.Change.After)
	if limit, hasLimit := f.Change.New.(finding.Limit); hasLimit {
		isQuoted = slices.ContainsFunc(strings.Fields(answer), func(word string) bool {
			number, err := strconv.ParseFloat(word, 64)
			return err == nil && number == limit.Value
		})
	}
	if isQuoted {
		return 1
	}
	return 0
}

func (m *matcher) refuse(object manifest.Manifest, part document.Value, path []string, objection schema.Objection) {
	use, change := finding.Refused, finding.NowRefused
	if objection.Kind == schema.Pruned {
		use, change = finding.Dropped, finding.NowDropped
	}
	at := finding.Place{Subject: schema.Key{Kind: schema.KindKind, Name: object.Kind.String()}, Path: finding.PathOf(path...)}
	cause := m.explanation(at.Subject.Name, path, objection)
	if cause == nil {
		cause = m.ownChange(finding.UnexplainedChange, at, finding.Field, change)
	}
	evidence := finding.Evidence{Input: objection.Path, Answer: objection.Answer}
	if object.IsConfidential {
		evidence = finding.Evidence{Input: at.Path.String(), Answer: objection.Summary}
	}
	evidence.Input = strings.TrimSpace(object.Kind.Kind + " " + evidence.Input)
	m.hits = append(m.hits, hit{change: cause, Site: siteIn(object, part), use: use, via: object.Via, doubt: object.Doubt, evidence: evidence})
}
