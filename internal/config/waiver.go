package config

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Waiver accepts the findings that it matches.
type Waiver struct {
	// Subject, Path, Schema, File and Address are globs.
	Subject string `yaml:"subject"`
	// Path is nil for every path, and empty for the subject itself.
	Path        *string            `yaml:"path"`
	Rule        diff.RuleID        `yaml:"rule"`
	SubjectKind schema.SubjectKind `yaml:"subjectKind"`
	Schema      string             `yaml:"schema"`
	// File and Address name a user's file, and an object in it.
	File    string `yaml:"file"`
	Address string `yaml:"address"`
	// Cause is the ID that a report gives to the findings of one edit.
	Cause string `yaml:"cause"`
	// Fields lists the names with which a path may end.
	Fields []string `yaml:"fields"`
	Reason string   `yaml:"reason"`
	Until  Until    `yaml:"until"`
	// Line is where the waiver is in the config.
	Line int `yaml:"-"`
}

// Validate demands something to waive, and a reason.
func (w Waiver) Validate() error {
	switch {
	case w.name() == "":
		return errors.New(`a waiver needs a subject, a file or an address; the subject "*" matches every one`)
	case strings.TrimSpace(w.Reason) == "":
		return fmt.Errorf("the waiver for %s needs a reason", w.name())
	}
	return nil
}

func (w Waiver) name() string { return cmp.Or(w.Subject, w.Address, w.File) }

// IsForUsersFiles reports whether the waiver is for a scan or for impact, and not for the changes of a release.
func (w Waiver) IsForUsersFiles() bool {
	return w.Rule.Is(diff.AboutManifests) || w.File != "" || w.Address != ""
}

// String says what the waiver matches, and for how long. It leaves out the reason and the line.
func (w Waiver) String() string {
	var limits []string
	if w.Path != nil {
		limits = append(limits, fmt.Sprintf("path %q", *w.Path))
	}
	// Without a subject, the address or else the file is the name, and no limit.
	file, address := w.File, w.Address
	if w.Subject == "" && address != "" {
		address = ""
	} else if w.Subject == "" {
		file = ""
	}
	for _, limit := range [][2]string{{"rule", string(w.Rule)}, {"kind", string(w.SubjectKind)}, {"schema", w.Schema}, {"file", file}, {"address", address}, {"cause", w.Cause}, {"fields", strings.Join(w.Fields, " ")}, {"until", string(w.Until)}} {
		if limit[1] != "" {
			limits = append(limits, limit[0]+" "+limit[1])
		}
	}
	if len(limits) == 0 {
		return w.name()
	}
	return w.name() + " (" + strings.Join(limits, ", ") + ")"
}

// Until ends a waiver. It is the last day on which it holds, or the first version for which it does not.
type Until string

// Validate demands a date or a version.
func (u Until) Validate() error {
	_, isDate := u.date(time.DateOnly)
	if u != "" && !isDate && u.Version() == nil || yearLast.MatchString(string(u)) {
		return fmt.Errorf("until takes a version such as v5.0.0 or a date such as 2030-12-31, not %q", string(u))
	}
	return nil
}

// yearLast is a date such as 31.12.2030, which would pass for a version that never comes.
var yearLast = regexp.MustCompile(`^\d\d?\.\d\d?\.20\d\d$`)

func (u Until) date(layout string) (time.Time, bool) {
	day, err := time.Parse(layout, string(u))
	return day, err == nil
}

// Version is strict, or a mistyped date such as 2030-13-01 would be a version that never comes.
func (u Until) Version() *semver.Version {
	if tag, ok := versioning.ParseTag(string(u)); ok {
		return tag.Version
	}
	return nil
}

// Expired reports whether the waiver has ended, on a day and for a version, which may be nil.
func (u Until) Expired(now time.Time, version *semver.Version) bool {
	day, isDate := u.date(time.DateOnly)
	// 2030.12.31 is a version only where releases are numbered by the calendar.
	if !isDate && !versioning.IsCalendar(version) {
		day, isDate = u.date("2006.1.2")
	}
	if isDate {
		return !now.Before(day.AddDate(0, 0, 1))
	}
	end := u.Version()
	return end != nil && version != nil && !versioning.Core(version).LessThan(end)
}
