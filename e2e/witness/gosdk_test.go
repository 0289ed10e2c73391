//go:build e2e

package witness

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/schemarelease/schemarelease/e2e/gosdk"
	"github.com/schemarelease/schemarelease/internal/diff/rulecase"
)

const thisPackage = "github.com/schemarelease/schemarelease/e2e/witness"

// goTree is Go source that the go command sees below this package, through an overlay.
// So it builds with this module's dependencies, and its paths are stable for the build cache.
type goTree map[string]string

func goSDKTrial(t *testing.T, witnesses []rulecase.Witness) trial {
	tree, refusals := goTree{}, map[string]error{}
	var programs []string
	for _, w := range witnesses {
		for _, spec := range []string{w.Case.Before, w.Case.After} {
			if _, done := refusals[sdkRoot(spec)]; !done {
				refusals[sdkRoot(spec)] = tree.addSDKs(sdkRoot(spec), asJSON(t, spec))
			}
			tree.add(sdkRoot(spec), path.Join(digest(w.Program), "program.go"), goFile(w.Program))
			programs = append(programs, programDir(spec, w))
		}
	}
	maps.Copy(refusals, tree.compile(t, programs))
	return func(_ *testing.T, w rulecase.Witness) (underOld, underNew error) {
		under := func(spec string) error {
			if err := refusals[sdkRoot(spec)]; err != nil {
				return err
			}
			return refusals[programDir(spec, w)]
		}
		return under(w.Case.Before), under(w.Case.After)
	}
}

func digest(text string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(text))) }

func sdkRoot(spec string) string { return "generated/" + digest(spec) }

func programDir(spec string, w rulecase.Witness) string {
	return sdkRoot(spec) + "/" + digest(w.Program)
}

// goFile completes a witness with the imports that it takes for granted.
func goFile(declarations string) string {
	head := "package program\n"
	for _, imported := range []string{"github.com/pulumi/pulumi/sdk/v3/go/pulumi", "example.com/pulumi-acme/sdk/go/acme"} {
		name := path.Base(imported)
		if strings.Contains(declarations, name+".") && !strings.Contains(declarations, "/"+name+`"`) {
			head += fmt.Sprintf("import %q\n", imported)
		}
	}
	return head + declarations
}

// add moves a file below root, with its imports of the cases' SDKs, which all live at example.com.
func (g goTree) add(root, name, source string) {
	g[path.Join(root, name)] = strings.ReplaceAll(source, `"example.com/`, `"`+thisPackage+"/"+root+"/example.com/")
}

// addSDKs generates the SDK of a schema, and of the packages that it refers to.
func (g goTree) addSDKs(root, specJSON string) error {
	loader := &vaultLoader{}
	pkg, err := gosdk.Bind([]byte(specJSON), loader)
	if err != nil {
		return err
	}
	for _, pkg := range append(loader.loaded, pkg) {
		files, err := gosdk.Generate(pkg)
		if err != nil {
			return err
		}
		for name, source := range files {
			g.add(root, name, source)
		}
	}
	return nil
}

// vaultLoader serves any version of the one package that cases depend on.
// As Go demands, its import path holds its major version.
type vaultLoader struct{ loaded []*schema.Package }

func (l *vaultLoader) LoadPackage(_ string, version *semver.Version) (*schema.Package, error) {
	pkg, err := gosdk.Bind(fmt.Appendf(nil, `{"name": "vault", "version": "%s", "meta": {"moduleFormat": "(.*)(?:/[^/]*)"},
		"resources": {"vault:kms/key:Key": {}},
		"language": {"go": {"generateResourceContainerTypes": true, "importBasePath": "example.com/vault/sdk/v%d/go/vault"}}}`, version, version.Major), l)
	l.loaded = append(l.loaded, pkg)
	return pkg, err
}

func (l *vaultLoader) LoadPackageV2(_ context.Context, wanted *schema.PackageDescriptor) (*schema.Package, error) {
	return l.LoadPackage(wanted.Name, wanted.Version)
}

// compile builds the folders in one run, and returns the errors of each. It uses go list -export,
// which compiles as go build does, but carries on past a package that has a missing import.
func (g goTree) compile(t *testing.T, dirs []string) map[string]error {
	args := []string{"list", "-e", "-export", "-json=ImportPath,Export,Error,DepsErrors", "-overlay=" + g.overlay(t)}
	refusals := map[string]error{}
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		args, refusals[dir] = append(args, "./"+dir), errors.New("the go command did not compile it")
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Env, cmd.Stderr = append(cmd.Environ(), "GOPROXY=off"), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go list: %v\n%s", err, &stderr)
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var listed listedPackage
		must(t, decoder.Decode(&listed))
		refusals[strings.TrimPrefix(listed.ImportPath, thisPackage+"/")] = listed.refusal()
	}
	return refusals
}

func (g goTree) overlay(t *testing.T) string {
	dir, replace := t.TempDir(), map[string]string{}
	for name, source := range g {
		replace[name] = filepath.Join(dir, digest(name))
		write(t, replace[name], source)
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	must(t, err)
	write(t, filepath.Join(dir, "overlay.json"), string(overlay))
	return filepath.Join(dir, "overlay.json")
}

type listedPackage struct {
	ImportPath, Export string
	Error              *struct{ Err string }
	DepsErrors         []*struct{ Err string }
}

// refusal gives the package's errors, with import paths as the witness wrote them.
func (p listedPackage) refusal() error {
	var message string
	for _, failure := range append(p.DepsErrors, p.Error) {
		if failure != nil {
			message += failure.Err + "\n"
		}
	}
	if message == "" && p.Export != "" {
		return nil
	}
	return errors.New(strings.ReplaceAll(message, path.Dir(p.ImportPath)+"/", ""))
}
