package changie

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Fragment is a change as its file holds it.
type Fragment struct {
	Project   string            `yaml:"project,omitempty"`
	Component string            `yaml:"component,omitempty"`
	Kind      string            `yaml:"kind,omitempty"`
	Body      string            `yaml:"body"`
	Time      string            `yaml:"time"`
	Custom    map[string]string `yaml:"custom,omitempty"`
}

// Change is a change as templates are given it.
type Change struct {
	Project, Component, Kind, KindKey, KindLabel, Body, Filename string

	Time        time.Time
	Custom, Env map[string]string

	// Bare is the entry's text, without a bullet. It is written in place of the configured format
	// if that asks for a value which the change lacks.
	Bare string
}

// isFragment reports whether the change was read from a fragment's file. Any other was made from a note of another
// source, such as a pull request's title, and lacks the values that changie would have asked its author for.
func (c Change) isFragment() bool { return c.Filename != "" }

// Change converts a fragment to the struct that changie's templates receive. file is the fragment's path, or "" if it
// was made from another source, such as a pull request's title. changie offers the kind's name as both .Kind and
// .KindKey.
func (c *Config) Change(f Fragment, file string) Change {
	kind, _ := c.KindNamed(f.Kind)
	change := Change{
		Project:   f.Project,
		Component: f.Component,
		Kind:      f.Kind,
		KindKey:   f.Kind,
		KindLabel: kind.Label,
		Body:      f.Body,
		Filename:  file,
		Custom:    maps.Clone(f.Custom),
		Env:       c.env,
	}
	// The YAML decoder parses the time, so that every form of timestamp that changie reads is accepted.
	// An error is ignored, since the time only orders the changes.
	_ = yaml.Unmarshal([]byte(f.Time), &change.Time)
	return change
}

// Bump is the version bump that a fragment's kind asks for in its "auto" setting, which may be a template.
// It is "" if the kind does not say.
func (c *Config) Bump(f Fragment) (versioning.Bump, error) {
	kind, _ := c.KindNamed(f.Kind)
	if kind.Auto == "" {
		return "", nil
	}

	level, err := execute(c, "auto", kind.Auto, c.Change(f, ""))
	if err != nil {
		return "", err
	}
	bump := versioning.Bump(strings.TrimSpace(level))
	if !slices.Contains(versioning.Bumps(), bump) {
		return "", fmt.Errorf("%s: auto of the kind %q gives %q, and not major, minor, patch or none", c.File, f.Kind, level)
	}
	return bump, nil
}

// numberKey matches the key of a custom value that holds a pull request or an issue: "PR", "Issues" or "pull_request".
var numberKey = lazyregexp.New(`(?i)^(pr|mr|issue|pull|github|gh)[-_ ]?(s|request|issue|number|id)?$`)

// Numbers returns the pull request or issue numbers among a fragment's custom values, so that its note can link them: 12
// and 13 for {Issue: "#12, #13"}. others holds the remaining custom values, each as "key: value".
func (f Fragment) Numbers() (numbers []int, others []string) {
	isSeparator := func(r rune) bool { return r == ',' || r == ' ' || r == '#' }
	for _, key := range slices.Sorted(maps.Keys(f.Custom)) {
		if !numberKey.MatchString(key) {
			others = append(others, key+": "+f.Custom[key])
			continue
		}
		for word := range strings.FieldsFuncSeq(f.Custom[key], isSeparator) {
			number, err := strconv.Atoi(word)
			if err == nil && number > 0 {
				numbers = append(numbers, number)
			}
		}
	}
	return numbers, others
}
