package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
	"github.com/schemarelease/schemarelease/internal/testkit/corpus"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

// providerRepo is a repository with one Pulumi schema.
type providerRepo struct {
	*gittest.Repo
	t *testing.T
}

const providerSchema = "provider/cmd/pulumi-resource-widgets/schema.json"

func newProviderRepo(t *testing.T) providerRepo { return providerRepo{gittest.New(t), t} }

// setInputs rewrites the schema. An input that ends in "!" is deprecated.
func (r providerRepo) setInputs(inputs string) {
	var properties []string
	for name := range strings.FieldsSeq(inputs) {
		extra := ""
		if strings.HasSuffix(name, "!") {
			extra = `, "deprecationMessage": "going"`
		}
		properties = append(properties, fmt.Sprintf(`%q: {"type": "string"%s}`, strings.TrimSuffix(name, "!"), extra))
	}
	r.Write(providerSchema, `{"name": "widgets", "resources": {"widgets:index:Widget": {"inputProperties": {`+strings.Join(properties, ",")+"}}}}")
}

func (r providerRepo) release(tag, inputs string) {
	r.setInputs(inputs)
	r.Commit("Release " + tag)
	r.Git("tag", tag)
}

func (r providerRepo) run(args ...string) commandtest.Outcome {
	r.t.Helper()
	return commandtest.Call{Dir: r.Dir}.Run(r.t, newApp, args...)
}

// pasteWaivers saves the waivers that a failing report printed, with reasons.
func (r providerRepo) pasteWaivers(failed commandtest.Outcome) {
	_, waivers, _ := strings.Cut(failed.Stdout, "give the reasons:\n")
	r.Write(config.File, strings.ReplaceAll(waivers, `reason: ""`, "reason: never had any effect"))
}

func TestCheckOnARealReleaseBranch(t *testing.T) {
	const path = "provider/cmd/pulumi-resource-eks/schema.json"
	repo := newProviderRepo(t)
	for _, tag := range []string{"v3.8.1", "v3.9.0", "v3.9.1", "v4.0.0", "v4.0.1", "v4.1.0"} {
		repo.Write(path, string(corpus.Read(t, "pulumi/eks-"+tag+".json")))
		repo.Commit("Release " + tag)
		repo.Git("tag", tag)
	}
	repo.Git("checkout", "--quiet", "-b", "release-3.9", "v3.9.1")
	repo.run("check").Expect(t, 0, "Baseline: v3.9.1 (the last release of the 3.9 line")

	bumped := regexp.MustCompile(`/aws/v6\.\d+\.\d+/`).ReplaceAll(corpus.Read(t, "pulumi/eks-v3.9.1.json"), []byte("/aws/v6.99.0/"))
	repo.Write(path, string(bumped))
	repo.Commit("Bump aws")
	repo.run("check").Expect(t, 0, "may ship as v3.9.2", "Dependencies bumped: 1")
	repo.run("check", "--version", "v3.9.2").Expect(t, 0, "v3.9.2 may ship.")

	var schema map[string]any
	if err := json.Unmarshal(bumped, &schema); err != nil {
		t.Fatal(err)
	}
	delete(schema["resources"].(map[string]any)["eks:index:Cluster"].(map[string]any)["inputProperties"].(map[string]any), "fargate")
	smaller, _ := json.Marshal(schema)
	repo.Write(path, string(smaller))
	repo.Commit("Remove an input")
	failed := repo.run("check").Expect(t, 1, "may not ship from release-3.9", "input fargate was removed")
	repo.run("check", "--version", "v4.0.0").Expect(t, 0, "Baseline: v3.9.1", "v4.0.0 is off this branch's line")
	repo.pasteWaivers(failed)
	repo.run("check").Expect(t, 0, "may ship as v3.9.2", "WAIVED", "Reason: never had any effect")
}

func TestCheckAgainstTheMergeBase(t *testing.T) {
	repo := newProviderRepo(t)
	repo.release("v1.0.0", "size")
	repo.Git("branch", "topic")
	repo.release("v1.1.0", "size colour")
	repo.Git("checkout", "--quiet", "topic")
	repo.Commit("Unrelated work")
	repo.run("check", "--base", "main").Expect(t, 0, "No changes.", "the merge base of HEAD and main")
	repo.setInputs("")
	repo.run("check", "--base", "main").Expect(t, 1, "1 breaking change.")
	repo.run("check", "--base", "main", "--fail-on", "never").Expect(t, 0, "These changes break users.")
	repo.run("check", "--base", "gone").Expect(t, 2, `run "git fetch origin gone:refs/remotes/origin/gone"`)
	repo.run("check", "--base", "master").Expect(t, 2, "--base master names no commit; the trunk here is main, so pass that")
	repo.run("check", "--base", "HEAD").Expect(t, 1, "(the commit at HEAD)")
	repo.run("check", "--base=--output=x").Expect(t, 2, "names no commit")

	repo.Git("update-ref", "refs/remotes/origin/release-1.0", "v1.0.0")
	repo.setInputs("size colour")
	repo.run("check", "--base", "release-1.0").Expect(t, 1, "A patch release takes no additions")
}

