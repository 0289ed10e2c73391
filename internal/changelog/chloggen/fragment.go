package chloggen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
)

// The types of change.
const (
	Breaking     = "breaking"
	Deprecation  = "deprecation"
	NewComponent = "new_component"
	Enhancement  = "enhancement"
	BugFix       = "bug_fix"
)

// Types lists the values that chloggen accepts as a fragment's change_type.
func Types() []string { return []string{Breaking, Deprecation, NewComponent, Enhancement, BugFix} }

// Fragment is one change, as its file holds it. Users' summary templates know the fields by these names.
type Fragment struct {
	ChangeType string `yaml:"change_type"`
	Component  string `yaml:"component"`
	Note       string `yaml:"note"`
	Issues     []int  `yaml:"issues,flow"`
	// SubText stands below the note, indented.
	SubText string `yaml:"subtext,omitempty"`
	// Changelogs are the keys of the changelogs that it is for.
	Changelogs []string `yaml:"change_logs,flow,omitempty"`
}

// NewFragment completes the draft f, so that chloggen accepts it as a new fragment. If the configuration has no default
// changelog, every fragment has to say which changelog it is for. The draft then gets the one whose key sorts first.
func (c *Config) NewFragment(f Fragment) Fragment {
	if len(c.DefaultChangelogs) == 0 {
		f.Changelogs = c.keys()[:1]
	}
	return f
}

// Faults lists what "chloggen validate" would refuse in a fragment, apart from its type and its note.
func (c *Config) Faults(f Fragment) []string {
	var faults []string
	if strings.TrimSpace(f.Component) == "" {
		faults = append(faults, "the fragment has no component")
	} else if len(c.Components) > 0 && !slices.Contains(c.Components, f.Component) {
		faults = append(faults, fmt.Sprintf("unknown component %q%s", f.Component, text.Suggest(f.Component, c.Components)))
	}
	if len(f.Issues) == 0 {
		faults = append(faults, "the fragment has no number under issues")
	}

	if len(f.Changelogs) == 0 && len(c.DefaultChangelogs) == 0 {
		faults = append(faults, "the fragment has no change_logs; give it "+text.List(c.keys(), "or"))
	}
	for _, key := range f.Changelogs {
		if _, exists := c.Changelogs[key]; !exists {
			faults = append(faults, fmt.Sprintf("unknown changelog %q%s", key, text.Suggest(key, c.keys())))
		}
	}
	return faults
}
