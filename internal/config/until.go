package config

import (
	"fmt"
	"regexp"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/versioning"
)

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