func TestCheckWhenHeadCarriesTheTag(t *testing.T) {
	repo := newProviderRepo(t)
	repo.release("v1.0.0", "size colour")
	repo.run("check").Expect(t, 0, "v1.0.0 may ship.", "this is the first release")
	repo.release("v1.1.0", "size")
	repo.Write("notes.txt", "not a schema")
	repo.run("check").Expect(t, 1, "v1.1.0 may not ship", "Baseline: v1.0.0 (HEAD is tagged v1.1.0")
	repo.run("check", "--version", "v1.1.0").Expect(t, 1, "Baseline: v1.0.0")
	repo.setInputs("size weight")
	repo.run("check").Expect(t, 0, "may ship as v1.2.0", "Baseline: v1.1.0")

	repo.setInputs("size")
	repo.Git("checkout", "--quiet", "-b", "release/v1.1")
	repo.run("check").Expect(t, 0, "may ship as v1.1.1", "Baseline: v1.1.0")
	repo.release("v1.1.1", "")
	repo.run("check").Expect(t, 1, "v1.1.1 may not ship")

	repo.Git("branch", "backport/main")
	repo.Git("checkout", "--quiet", "main")
	repo.Git("merge", "--quiet", "--no-ff", "--no-edit", "release/v1.1")
	repo.Git("checkout", "--quiet", "release/v1.1")
	repo.run("check").Expect(t, 1, "v1.1.1 may not ship")
}

func TestAVersionIsHeldAgainstItsLineOnAnyBranch(t *testing.T) {
	repo := newProviderRepo(t)
	repo.release("v1.5.0", "size")
	repo.Git("checkout", "--quiet", "-b", "elsewhere")
	repo.release("v2.0.0", "size colour")
	repo.Git("checkout", "--quiet", "main")
	repo.Commit("Go on")
	repo.run("check", "--version", "v2.0.1").Expect(t, 1, "Baseline: v2.0.0", "A patch release takes no breaking changes")
	repo.run("check", "--branch", "release-2.0").Expect(t, 1, "Baseline: v2.0.0")
	repo.run("check", "--version", "v2.1.0").Expect(t, 1, "Baseline: v2.0.0")
	repo.run("check", "--version", "v1.0.0").Expect(t, 2, "no release comes before v1.0.0, and HEAD already follows v1.5.0")
}

func TestCheckTakesTheBranchFromCI(t *testing.T) {
	repo := newProviderRepo(t)
	repo.release("v1.0.0", "size")
	repo.Git("checkout", "--quiet", "--detach")
	repo.setInputs("size colour")
	repo.Commit("Add colour")
	inSubfolder := commandtest.Call{Dir: filepath.Join(repo.Dir, "provider")}
	inSubfolder.Run(t, newApp, "check", "--format", "json").Expect(t, 0, `"nextVersion": "v1.1.0"`, `"schema": "widgets"`)
	inSubfolder.Run(t, newApp, "check", "--branch", "release-1.0").Expect(t, 1)
	for _, inSubfolder.Env = range []map[string]string{
		{"GITHUB_BASE_REF": "release-1.0"}, {"GITHUB_REF_TYPE": "branch", "GITHUB_REF_NAME": "release-1.0"}, {"CI_COMMIT_BRANCH": "release-1.0"},
	} {
		inSubfolder.Run(t, newApp, "check").Expect(t, 1, "may not ship from release-1.0")
	}
}

func TestCheckDemandsADeprecationFirst(t *testing.T) {
	repo := newProviderRepo(t)
	repo.Write(config.File, "release: {deprecatedFor: 2}")
	repo.release("v1.0.0", "keep early late never")
	repo.release("v1.1.0", "keep early! late never")
	repo.release("v1.2.0", "keep early! late! never")
	repo.setInputs("keep late! never")
	repo.run("check", "--version", "v2.0.0").Expect(t, 0)
	repo.setInputs("keep")
	repo.run("check", "--version", "v2.0.0").Expect(t, 1, "only after 2 releases with a deprecation: widgets:index:Widget.late and widgets:index:Widget.never.")
}

