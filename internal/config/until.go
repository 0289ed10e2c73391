package config

import (
	"fmt"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Until ends a waiver. It is the last day on which it holds, or the first version for which it does not.
type Until string

// Validate refuses a value that is neither empty, nor a date such as 2030-12-31, nor a version.
func (u Until) Validate() error {
	if u == "" {
		return nil
	}

	_, isDate := u.parseDate(time.DateOnly)
	isVersion := u.Version() != nil && !dateWithYearLast.MatchString(string(u))
	if !isDate && !isVersion {
		return fmt.Errorf("until takes a version such as v5.0.0 or a date such as 2030-12-31, not %q", string(u))
	}
	return nil
}

// dateWithYearLast matches a date such as 31.12.2030, which would pass for a version that never comes.
var dateWithYearLast = lazyregexp.New(`^\d\d?\.\d\d?\.20\d\d$`)

// parseDate parses a waiver's "until" value as a date in the given layout of package time. It reports false if the
// value is something else, such as a version.
func (u Until) parseDate(layout string) (time.Time, bool) {
	day, err := time.Parse(layout, string(u))
	return day, err == nil
}

// Version returns the version at which a waiver expires, or nil if its "until" value is not a version. Only the full
// form with three numbers counts, such as v5.0.0. A laxer parser would read the mistyped date 2030-13-01 as version
// 2030, and the waiver would never expire.
func (u Until) Version() *semver.Version {
	if tag, ok := versioning.ParseTag(string(u)); ok {
		return tag.Version
	}
	return nil
}

// Expired reports whether a waiver with this "until" value has expired. A date expires once that day is over at the
// time now. A version expires once the version to be released has reached it. version is nil if that is not known.
func (u Until) Expired(now time.Time, version *semver.Version) bool {
	lastDay, isDate := u.parseDate(time.DateOnly)
	// 2030.12.31 is a version only where releases are numbered by the calendar.
	if !isDate && !versioning.IsCalendar(version) {
		lastDay, isDate = u.parseDate("2006.1.2")
	}
	if isDate {
		dayAfter := lastDay.AddDate(0, 0, 1)
		return !now.Before(dayAfter)
	}

	end := u.Version()
	if end == nil || version == nil {
		return false
	}
	// A pre-release such as v5.0.0-rc.1 already counts as v5.0.0.
	return !versioning.Core(version).LessThan(end)
}
