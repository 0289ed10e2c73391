package changie

import (
	"strings"
	"testing"
)

func TestAnEntryShowsNoGap(t *testing.T) {
	const issues = `'- {{.Body}}{{range splitList " " .Custom.Issue}} (#{{.}}){{end}}'`
	for _, c := range []struct {
		name, format, file string
		number             int
		want               string
	}{
		{"another source's note with a number", issues, "", 7, "- Fix it (#7)"},
		{"one without", issues, "", 0, "- bare"},
		{"one that needs a component", "'* {{.Component}}: {{.Body}}'", "", 7, "* bare"},
		{"a fragment that lacks a value", "'* {{.Body}} {{.Custom.Other}}'", "a.yaml", 7, "* bare"},
	} {
		config, err := Parse(".changie.yaml", []byte("custom: [{key: Issue}]\nchangeFormat: "+c.format), nil)
		if err != nil {
			t.Fatal(err)
		}
		fragment, err := config.NewFragment("Fixed", "Fix it", Answers{Number: c.number})
		if err != nil {
			t.Fatal(err)
		}
		change := config.Change(fragment, c.file)
		change.Bare = "bare"
		if got, err := config.RenderChange(change); got != c.want || err != nil {
			t.Errorf("%s: got %q, %v", c.name, got, err)
		}
	}
}

func TestAFormatSeesOnlyTheEnvironmentThatItIsGiven(t *testing.T) {
	t.Setenv("ACME_TOKEN", "secret")
	config, err := Parse(".changie.yaml", []byte(`{envPrefix: ACME_, changeFormat: '{{env "ACME_TOKEN"}} {{expandenv "$ACME_TOKEN"}} {{index .Env "TOKEN"}}'}`), nil)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := config.RenderChange(config.Change(Fragment{}, "a.yaml")); strings.Contains(got, "secret") || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
