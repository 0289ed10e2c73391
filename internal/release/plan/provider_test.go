package plan

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
	"github.com/schemarelease/schemarelease/internal/testkit/goprovider"
)

// queueWith returns the package of a provider on SDKv2 whose queue has some attributes.
func queueWith(attributes string) string {
	return goprovider.Package("queue", goprovider.SDKResource+"Schema: map[string]*schema.Schema{\n"+attributes+"},\n")
}

const (
	oldQueue = `"tier": {Type: schema.TypeString, Optional: true, Default: "basic", ValidateFunc: validation.StringInSlice([]string{"basic", "gold", "iron"}, false)},
		"net": {Type: schema.TypeString, Computed: true, Deprecated: "Use links instead."},
		`
	newQueue = `"links": {Type: schema.TypeString, Computed: true},
		"tier": {Type: schema.TypeString, Optional: true, Default: "gold", ValidateFunc: validation.StringInSlice([]string{"basic", "gold"}, false)},
		`
)

// providerRepo returns a repository whose commit has the old provider, with its Serve call outside package main.
func providerRepo(t *testing.T) *gittest.Repo {
	t.Helper()
	repo := gittest.New(t)
	for name, content := range goprovider.Module(t) {
		repo.Write(name, content)
	}
	repo.Write("main.go", fmt.Sprintf("package main\n\nimport %q\n\nfunc main() { queue.Serve() }\n", goprovider.ModulePath+"/queue"))
	repo.Write("queue/queue.go", queueWith(oldQueue))
	repo.Commit("Start")
	repo.Git("tag", "v1.0.0")
	return repo
}

// configWith returns a config whose one schema is the provider, with some further keys.
func configWith(entry string) string {
	return "schemas: [{name: acme, path: 'tfprovider:terraform-provider-acme', " + entry + "}]"
}

// compareWithHead compares a repository's working tree with its commit, and returns the log too.
func compareWithHead(t *testing.T, repo *gittest.Repo, cache, entry string) (Comparison, string) {
	t.Helper()
	cfg, err := config.Parse(config.File, []byte(configWith(entry)))
	if err != nil {
		t.Fatal(err)
	}
	clone := git.Repo{Dir: repo.Dir}
	working, err := tree.Working(t.Context(), clone)
	if err != nil {
		t.Fatal(err)
	}

	var log strings.Builder
	getenv := func(name string) string { return map[string]string{"SCHEMARELEASE_CACHE": cache}[name] }
	comparison, err := Compare(t.Context(), tree.At(clone, repo.Git("rev-parse", "HEAD"), "HEAD"), working, Options{Config: cfg, Log: &log, Getenv: getenv})
	if err != nil {
		t.Fatal(err)
	}
	return comparison, log.String()
}

func TestAProviderIsReadFromItsSourceAndBuiltOnlyWhenThatChanges(t *testing.T) {
	const entry = "command: go build -o terraform-provider-acme ., probe: true"
	repo, cache := providerRepo(t), t.TempDir()

	repo.Write(config.File, configWith(entry))
	repo.Commit("Add the config")
	repo.Write("README.md", "# Acme\n")
	if comparison, log := compareWithHead(t, repo, cache, entry); log != "" || comparison.Paired != 1 || len(comparison.Findings) > 0 {
		t.Errorf("a change to the README gave %+v\n%s", comparison, log)
	}

	code := queueWith(newQueue)
	repo.Write("queue/queue.go", code)
	untouched := contentsOf(t, repo.Dir)
	comparison, _ := compareWithHead(t, repo, cache, entry)
	if !maps.Equal(untouched, contentsOf(t, repo.Dir)) {
		t.Error("the repository changed")
	}

	// The source and the probe both show the two changes to tier, and each is one finding with the probe's evidence.
	var got string
	for _, f := range comparison.Findings {
		firstWord := strings.Fields(strings.Split(code, "\n")[f.Line-1])[0]
		got += fmt.Sprintln(phrase.Message(&f), "|", f.File, firstWord, f.Evidence.Answer != "", f.HasRule(finding.ValueRefused))
	}
	const want = `attribute net was removed, after being deprecated; use links | queue/queue.go func false false
attribute tier no longer takes "iron" | queue/queue.go "tier": true true
attribute tier now defaults to "gold" instead of "basic" | queue/queue.go "tier": true false
attribute links was added | queue/queue.go "links": false false
`
	if got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}

	repo.Write("README.md", "# Acme, the provider\n")
	if again, log := compareWithHead(t, repo, cache, entry); strings.Contains(log, "Generating") || len(again.Findings) != len(comparison.Findings) {
		t.Errorf("a further change to the README gave %+v\n%s", again, log)
	}
}

func TestABuildThatRefusesTheHookIsComparedWithoutIt(t *testing.T) {
	repo := providerRepo(t)
	repo.Write("queue/queue.go", queueWith(newQueue))
	comparison, _ := compareWithHead(t, repo, "", "command: test ! -d schemareleasehook && go build -o terraform-provider-acme .")

	gaps := strings.Join(findingtest.Sentences(comparison.Gaps), "\n")
	if len(comparison.Findings) != 2 || comparison.Unseen == "" || !strings.Contains(gaps, "could not be read on the new side: the command fails once") {
		t.Errorf("%+v\n%s", comparison, gaps)
	}
}

func TestABuildThatFailsOnceStillGivesItsDeclarations(t *testing.T) {
	repo := providerRepo(t)
	repo.Write("queue/queue.go", queueWith(newQueue))
	tried := filepath.Join(t.TempDir(), "tried")
	comparison, _ := compareWithHead(t, repo, "", "command: test -f "+tried+" || ! touch "+tried+" || exit 1; go build -o terraform-provider-acme .")

	if len(comparison.Findings) != 4 || comparison.Unseen != "" {
		t.Errorf("%+v", comparison)
	}
}

func TestANewCommandHasToWorkThoughNoGoFileHasChanged(t *testing.T) {
	repo := providerRepo(t)
	repo.Write(config.File, configWith("command: go build -o terraform-provider-acme ./cmd/acme"))
	if got := outcome(t, repo, Options{}); !strings.Contains(got, "the command failed") {
		t.Error(got)
	}
}
