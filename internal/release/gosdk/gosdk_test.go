package gosdk_test

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/gosdk"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// repository is the start of every sample's paths. Its ".git" has the go command ask git, and no web server.
const repository = "acme.invalid/acme.git"

// sample is a release of a repository with one Go module and one Go package. Its Go paths follow the repository's.
type sample struct {
	name, version               string
	moduleFolder, packageFolder string
	module, importPath          string
	want                        []finding.RuleID
}

var (
	mismatched = []finding.RuleID{finding.GoModuleMismatched}
	wrongMajor = []finding.RuleID{finding.GoModuleWrongMajor}
	both       = slices.Concat(mismatched, wrongMajor)
)

var samples = []sample{
	{"v0", "v0.3.0", "sdk", "sdk/go/acme", "/sdk", "/sdk/go/acme", nil},
	{"v1", "v1.0.0", "sdk", "sdk/go/acme", "/sdk", "/sdk/go/acme", nil},
	{"both moved", "v2.0.0", "sdk", "sdk/go/acme", "/sdk/v2", "/sdk/v2/go/acme", nil},
	{"a pre-release", "v2.0.0-rc.1", "sdk", "sdk/go/acme", "/sdk/v2", "/sdk/v2/go/acme", nil},
	{"neither moved", "v2.0.0", "sdk", "sdk/go/acme", "/sdk", "/sdk/go/acme", wrongMajor},
	{"neither moved for a pre-release", "v3.0.0-rc.1", "sdk", "sdk/go/acme", "/sdk/v2", "/sdk/v2/go/acme", wrongMajor},
	{"both moved too early", "v1.5.0", "sdk", "sdk/go/acme", "/sdk/v2", "/sdk/v2/go/acme", wrongMajor},
	{"a suffix for v1", "v1.0.0", "sdk", "sdk/go/acme", "/sdk/v1", "/sdk/v1/go/acme", wrongMajor},
	{"only the schema moved", "v2.0.0", "sdk", "sdk/go/acme", "/sdk", "/sdk/v2/go/acme", both},
	{"only the module moved", "v2.0.0", "sdk", "sdk/go/acme", "/sdk/v2", "/sdk/go/acme", mismatched},
	{"the version in the wrong place", "v2.0.0", "sdk", "sdk/go/acme", "/sdk/v2", "/sdk/go/v2/acme", mismatched},
	{"another repository", "v1.0.0", "sdk", "sdk/go/acme", "/sdk", "-renamed/sdk/go/acme", mismatched},
	{"at the root", "v2.0.0", ".", "sdk/go/acme", "/v2", "/v2/sdk/go/acme", nil},
	{"stale at the root", "v2.0.0", ".", "sdk/go/acme", "", "/sdk/v2/go/acme", both},
	{"deeper", "v3.0.0", "sdk/go", "sdk/go/acme", "/sdk/go/v3", "/sdk/go/v3/acme", nil},
	{"stale and deeper", "v3.0.0", "sdk/go", "sdk/go/acme", "/sdk/go/v2", "/sdk/go/v3/acme", both},
	{"in the package", "v2.0.0", "sdk/go/acme", "sdk/go/acme", "/sdk/go/acme/v2", "/sdk/go/acme/v2", nil},
	{"in a folder for the version", "v2.0.0", "sdk/v2", "sdk/v2/go/acme", "/sdk/v2", "/sdk/v2/go/acme", nil},
}

// find commits a repository's files, and looks for the SDK of a package with the given setting.
func find(t *testing.T, repo *gittest.Repo, importPath schema.Import) (*gosdk.SDK, error) {
	t.Helper()
	importPath.Language = schema.Go
	importPath.Setting = "importBasePath"
	files := tree.At(git.Repo{Dir: repo.Dir}, repo.Commit("Release"), "HEAD")
	return gosdk.Find(t.Context(), files, schema.Package{Name: "acme", Imports: []schema.Import{importPath}})
}

