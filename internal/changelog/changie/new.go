package changie

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/base/text"
)

// Answers are what "changie new" would ask for, beside the kind and the body.
type Answers struct {
	// Number is the pull request's, or 0.
	Number    int
	Component string
	Custom    map[string]string
	Time      time.Time
}

// askedValues lists the custom fields, such as an issue number, that "changie new" prompts for in a fragment of the
// given kind: the global ones, unless the kind skips them, and then the kind's own.
func (c *Config) askedValues(kindName string) []choice {
	kind, _ := c.KindNamed(kindName)
	if kind.SkipGlobalChoices {
		return kind.Choices
	}
	return slices.Concat(c.Custom, kind.Choices)
}

// computedValues lists the custom fields that "changie new" fills in from templates, and does not prompt for, in a
// fragment of the given kind. changie calls them "post". They are the global ones, unless the kind skips them, and then
// the kind's own.
func (c *Config) computedValues(kindName string) []choice {
	kind, _ := c.KindNamed(kindName)
	if kind.SkipGlobalPost {
		return kind.Post
	}
	return slices.Concat(c.Post, kind.Post)
}

// NewFragment builds the fragment that "changie new" would write, given the answers to its prompts, for the project
// being released. Like changie's, it has every custom field, even an empty one. If only one component is configured,
// that is the default.
func (c *Config) NewFragment(kind, body string, answers Answers) (Fragment, error) {
	fragment := Fragment{
		Component: answers.Component,
		Kind:      kind,
		Body:      body,
		Time:      answers.Time.Format(time.RFC3339),
		Custom:    map[string]string{},
	}
	if answers.Component == "" && len(c.Components) == 1 {
		fragment.Component = c.Components[0]
	}
	if answers.Component != "" && len(c.Components) > 0 && !slices.Contains(c.Components, answers.Component) {
		suggestion := text.Suggest(answers.Component, c.Components)
		return fragment, fmt.Errorf("%s has no component %q%s", c.File, answers.Component, suggestion)
	}
	if c.Project != nil {
		fragment.Project = c.Project.Key
	}

	asked := c.askedValues(kind)
	for _, custom := range asked {
		fragment.Custom[custom.Key] = ""
	}
	if answers.Number > 0 {
		fragment.Custom[keyForNumber(asked)] = strconv.Itoa(answers.Number)
	}
	maps.Copy(fragment.Custom, answers.Custom)

	for _, custom := range c.computedValues(kind) {
		value, err := execute(c, "post", custom.Value, c.Change(fragment, ""))
		fragment.Custom[custom.Key] = value
		if err != nil {
			return fragment, err
		}
	}
	return fragment, nil
}

// keyForNumber returns the key of the custom field in which a new fragment records its pull request's number. It is the
// first of the fields that changie prompts for with a key such as "Issue" or "PR", or else "PR".
func keyForNumber(asked []choice) string {
	for _, custom := range asked {
		if numberKey.MatchString(custom.Key) {
			return custom.Key
		}
	}
	return "PR"
}

// Unanswered reports what a fragment leaves empty although "changie new" would have required it: its component, and the
// keys of the custom fields that are not optional. The author of a drafted fragment is reminded to fill these in.
func (c *Config) Unanswered(f Fragment) (needsComponent bool, keys []string) {
	for _, custom := range c.askedValues(f.Kind) {
		if !custom.Optional && f.Custom[custom.Key] == "" {
			keys = append(keys, custom.Key)
		}
	}
	needsComponent = len(c.Components) > 0 && f.Component == ""
	return needsComponent, keys
}

// Lacking returns the keys of the custom fields that a fragment omits, if "changie batch" would fail on that fragment,
// so that the changelog check can report it early. Many templates tolerate a missing field, so this renders a trial
// release with just the fragment, and returns nil if that succeeds.
func (c *Config) Lacking(f Fragment) []string {
	if c == nil {
		return nil
	}

	var missing []string
	for _, custom := range slices.Concat(c.askedValues(f.Kind), c.computedValues(f.Kind)) {
		if _, has := f.Custom[custom.Key]; !has {
			missing = append(missing, custom.Key)
		}
	}
	if len(missing) == 0 {
		return nil
	}

	trial := Batch{Version: semver.MustParse("v0.0.1"), Changes: []Change{c.Change(f, "fragment")}}
	if _, err := c.Render(trial); err != nil {
		return missing
	}
	return nil
}
