//go:build e2e

// Sdkproof checks schemadiff against the Go SDKs that Pulumi generates. For each two consecutive releases in
// the clones that it is given, apidiff lists the SDK's incompatible changes.
// Each must have a finding, or a known reason why it breaks no program.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/types"
	"maps"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// main checks the releases of each clone that the arguments name, and prints how often each outcome occurred.
// It exits with 1 if schemadiff missed an incompatible change in a Go SDK.
func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: sdkproof CLONE...")
		os.Exit(2)
	}

	totals := &tally{counts: map[string]int{}}
	var clones errgroup.Group
	clones.SetLimit(runtime.GOMAXPROCS(0))
	for _, dir := range os.Args[1:] {
		clones.Go(func() error { return checkReleases(context.Background(), git.Repo{Dir: dir}, totals) })
	}
	if err := clones.Wait(); err != nil {
		fmt.Fprintln(os.Stderr, "sdkproof:", err)
		os.Exit(2)
	}

	for _, detail := range totals.details {
		fmt.Println(detail)
	}
	for _, outcome := range slices.Sorted(maps.Keys(totals.counts)) {
		fmt.Printf("%7d  %s\n", totals.counts[outcome], outcome)
	}
	if totals.counts[missed] > 0 {
		os.Exit(1)
	}
}

// These outcomes are counted, as is each reason why a change is harmless.
const (
	compared     = "releases compared"
	notGenerated = "releases whose SDK could not be made"
	reported     = "changes with a finding above safe"
	missed       = "changes with no finding and no reason"
	unconfirmed  = "findings that name Go, where apidiff sees no change"
)

// tally counts the outcomes of all clones, which are checked at the same time.
type tally struct {
	sync.Mutex
	counts  map[string]int
	details []string
}

// add counts an outcome. A detail is given for one that someone should look at, and is kept for the report.
func (t *tally) add(outcome, detail string) {
	t.Lock()
	defer t.Unlock()
	t.counts[outcome]++
	if detail != "" {
		t.details = append(t.details, detail+" ("+outcome+")")
	}
}

// release is one tag's schema, and the SDK that is made of it.
type release struct {
	name   string
	schema *schema.Schema
	// spec is the schema as it is given to the generator.
	spec string
	sdk  api
}

// checkReleases goes through a provider repository's stable releases in order, and checks schemadiff's findings
// between each two against the changes in their Go SDKs. It skips a release with no schema or no SDK.
func checkReleases(ctx context.Context, repo git.Repo, totals *tally) error {
	releases, err := versioning.History{Repo: repo}.Releases(ctx, "", true)
	if err != nil {
		return err
	}
	dependencies := newDependencies(ctx)

	var previous release
	for _, tag := range releases.All {
		if tag.IsPrerelease() {
			continue
		}
		current, err := loadRelease(ctx, tree.At(repo, tag.Commit, tag.Name), previous, dependencies)
		if errors.Is(err, errNoSchema) {
			continue
		}
		if err != nil {
			firstLine, _, _ := strings.Cut(err.Error(), "\n")
			totals.add(notGenerated, fmt.Sprintf("%s %s: %.200s", repo.Dir, tag.Name, firstLine))
			continue
		}
		current.name = tag.Name

		if previous.sdk != nil {
			title := repo.Dir + " " + previous.name + " → " + current.name
			result, err := diff.Compare(previous.schema, current.schema)
			if err != nil {
				return fmt.Errorf("%s: %w", title, err)
			}
			judge(title, previous, current, result.Findings, totals)
		}
		previous = current
	}
	return nil
}

var errNoSchema = errors.New("there is no schema")

// loadRelease finds the Pulumi schema among a tag's files, and generates its Go SDK.
// It returns errNoSchema if the tag has none.
func loadRelease(ctx context.Context, files *tree.Tree, previous release, dependencies types.Importer) (release, error) {
	schemas, err := discover.WithUsual(ctx, files, ".", nil)
	if err != nil {
		return release{}, err
	}
	if len(schemas) == 0 {
		return release{}, errNoSchema
	}

	raw, err := files.ReadFile(ctx, schemas[0].Path)
	if err != nil {
		return release{}, err
	}
	return newRelease(source.File{Name: schemas[0].Path, Data: raw}, previous, dependencies)
}

// newRelease loads a Pulumi schema and generates its Go SDK.
// Generating is slow, so it takes the previous release's SDK if the generator would get the same input.
func newRelease(file source.File, previous release, dependencies types.Importer) (release, error) {
	loaded, err := compare.Load(source.Set{Files: []source.File{file}})
	if err != nil {
		return release{}, err
	}
	spec, err := generatorInput(loaded.Root.Raw)
	if err != nil {
		return release{}, err
	}

	if spec == previous.spec {
		return release{schema: loaded, spec: spec, sdk: previous.sdk}, nil
	}
	sdk, err := generateAPI([]byte(spec), dependencies)
	return release{schema: loaded, spec: spec, sdk: sdk}, err
}

// description matches a description in a schema's JSON with its key, such as `"description": "A queue."`.
var description = regexp.MustCompile(`"description": *"(?:[^"\\]|\\.)*"`)

// generatorInput rewrites a Pulumi schema so that the Go SDKs of two releases can be compared. It moves the SDK to
// sdkRoot, and drops the version and the other languages' settings.
// It also empties the descriptions, which take most of the generator's time.
func generatorInput(specJSON []byte) (string, error) {
	var spec map[string]json.RawMessage
	if err := json.Unmarshal(description.ReplaceAll(specJSON, []byte(`"description":""`)), &spec); err != nil {
		return "", err
	}
	delete(spec, "version")

	var languages struct{ Go map[string]json.RawMessage }
	_ = json.Unmarshal(spec["language"], &languages) // It may be absent.
	goSettings := map[string]json.RawMessage{}
	maps.Copy(goSettings, languages.Go)
	goSettings["importBasePath"] = json.RawMessage(`"` + sdkRoot + `"`)
	delete(goSettings, "rootPackageName")
	// What was decoded from JSON always encodes.
	spec["language"], _ = json.Marshal(map[string]map[string]json.RawMessage{"go": goSettings})

	encoded, err := json.Marshal(spec)
	return string(encoded), err
}

// judge counts each incompatible change between two releases' Go SDKs as reported by one of the findings,
// as harmless for a known reason, or as missed. It also counts the findings that name Go and match no change.
func judge(title string, before, after release, findings []finding.Finding, totals *tally) {
	totals.add(compared, "")
	var changes []incompatibility
	if before.spec != after.spec {
		changes = incompatibilities(before.sdk, after.sdk)
	}

	m := newMatcher(before.schema, findings)
	for _, change := range changes {
		hasFinding := m.confirmFindings(change)
		if hasFinding || m.followsRenamedType(change) {
			totals.add(reported, "")
		} else if reason := m.harmlessReason(change); reason != "" {
			totals.add("changes with a reason: "+reason, "")
		} else {
			totals.add(missed, title+": "+change.String())
		}
	}

	for _, f := range m.unconfirmed() {
		totals.add(unconfirmed, title+": "+f.Subject.Name+": "+phrase.Message(f))
	}
}