func TestDefectsAreTheReleasesThatGoCannotFetch(t *testing.T) {
	for _, s := range samples {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			repo := gittest.New(t)
			repo.Write(path.Join(s.moduleFolder, "go.mod"), "module "+repository+s.module+"\n")
			repo.Write(path.Join(s.packageFolder, "queue.go"), "package acme\n")
			sdk, err := find(t, repo, schema.Import{Given: repository + s.importPath})
			if sdk == nil {
				t.Fatalf("no SDK was found: %v", err)
			}

			version, _ := versioning.ParseTag(s.version)
			got := lists.Map(sdk.Defects(version), func(f finding.Finding) finding.RuleID { return f.Rule })
			if !slices.Equal(got, s.want) {
				t.Errorf("the defects are %v, want %v", got, s.want)
			}
			if problem := s.fetch(t, repo); (problem == "") != (len(got) == 0) {
				t.Errorf("the defects are %v, but the go command says: %s", got, cmp.Or(problem, "fetched"))
			}
		})
	}
}

// fetch tags the sample and has the go command download its module, from the folder on disk. It returns why that does
// not give the package at the import path, or "" if it does.
func (s sample) fetch(t *testing.T, repo *gittest.Repo) (problem string) {
	t.Helper()
	repo.Git("tag", path.Join(strings.TrimSuffix(s.moduleFolder, "/v2"), s.version))

	scratch := t.TempDir()
	gitConfig := filepath.Join(scratch, "gitconfig")
	redirect := "[url \"file://" + filepath.ToSlash(repo.Dir) + "\"]\n" +
		"insteadOf = https://acme.invalid/acme\ninsteadOf = https://acme.invalid/acme.git\n"
	if err := os.WriteFile(gitConfig, []byte(redirect), 0o644); err != nil {
		t.Fatal(err)
	}

	download := exec.Command("go", "mod", "download", "-json", repository+s.module+"@"+s.version)
	download.Dir = scratch
	download.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+gitConfig, "GIT_ALLOW_PROTOCOL=https:file", "GOPROXY=direct",
		"GOSUMDB=off", "GOVCS=*:git", "GOTOOLCHAIN=local", "GOFLAGS=-modcacherw", "GOMODCACHE="+filepath.Join(scratch, "modules"))
	printed, err := download.Output()
	var module struct{ Dir string }
	if err != nil || json.Unmarshal(printed, &module) != nil {
		return "no download: " + string(printed)
	}

	folder, isInModule := strings.CutPrefix(s.importPath, s.module)
	if _, err := os.Stat(filepath.Join(module.Dir, folder, "queue.go")); !isInModule || err != nil {
		return "the module has no such package"
	}
	return ""
}

func TestOnlyTheSDKsOwnModuleIsFound(t *testing.T) {
	stated := schema.Import{Given: "example.com/acme/sdk/v2/go/acme"}
	for name, c := range map[string]struct {
		files      map[string]string
		importPath schema.Import
		want       string
	}{
		"no module": {map[string]string{"sdk/go/acme/queue.go": ""}, stated, ""},
		"the provider's modules": {
			map[string]string{"go.mod": "module example.com/acme", "provider/go.mod": "module example.com/acme/provider"}, stated, "",
		},
		"a folder with the owner's name": {map[string]string{"acme/go.mod": "module example.com/acme/acme"}, stated, ""},
		"an SDK in another repository": {
			map[string]string{"sdk/go.mod": "module example.com/acme/sdk"}, schema.Import{Given: "example.com/acme-go/v2/acme"}, "",
		},
		"SDKs for other languages only": {
			map[string]string{"sdk/go.mod": "module example.com/acme/sdk", "sdk/nodejs/index.ts": ""},
			schema.Import{Default: "example.com/acme/sdk/go/acme"}, "",
		},
		"the deepest of several": {
			map[string]string{
				"go.mod": "module example.com/acme", "sdk/go.mod": "module example.com/acme/sdk", "sdk/python/go.mod": "module fake",
				"sdk/go/acme/queue.go": "",
			},
			stated, "sdk/go.mod",
		},
	} {
		t.Run(name, func(t *testing.T) {
			repo := gittest.New(t)
			for file, content := range c.files {
				repo.Write(file, content)
			}
			sdk, err := find(t, repo, c.importPath)
			if got := cmp.Or(sdk, &gosdk.SDK{}).File; got != c.want || err != nil {
				t.Errorf("found %q with the error %v, want %q", got, err, c.want)
			}
		})
	}
}

func TestACalendarVersionAsksForNoOtherModule(t *testing.T) {
	sdk := &gosdk.SDK{Module: "example.com/acme/sdk"}
	version, _ := versioning.ParseTag("v2026.1.0")
	if got := sdk.ModuleFor(version); got != sdk.Module {
		t.Errorf("the version needs %s", got)
	}
}
