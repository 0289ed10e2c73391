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

// askedValues lists the custom values that "changie new" asks for in a change of some kind:
// the global ones, unless the kind skips them, and then the kind's own.
func (c *Config) askedValues(kindName string) []choice {
	kind, _ := c.KindNamed(kindName)
	if kind.SkipGlobalChoices {
		return kind.Choices
	}
	return slices.Concat(c.Custom, kind.Choices)
}

// computedValues lists the custom values that "changie new" works out from the answers in a change of some kind,
// which changie calls "post": the global ones, unless the kind skips them, and then the kind's own.
func (c *Config) computedValues(kindName string) []choice {
	kind, _ := c.KindNamed(kindName)
	if kind.SkipGlobalPost {
		return kind.Post
	}
	return slices.Concat(c.Post, kind.Post)
}

// NewFragment makes the fragment that "changie new" would for the chosen project. Like changie's own, it has every
// custom value, even those that are empty. Where only one component is configured, the fragment takes that one.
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

// keyForNumber picks the custom value that takes a pull request's number:
// the first with a key such as "Issue" or "PR", or else a new one that is called "PR".
func keyForNumber(asked []choice) string {
	for _, custom := range asked {
		if numberKey.MatchString(custom.Key) {
			return custom.Key
		}
	}
	return "PR"
}

// Unanswered tells what "changie new" would have insisted on, and a fragment leaves empty:
// its component, and the keys of the custom values that are not optional.
func (c *Config) Unanswered(f Fragment) (needsComponent bool, keys []string) {
	for _, custom := range c.askedValues(f.Kind) {
		if !custom.Optional && f.Custom[custom.Key] == "" {
			keys = append(keys, custom.Key)
		}
	}
	needsComponent = len(c.Components) > 0 && f.Component == ""
	return needsComponent, keys
}

// Lacking lists the keys of the custom values that a fragment does not have at all, if "changie batch" would fail on
// it. Many formats do without a missing value, so this renders a trial release, and gives nil if that works.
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
