package changie

import (
	"fmt"
	"os"
	"strings"
	"text/template"
	"time"

	"github.com/Masterminds/sprig/v3"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// templates are a configuration's formats, each parsed once.
type templates struct {
	getenv func(string) string
	parsed map[string]*template.Template
}

// newTemplates returns an empty cache of parsed templates. They read environment variables through getenv.
func newTemplates(getenv func(string) string) templates {
	return templates{getenv: getenv, parsed: map[string]*template.Template{}}
}

// functions returns the functions that changie's templates can call: those of the sprig library, and changie's own. A
// pull request from a fork can change the templates, so the one function that reaches the network is removed, and the
// environment is read only through t.getenv.
func (t templates) functions() template.FuncMap {
	functions := sprig.TxtFuncMap()
	delete(functions, "getHostByName")
	functions["env"] = t.getenv
	functions["expandenv"] = func(s string) string { return os.Expand(s, t.getenv) }

	functions["count"] = func(value string, items []string) int {
		return lists.Count(items, func(item string) bool { return item == value })
	}
	functions["components"] = fieldLister(func(c Change) string { return c.Component })
	functions["kinds"] = fieldLister(func(c Change) string { return c.Kind })
	functions["bodies"] = fieldLister(func(c Change) string { return c.Body })
	functions["times"] = fieldLister(func(c Change) time.Time { return c.Time })
	functions["customs"] = func(changes []Change, key string) []string {
		return fieldLister(func(c Change) string { return c.Custom[key] })(changes)
	}
	return functions
}

// fieldLister makes a template function that lists one field of each change, as changie's "kinds" and "bodies" do.
// The list is never nil, so that a template's toJson prints [] for no changes.
func fieldLister[T string | time.Time](field func(Change) T) func([]Change) []T {
	return func(changes []Change) []T {
		values := make([]T, len(changes))
		for i, change := range changes {
			values[i] = field(change)
		}
		return values
	}
}

// heading is what the formats of a kind's and of a component's heading are given.
type heading struct {
	Kind, Component string
	Env             map[string]string
}

// parse parses one of changie's formats as a Go template. The result is cached, since the same format is run for every
// change. name identifies the template in error messages.
func (t templates) parse(name, format string) (*template.Template, error) {
	if parsed, ok := t.parsed[format]; ok {
		return parsed, nil
	}
	parsed, err := template.New(name).Funcs(t.functions()).Parse(format)
	if err != nil {
		return nil, err
	}
	t.parsed[format] = parsed
	return parsed, nil
}

// execute fills in one of the configuration's formats, which are Go templates.
// setting is the format's name in the configuration, such as "changeFormat", for errors.
func execute[Data Change | Version | heading](c *Config, setting, format string, data Data) (string, error) {
	parsed, err := c.templates.parse(setting, format)
	if err != nil {
		return "", fmt.Errorf("%s: %w", c.File, err)
	}
	var out strings.Builder
	if err := parsed.Execute(&out, data); err != nil {
		return "", fmt.Errorf("%s: %w", c.File, err)
	}
	return out.String(), nil
}