func TestCheckRefusesWhatItCannotJudge(t *testing.T) {
	commandtest.Call{Dir: t.TempDir()}.Run(t, newApp, "check").Expect(t, 2, "not in a git repository")
	repo := newProviderRepo(t)
	repo.run("check").Expect(t, 2, "no commit yet")
	repo.Commit("Start")
	repo.run("check").Expect(t, 2, "no schema was found")
	repo.run("check", "v1.0.0").Expect(t, 2, "name a version with --version")
	repo.run("check", "--version", "").Expect(t, 2, "is not a version")
	repo.setInputs("size")
	repo.run("check", "--version", "v3.9.2").Expect(t, 2, `run "git fetch --tags origin", or pass --first-release`)
	repo.run("check", "--version", "v3.9.2", "--first-release").Expect(t, 0, "v3.9.2 may ship.")
	repo.run("check", "--config", "gone.yaml").Expect(t, 2, "gone.yaml: no such file")
	repo.Write(".schemarelease.yml", "rules: {}")
	repo.run("check").Expect(t, 2, "rename it to .schemarelease.yaml")
	repo.Write(config.File, "\nwaiver: []")
	repo.run("check").Expect(t, 2, `.schemarelease.yaml:2: unknown key "waiver"`, `the nearest is "waivers"`)
	repo.Write(config.File, "rules:\n  property-remove: off")
	repo.run("check").Expect(t, 2, `.schemarelease.yaml:2: unknown rule "property-remove"; the nearest is "property-removed"`)
}

func TestDiffAndVersionsApplyTheConfig(t *testing.T) {
	repo := newProviderRepo(t)
	repo.release("v1.0.0", "size colour")
	repo.setInputs("size")
	sides := []string{"diff", "git:v1.0.0:" + providerSchema, providerSchema}
	repo.pasteWaivers(repo.run(sides...).Expect(t, 1))
	repo.run(sides...).Expect(t, 0, "1 waived")
	repo.Write("other.yaml", `waivers: [{subject: "*", reason: agreed, until: v2.0.0}]`)
	repo.run(append(sides, "--config", "other.yaml", "--version", "v1.1.0")...).Expect(t, 0, "Reason: agreed")
	repo.run(append(sides, "--config", "other.yaml", "--version", "v2.0.0")...).Expect(t, 1, "at other.yaml:1 has expired")

	repo.Write("crd.yaml", strings.Replace(widgetCRD("v1alpha1", "v1*"), "{type: object}", "{type: object, properties: {size: {type: string}}}", 1))
	repo.run("versions", "crd.yaml").Expect(t, 1)
	repo.Write("other.yaml", "alpha: risky")
	repo.run("versions", "crd.yaml", "--config", "other.yaml").Expect(t, 0, "1 risky")
}

func TestInit(t *testing.T) {
	repo := newProviderRepo(t)
	repo.release("v1.0.0", "size")
	repo.Write("package/crds/widget.yaml", widgetCRD("v1*"))
	repo.run("init").Expect(t, 0, "with 2 schemas", "widgets: "+providerSchema, "crds: package/crds")
	repo.run("check").Expect(t, 0, "Compared 2 schemas", "New schemas: 1")

	repo.Write(config.File, "# mine")
	repo.run("init").Expect(t, 2, "already exists")
	repo.Write("go.mod", "module example.com/acme/terraform-provider-gadgets/v2\r\n")
	repo.run("init", "--dry-run").Expect(t, 0, "path: tfprovider:bin/terraform-provider-gadgets", "command: go build -o bin/terraform-provider-gadgets .", "probe: true")
	if kept, _ := os.ReadFile(filepath.Join(repo.Dir, config.File)); string(kept) != "# mine" {
		t.Errorf("the config is now %q", kept)
	}
}

func TestTheExamplesInAStarterConfigAreValid(t *testing.T) {
	starter := newProviderRepo(t).run("init", "--dry-run").Expect(t, 0).Stdout
	cfg, err := config.Parse("starter", regexp.MustCompile(`(?m)^# ([a-z ])`).ReplaceAll([]byte(starter), []byte("$1")))
	if err != nil || len(cfg.Schemas) != 2 || len(cfg.Rules) != 1 || len(cfg.Waivers) != 1 {
		t.Fatalf("%+v, %v", cfg, err)
	}
}

func TestTheHelpMentionsTheProbeOnlyWhereOneRuns(t *testing.T) {
	for _, command := range []string{"check", "diff", "versions", "k8s scan"} {
		args := append(strings.Fields(command), "--help")
		help := commandtest.Call{}.Run(t, newApp, args...).Expect(t, 0, "--all").Stdout
		runsProbe := command == "check" || command == "diff"
		if strings.Contains(help, "a probe") != runsProbe {
			t.Errorf("the help of %s is:\n%s", command, help)
		}
	}
}
