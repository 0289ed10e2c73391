package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

const changieWithComponents = `changesDir: .changes
unreleasedDir: unreleased
changelogPath: CHANGELOG.md
versionFormat: '## {{.Version}}'
componentFormat: '### {{.Component}}'
kindFormat: '%s'
changeFormat: '* {{.Body}}{{if .Custom.PR}} (#{{.Custom.PR}}){{end}}'
components: [api, cli]
kinds: [{label: Added, auto: minor}, {label: Fixed, auto: patch}]
custom: [{key: PR, type: int, optional: true}]
newlines: {endOfVersion: 1}
`

// fragment is one of changie's, drawn from so few values that many look like duplicates of each other.
type fragment struct {
	path, component, kind, body, number string
	// commit added it, and is empty until then. isReverted says that git revert has removed it.
	commit     string
	isReverted bool
}

// entry is the fragment as entriesIn lists it.
func (f fragment) entry() string {
	return strings.TrimSuffix(fmt.Sprintf("%s/%s/* %s (#%s)", f.component, f.kind, f.body, f.number), " (#)")
}

// entriesIn lists a changelog's items, each after its component and its kind.
func entriesIn(changelog string) []string {
	var entries []string
	var component, kind string
	for line := range strings.SplitSeq(changelog, "\n") {
		switch title := strings.Trim(line, "#* "); {
		case title == "api", title == "cli":
			component = title
		case title == "Added", title == "Fixed":
			kind = title
		case strings.HasPrefix(line, "* "):
			entries = append(entries, component+"/"+kind+"/"+line)
		}
	}
	return entries
}

// fragmentGame makes random moves in a repository that uses changie.
type fragmentGame struct {
	*gittest.Repo
	t         *testing.T
	random    *rand.Rand
	fragments []*fragment
}

func (g *fragmentGame) oneOf(choices ...string) string { return choices[g.random.IntN(len(choices))] }

func (g *fragmentGame) isOnDisk(f *fragment) bool {
	_, err := os.Stat(filepath.Join(g.Dir, f.path))
	return err == nil
}

func (g *fragmentGame) changelog() string { return filetest.Read(g.t, g.Dir, "CHANGELOG.md") }

func (g *fragmentGame) add() *fragment {
	f := &fragment{
		path:      fmt.Sprintf(".changes/unreleased/%d.yaml", len(g.fragments)),
		component: g.oneOf("api", "cli"),
		kind:      g.oneOf("Added", "Fixed", "Fixed"),
		body:      g.oneOf("Retry if size > 1", "Retry if size < 1", "Retry"),
		number:    g.oneOf("", "7", "8"),
	}
	g.Write(f.path, fmt.Sprintf("{component: %s, kind: %s, body: %q, custom: {PR: %q}}\n", f.component, f.kind, f.body, f.number))
	g.fragments = append(g.fragments, f)
	return f
}

func (g *fragmentGame) addAndCommit() {
	f := g.add()
	g.Git("add", f.path)
	g.Git("commit", "--quiet", "--message", strings.TrimSuffix("Mend retries (#"+f.number+")", " (#)"))
	f.commit = g.Git("rev-parse", "HEAD")
}

// revert undoes the commit of a fragment that is still waiting, if there is one.
func (g *fragmentGame) revert() {
	for _, f := range slices.Backward(g.fragments) {
		if f.commit != "" && g.isOnDisk(f) {
			g.Git("revert", "--no-edit", f.commit)
			f.isReverted = true
			return
		}
	}
}

// claimARevert makes a commit that calls itself a revert, and leaves every fragment where it is.
func (g *fragmentGame) claimARevert() {
	title := g.oneOf("Mend retries", "Mend retries (#7)", "Mend retries (#8)")
	g.Git("commit", "--quiet", "--allow-empty", "--message", `Revert "`+title+`"`)
}

func (g *fragmentGame) prepare() {
	commandtest.Call{Dir: g.Dir}.Run(g.t, newApp, "prepare", "--offline").Expect(g.t, 0)

	entries := entriesIn(g.changelog())
	for _, f := range g.fragments {
		if !f.isReverted && !g.isOnDisk(f) && !slices.Contains(entries, f.entry()) {
			g.t.Fatalf("%s is gone, and the changelog lacks %s:\n%s\n%s", f.path, f.entry(), g.changelog(), g.Git("log", "--oneline", "--decorate"))
		}
	}
}

var topVersion = regexp.MustCompile(`## (v\S+)`)

func (g *fragmentGame) release() {
	g.prepare()
	version := topVersion.FindStringSubmatch(g.changelog())[1]
	if g.Git("tag", "--list", version) == "" {
		g.Commit("Release " + version)
		g.Git("tag", version)
	}
}

func TestNoOrderOfFragmentsRevertsAndPreparesLosesText(t *testing.T) {
	const games, movesInAGame = 24, 16
	for seed := range uint64(games) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			g := &fragmentGame{Repo: gittest.New(t), t: t, random: rand.New(rand.NewPCG(seed, 0))}
			g.Write(".changie.yaml", fmt.Sprintf(changieWithComponents, g.oneOf("#### {{.Kind}}", "**{{.Kind}}**")))
			g.Write(".changes/v1.0.0.md", "## v1.0.0\n")
			g.Write("CHANGELOG.md", "## v1.0.0\n")
			g.Commit("Start")
			g.Git("tag", "v1.0.0")

			moves := []func(){
				func() { g.add() }, func() { g.add() }, g.addAndCommit, g.addAndCommit, g.addAndCommit,
				g.revert, g.claimARevert, g.prepare, g.prepare, g.release, func() { g.Commit("Save the work") },
			}
			for range movesInAGame {
				moves[g.random.IntN(len(moves))]()
			}
			g.prepare()
		})
	}
}
