package changie

import (
	"fmt"
	"os"
	"strings"
	"text/template"
	"time"

	"github.com/Masterminds/sprig/v3"
)

// templates are a configuration's formats, each parsed once.
type templates struct {
	getenv func(string) string
	parsed map[string]*template.Template
}

func newTemplates(getenv func(string) string) templates {
	return templates{getenv, map[string]*template.Template{}}
}

// functions are sprig's and changie's. A fork can bring a format, so none reaches the network, or the environment but through getenv.
func (t templates) functions() template.FuncMap {
	functions := sprig.TxtFuncMap()
	delete(functions, "getHostByName")
	functions["env"] = t.getenv
	functions["expandenv"] = func(s string) string { return os.Expand(s, t.getenv) }
	functions["count"] = func(value string, items []string) (n int) {
		for _, item := range items {
			if item == value {
				n++
			}
		}
		return n
	}
	functions["components"] = column(func(c Change) string { return c.Component })
	functions["kinds"] = column(func(c Change) string { return c.Kind })
	functions["bodies"] = column(func(c Change) string { return c.Body })
	functions["times"] = column(func(c Change) time.Time { return c.Time })
	functions["customs"] = func(changes []Change, key string) []string {
		return column(func(c Change) string { return c.Custom[key] })(changes)
	}
	return functions
}

func column[T string | time.Time](of func(Change) T) func([]Change) []T {
	return func(changes []Change) []T {
		values := make([]T, len(changes))
		for i, change := range changes {
			values[i] = of(change)
		}
		return values
	}
}

// heading is what the formats of a kind's and of a component's heading are given.
type heading struct {
	Kind, Component string
	Env             map[string]string
}

// execute fills in a format. setting is its name in the configuration.
func execute[Data Change | Version | heading](c *Config, setting, format string, data Data) (string, error) {
	parsed, err := c.templates.parsed[format], error(nil)
	if parsed == nil {
		parsed, err = template.New(setting).Funcs(c.templates.functions()).Parse(format)
	}
	var out strings.Builder
	if err == nil {
		c.templates.parsed[format], err = parsed, parsed.Execute(&out, data)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", c.File, err)
	}
	return out.String(), nil
}
