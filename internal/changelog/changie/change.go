package changie

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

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

	// Bare is the entry, without a bullet, where the format asks for a value that the change lacks.
	Bare string
}

// isForeign reports whether the change comes from another source than a fragment.
func (c Change) isForeign() bool { return c.Filename == "" }

// Change is a fragment as templates are given it. One that has no file comes from another source.
func (c *Config) Change(f Fragment, file string) Change {
	kind, _ := c.KindNamed(f.Kind)
	change := Change{
		Project: f.Project, Component: f.Component, Kind: f.Kind, KindKey: f.Kind, KindLabel: kind.Label,
		Body: f.Body, Filename: file, Custom: maps.Clone(f.Custom), Env: c.env,
	}
	_ = yaml.Unmarshal([]byte(f.Time), &change.Time) // The time only orders the changes, so a note is not refused for it.
	return change
}

// Bump is what a fragment's kind gives as auto, or "" if the kind does not say.
func (c *Config) Bump(f Fragment) (versioning.Bump, error) {
	kind, _ := c.KindNamed(f.Kind)
	if kind.Auto == "" {
		return "", nil
	}
	level, err := execute(c, "auto", kind.Auto, c.Change(f, ""))
	bump := versioning.Bump(strings.TrimSpace(level))
	if err == nil && !slices.Contains(versioning.Bumps(), bump) {
		err = fmt.Errorf("%s: auto of the kind %q gives %q, and not major, minor, patch or none", c.File, f.Kind, level)
	}
	if err != nil {
		return "", err
	}
	return bump, nil
}

var numberKey = regexp.MustCompile(`(?i)^(pr|mr|issue|pull|github|gh)[-_ ]?(s|request|issue|number|id)?$`)

// Numbers takes the pull requests or issues out of a fragment's custom values. The others come back as "key: value".
func (f Fragment) Numbers() (numbers []int, others []string) {
	for _, key := range slices.Sorted(maps.Keys(f.Custom)) {
		if !numberKey.MatchString(key) {
			others = append(others, key+": "+f.Custom[key])
			continue
		}
		for word := range strings.FieldsFuncSeq(f.Custom[key], func(r rune) bool { return strings.ContainsRune(", #", r) }) {
			if number, err := strconv.Atoi(word); err == nil && number > 0 {
				numbers = append(numbers, number)
			}
		}
	}
	return numbers, others
}
