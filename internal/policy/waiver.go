package policy

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Waiver accepts the findings that it matches.
type Waiver struct {
	// Subject, Path and Schema are globs.
	Subject string `yaml:"subject"`
	// Path is nil for every path, and empty for the subject itself.
	Path        *string            `yaml:"path"`
	Rule        diff.RuleID        `yaml:"rule"`
	SubjectKind schema.SubjectKind `yaml:"subjectKind"`
	Schema      string             `yaml:"schema"`
	Reason      string             `yaml:"reason"`
	Until       Until              `yaml:"until"`
	// Line is where the waiver is in the config.
	Line int `yaml:"-"`
}

// Validate demands a subject and a reason.
func (w Waiver) Validate() error {
	switch {
	case w.Subject == "":
		return errors.New(`a waiver needs a subject; "*" matches every one`)
	case strings.TrimSpace(w.Reason) == "":
		return fmt.Errorf("the waiver for %s needs a reason", w.Subject)
	}
	return nil
}

// String says what the waiver matches, and for how long. It leaves out the reason and the line.
func (w Waiver) String() string {
	var limits []string
	if w.Path != nil {
		limits = append(limits, fmt.Sprintf("path %q", *w.Path))
	}
	for _, limit := range [][2]string{{"rule", string(w.Rule)}, {"kind", string(w.SubjectKind)}, {"schema", w.Schema}, {"until", string(w.Until)}} {
		if limit[1] != "" {
			limits = append(limits, limit[0]+" "+limit[1])
		}
	}
	if len(limits) == 0 {
		return w.Subject
	}
	return w.Subject + " (" + strings.Join(limits, ", ") + ")"
}

// matcher gives the test of whether the waiver covers a finding.
func (w Waiver) matcher(schemas Schemas) func(diff.Finding) bool {
	subject, inSchema, path := compileGlob(w.Subject), compileGlob(w.Schema), compileGlob("*")
	if w.Path != nil {
		path = compileGlob(*w.Path)
	}
	// A waiver for a whole subject must not hide its additions from the version bump.
	coversSafe := w.Rule != "" || w.Path != nil
	return func(finding diff.Finding) bool {
		return (coversSafe || finding.Severity != diff.Safe) &&
			(w.Rule == "" || w.Rule == finding.Rule) &&
			(w.SubjectKind == "" || w.SubjectKind == finding.SubjectKind) &&
			subject(finding.Subject) && path(finding.Path) &&
			(w.Schema == "" || inSchema(schemas.nameFor(finding)))
	}
}

// nameFor is the schema of a finding. Where two files were compared, the finding's file tells it.
func (s Schemas) nameFor(finding diff.Finding) string {
	for _, listed := range s {
		if finding.Schema == "" && listed.Holds(finding.File) {
			return listed.Name
		}
	}
	return finding.Schema
}

var globToken = regexp.MustCompile(`(?s)\\.|.`)

// compileGlob reads "*" as any text, "?" as one character and "\" as an escape. Unlike
// in a file glob "/" is not special, since tokens and API versions hold it.
func compileGlob(glob string) func(string) bool {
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

// Until ends a waiver. It is the last day on which it holds, or the first version for which it does not.
type Until string

// Validate demands a date or a version.
func (u Until) Validate() error {
	if _, isDate := u.date(); u != "" && !isDate && u.version() == nil {
		return fmt.Errorf("until takes a version such as v5.0.0 or a date such as 2030-12-31, not %q", string(u))
	}
	return nil
}

func (u Until) date() (time.Time, bool) {
	day, err := time.Parse(time.DateOnly, string(u))
	return day, err == nil
}

// version is strict, or a mistyped date such as 2030-13-01 would be a version that never comes.
func (u Until) version() *semver.Version {
	if tag, ok := ParseTag(string(u)); ok {
		return tag.Version
	}
	return nil
}

// expired reports whether the waiver has ended, on a day and for a version, which may be nil.
func (u Until) expired(now time.Time, version *semver.Version) bool {
	if day, ok := u.date(); ok {
		return !now.Before(day.AddDate(0, 0, 1))
	}
	end := u.version()
	return end != nil && version != nil && !core(version).LessThan(end)
}
