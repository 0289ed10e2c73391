package changie

import (
	"cmp"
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

// choices are the custom values that a kind is asked for, and post those that are worked out from them.
func (c *Config) choices(name string) (asked, post []choice) {
	kind, _ := c.KindNamed(name)
	if !kind.SkipGlobalChoices {
		asked = c.Custom
	}
	if !kind.SkipGlobalPost {
		post = c.Post
	}
	return slices.Concat(asked, kind.Choices), slices.Concat(post, kind.Post)
}

// NewFragment is a change for the chosen project. Like changie's own, it has every custom value, even those that are empty.
func (c *Config) NewFragment(kind, body string, a Answers) (Fragment, error) {
	f := Fragment{Component: a.Component, Kind: kind, Body: body, Time: a.Time.Format(time.RFC3339), Custom: map[string]string{}}
	if len(c.Components) == 1 {
		f.Component = cmp.Or(f.Component, c.Components[0])
	}
	if a.Component != "" && len(c.Components) > 0 && !slices.Contains(c.Components, a.Component) {
		return f, fmt.Errorf("%s has no component %q%s", c.File, a.Component, text.Suggest(a.Component, c.Components))
	}
	if c.Project != nil {
		f.Project = c.Project.Key
	}
	asked, post := c.choices(kind)
	numbered := "PR"
	for _, custom := range slices.Backward(asked) {
		if f.Custom[custom.Key] = ""; numberKey.MatchString(custom.Key) {
			numbered = custom.Key
		}
	}
	if a.Number > 0 {
		f.Custom[numbered] = strconv.Itoa(a.Number)
	}
	maps.Copy(f.Custom, a.Custom)
	for _, custom := range post {
		value, err := execute(c, "post", custom.Value, c.Change(f, ""))
		if f.Custom[custom.Key] = value; err != nil {
			return f, err
		}
	}
	return f, nil
}

// Unanswered names what changie would have insisted on, and a fragment leaves empty.
func (c *Config) Unanswered(f Fragment) (needsComponent bool, keys []string) {
	asked, _ := c.choices(f.Kind)
	for _, custom := range asked {
		if !custom.Optional && f.Custom[custom.Key] == "" {
			keys = append(keys, custom.Key)
		}
	}
	return len(c.Components) > 0 && f.Component == "", keys
}

// Lacking names the custom values that a fragment does not have at all, if "changie batch" fails for that.
func (c *Config) Lacking(f Fragment) (keys []string) {
	if c == nil {
		return nil
	}
	asked, post := c.choices(f.Kind)
	for _, custom := range slices.Concat(asked, post) {
		if _, has := f.Custom[custom.Key]; !has {
			keys = append(keys, custom.Key)
		}
	}
	if keys != nil {
		if _, err := c.Render(Batch{Version: semver.MustParse("v0.0.1"), Changes: []Change{c.Change(f, "fragment")}}); err != nil {
			return keys
		}
	}
	return nil
}
