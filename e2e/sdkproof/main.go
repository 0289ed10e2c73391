//go:build e2e

// Sdkproof holds schemadiff to the Go SDKs that Pulumi generates. For each two consecutive releases in
// the clones that it is given, apidiff lists the incompatible changes. Each needs a finding, or one of the reasons.
package main

import (
	"cmp"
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
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: sdkproof CLONE...")
		os.Exit(2)
	}
	totals := &tally{counts: map[string]int{}}
	var clones errgroup.Group
	clones.SetLimit(runtime.GOMAXPROCS(0))
	for _, dir := range os.Args[1:] {
		clones.Go(func() error { return prove(context.Background(), git.Repo{Dir: dir}, totals) })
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

// The outcomes that are counted, beside the reasons.
const (
	compared     = "releases compared"
	notGenerated = "releases whose SDK could not be made"
	reported     = "changes with a finding above safe"
	missed       = "changes with no finding and no reason"
	unconfirmed  = "findings that name Go, where apidiff sees no change"
)

type tally struct {
	sync.Mutex
	counts  map[string]int
	details []string
}

// add counts an outcome, and keeps the detail of one that needs a look.
func (t *tally) add(outcome, detail string) {
	t.Lock()
	defer t.Unlock()
	if t.counts[outcome]++; detail != "" {
		t.details = append(t.details, detail+" ("+outcome+")")
	}
}

// release is one tag's schema, and the SDK that is made of it.
type release struct {
	name   string
	schema *schema.Schema
	spec   string
	sdk    api
}

func prove(ctx context.Context, repo git.Repo, totals *tally) error {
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
		current, err := load(ctx, tree.At(repo, tag.Commit, tag.Name), previous, dependencies)
		switch current.name = tag.Name; {
		case errors.Is(err, errNoSchema):
			continue
		case err != nil:
			cause, _, _ := strings.Cut(err.Error(), "\n")
			totals.add(notGenerated, fmt.Sprintf("%s %s: %.200s", repo.Dir, tag.Name, cause))
			continue
		case previous.sdk != nil:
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

func load(ctx context.Context, in *tree.Tree, previous release, dependencies types.Importer) (r release, err error) {
	schemas, err := discover.WithUsual(ctx, in, ".", nil)
	if err != nil || len(schemas) == 0 {
		return r, cmp.Or(err, errNoSchema)
	}
	raw, err := in.ReadFile(ctx, schemas[0].Path)
	if err != nil {
		return r, err
	}
	return newRelease(source.File{Name: schemas[0].Path, Data: raw}, previous, dependencies)
}

func newRelease(file source.File, previous release, dependencies types.Importer) (r release, err error) {
	if r.schema, err = compare.Load(source.Set{Files: []source.File{file}}); err != nil {
		return r, err
	}
	if r.spec, err = forTheGenerator(r.schema.Root.Raw); err != nil {
		return r, err
	}
	if r.sdk = previous.sdk; r.spec != previous.spec {
		r.sdk, err = generate([]byte(r.spec), dependencies)
	}
	return r, err
}

var description = regexp.MustCompile(`"description": *"(?:[^"\\]|\\.)*"`)

// forTheGenerator moves a schema's SDK to sdkRoot, and drops its descriptions, which take most of the generator's time.
func forTheGenerator(specJSON []byte) (string, error) {
	var spec map[string]json.RawMessage
	var languages struct{ Go map[string]json.RawMessage }
	if err := json.Unmarshal(description.ReplaceAll(specJSON, []byte(`"description":""`)), &spec); err != nil {
		return "", err
	}
	_ = json.Unmarshal(spec["language"], &languages) // It may be absent.
	settings := map[string]json.RawMessage{}
	maps.Copy(settings, languages.Go)
	settings["importBasePath"] = json.RawMessage(`"` + sdkRoot + `"`)
	delete(settings, "rootPackageName")
	delete(spec, "version")
	spec["language"], _ = json.Marshal(map[string]map[string]json.RawMessage{"go": settings}) // What was decoded encodes.
	encoded, err := json.Marshal(spec)
	return string(encoded), err
}

func judge(title string, before, after release, findings []diff.Finding, totals *tally) {
	totals.add(compared, "")
	var changes []incompatibility
	if before.spec != after.spec {
		changes = incompatibilities(before.sdk, after.sdk)
	}
	a := newAccount(before.schema, findings)
	for _, change := range changes {
		if a.reports(change) || a.followsItsType(change) {
			totals.add(reported, "")
		} else if reason := a.reasonFor(change); reason != "" {
			totals.add("changes with a reason: "+reason, "")
		} else {
			totals.add(missed, title+": "+change.String())
		}
	}
	for _, finding := range a.unconfirmed() {
		totals.add(unconfirmed, title+": "+finding.Subject+": "+finding.Message)
	}
}
