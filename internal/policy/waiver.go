package policy

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// covered returns the indexes of the findings that a waiver matches in any of its places, sorted and without
// duplicates. candidates narrows down which findings have to be tested.
func covered(waiver config.Waiver, cfg config.Config, findings []finding.Finding, candidates candidateFinder) []int {
	var positions []int
	for _, place := range waiver.ForEachPlace() {
		matcher := newMatcher(place, cfg)
		for _, i := range candidates(place) {
			if matcher.covers(&findings[i]) {
				positions = append(positions, i)
			}
		}
	}
	slices.Sort(positions)
	return slices.Compact(positions)
}

// identifiers are the texts by which a waiver picks findings. They hold either a finding's own texts, or a waiver's globs for them.
type identifiers struct{ subject, path, cause, file, address string }

// globsOf returns the globs that a waiver has for a finding's subject, path, cause, file and address. A key that the
// waiver leaves out becomes "*", which matches anything.
func globsOf(w config.Waiver) identifiers {
	globs := identifiers{
		subject: cmp.Or(w.Subject, "*"),
		path:    "*",
		cause:   cmp.Or(globEscaper.Replace(w.Cause), "*"),
		file:    cmp.Or(strings.TrimPrefix(w.File, "./"), "*"),
		address: cmp.Or(w.Address, "*"),
	}
	// An empty path is not the same as none: it matches the subject as a whole.
	if w.Path != nil {
		globs.path = *w.Path
	}
	return globs
}

// matcher is a waiver for one place, with its globs compiled.
type matcher struct {
	config.Waiver
	cfg config.Config

	subject, path, answer, schema, file, address func(string) bool
}

// newMatcher compiles a waiver's globs once, so that it can be tested against many findings. The waiver must be for a
// single place: split one with a list of places by ForEachPlace first.
func newMatcher(w config.Waiver, cfg config.Config) *matcher {
	globs := globsOf(w)
	return &matcher{
		Waiver:  w,
		cfg:     cfg,
		subject: compileGlob(globs.subject),
		path:    compileGlob(globs.path),
		answer:  compileGlob(cmp.Or(w.Answer, "*")),
		schema:  compileGlob(w.Schema),
		file:    compileGlob(globs.file),
		address: compileGlob(globs.address),
	}
}

// covers reports whether a finding agrees with every key that the waiver has.
func (m *matcher) covers(f *finding.Finding) bool {
	return m.coversChange(f) && m.coversPlace(f) && m.coversSource(f)
}

// coversChange reports whether a finding matches the waiver's keys for the kind of change: its rule, its cause, whether
// it is an uncertain hit, and the engine's error message (answer). A key that the waiver leaves out matches anything.
func (m *matcher) coversChange(f *finding.Finding) bool {
	// A waiver that names only a subject does not cover safe findings, so that new fields still need a minor bump.
	coversSafe := m.Rule != "" || m.Path != nil || m.Cause != ""
	return (coversSafe || f.Severity != finding.Safe) &&
		(m.Rule == "" || f.HasRule(m.Rule)) &&
		(m.Cause == "" || f.HasCause(m.Cause)) &&
		(!m.Uncertain || f.Hit.IsUncertain()) &&
		m.answer(f.Evidence.Answer)
}

// coversPlace reports whether a finding matches the waiver's keys that say where in a schema the change is, such as its
// subject and path. A key that the waiver leaves out matches anything.
func (m *matcher) coversPlace(f *finding.Finding) bool {
	return (m.SubjectKind == "" || m.SubjectKind == f.Subject.Kind) &&
		(m.Provider == "" || m.Provider == f.Subject.Provider) &&
		(m.Direction == "" || m.Direction == config.DirectionOf(f)) &&
		m.subject(f.Subject.Name) &&
		slices.ContainsFunc(f.Paths(), m.coversPath)
}

// coversPath reports whether a path matches the waiver's "path" and "fields".
func (m *matcher) coversPath(path finding.Path) bool {
	return (len(m.Fields) == 0 || endsInOneOf(path, m.Fields)) && m.path(path.String())
}

// coversSource checks the waiver's keys that say which schema, project or user's object a finding comes from.
func (m *matcher) coversSource(f *finding.Finding) bool {
	namesObject := m.File != "" || m.Address != ""
	return (!namesObject || m.coversObject(f)) &&
		(m.Schema == "" || m.schema(schemaOf(m.cfg.Schemas, f))) &&
		(m.Project == "" || m.cfg.IsAboutProject(m.Project, f.File))
}

// coversObject reports whether a finding is in the user's object that the waiver names.
// The waiver may write the file as the report shows it, or from the repository's root.
func (m *matcher) coversObject(f *finding.Finding) bool {
	return f.InUsersFile() && m.address(f.Hit.Address) && (m.file(f.File) || m.file(m.cfg.FromRoot(f.File)))
}

// endsInOneOf reports whether a path's last name is among a waiver's fields. Of a name
// with dots in it, such as app.kubernetes.io/name, the part after the last dot will do too.
func endsInOneOf(path finding.Path, fields []string) bool {
	afterLastDot := finding.ParsePath(path.String()).Leaf()
	return slices.Contains(fields, path.Leaf()) || slices.Contains(fields, afterLastDot)
}

// schemaOf returns the name of the schema that a finding belongs to, for a waiver's "schema" key. A finding from a
// direct comparison of two files has no such name, so it gets the name of the configured schema that includes its file,
// or "" if none does.
func schemaOf(schemas config.Schemas, f *finding.Finding) string {
	if f.Schema != "" {
		return f.Schema
	}
	for _, listed := range schemas {
		if listed.Holds(f.File) {
			return listed.Name
		}
	}
	return ""
}

// globToken matches one character of a glob, together with the backslash that escapes it, if there is one.
var globToken = lazyregexp.New(`(?s)\\.|.`)

// compileGlob returns a function that reports whether a whole text matches a waiver's glob. "*" matches any text, "?"
// matches one character, and "\" escapes the next. Unlike in a file glob, "/" is not special, since names such as
// apps/v1 contain it.
func compileGlob(glob string) func(string) bool {
	if glob == "*" {
		return func(string) bool { return true }
	}
	if !strings.ContainsAny(glob, `*?\`) {
		return func(name string) bool { return name == glob }
	}
	pattern := globToken.ReplaceAllStringFunc(strings.ToValidUTF8(glob, "\uFFFD"), func(token string) string {
		switch token {
		case "*":
			return ".*"
		case "?":
			return "."
		case `\`:
			return `\\`
		}
		return regexp.QuoteMeta(strings.TrimPrefix(token, `\`))
	})
	return regexp.MustCompile(`(?s)^` + pattern + `$`).MatchString
}
