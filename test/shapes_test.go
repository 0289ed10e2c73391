package programs_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
)

// workRepo is a repository in which each command runs a day after the last.
type workRepo struct {
	t         *testing.T
	dir       string
	variables []string
	day       int
}

func newWorkRepo(t *testing.T) *workRepo {
	r := &workRepo{t: t, dir: t.TempDir(), variables: environment(t)}
	r.run("git init --quiet --initial-branch=main")
	return r
}

// run gives both streams of a command that could run, whatever its verdict.
func (r *workRepo) run(line string, more ...string) (stdout, stderr string) {
	r.t.Helper()
	words := append(strings.Fields(line), more...)
	if words[0] != "git" {
		words[0] = filepath.Join(binDir, words[0])
	}
	r.day++
	date := fmt.Sprintf("%d +0000", 1_700_000_000+r.day*86400)
	var out, errs bytes.Buffer
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.Env = r.dir, &out, &errs, append([]string{"GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date}, r.variables...)
	if err := cmd.Run(); err != nil && (words[0] == "git" || cmd.ProcessState.ExitCode() != 1) {
		r.t.Fatalf("%s: %v\n%s%s", line, err, &out, &errs)
	}
	return out.String(), errs.String()
}

func (r *workRepo) write(path, content string) {
	r.t.Helper()
	filetest.Write(r.t, filepath.Join(r.dir, path), content)
}

// play takes steps such as "work a b; tag v1.0.0; cut release-1.0". work commits a schema with those inputs.
func (r *workRepo) play(steps string) {
	r.t.Helper()
	for step := range strings.SplitSeq(steps, ";") {
		switch verb, rest, _ := strings.Cut(strings.TrimSpace(step), " "); verb {
		case "work":
			r.write("schema.json", actionstest.Schema(strings.Fields(rest)...))
			r.run("git add --all")
			r.run("git commit --quiet --allow-empty --message Work")
		case "config":
			r.write(".schemarelease.yaml", rest)
		case "cut":
			r.run("git switch --quiet --create " + rest)
		case "merge":
			r.run("git merge --quiet --no-ff --no-edit " + rest)
		case "clone":
			origin := r.dir
			r.dir = r.t.TempDir()
			r.run("git clone --quiet", origin, ".")
		default:
			r.run("git " + verb + " " + rest)
		}
	}
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return value
}

func found(pattern, text string) string {
	if match := regexp.MustCompile(pattern).FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

const (
	onTrunk    = "work a; tag v1.0.0; work a b; tag v1.1.0"
	onBranches = "work a; cut release-1.0; work a; tag v1.0.0; switch main; work a b; cut release-1.1; work a b; tag v1.1.0; work a b; tag v1.1.1; switch main; work a b"
	gitFlow    = "work a; tag v1.0.0; cut develop; work a b; cut release/1.1.0; work a b; switch main; merge release/1.1.0; tag v1.1.0; " +
		"switch develop; merge release/1.1.0; branch --delete release/1.1.0"
)

// TestEveryCommandGivesOneAnswer makes a change on a topic branch, merges it and tags it, and asks at each stage.
func TestEveryCommandGivesOneAnswer(t *testing.T) {
	for name, c := range map[string]struct{ steps, branch, change, previous, next, bump string }{
		"tags on the trunk":             {onTrunk, "main", "a b c", "v1.1.0", "v1.2.0", "minor"},
		"a break on the trunk":          {onTrunk, "main", "a", "v1.1.0", "v2.0.0", "major"},
		"a break before 1.0":            {"work a b; tag v0.4.2", "main", "a", "v0.4.2", "v0.5.0", "minor"},
		"tags on release branches":      {onBranches, "main", "a b c", "v1.1.0", "v1.2.0", "minor"},
		"a break of a branch's release": {onBranches, "main", "a", "v1.1.0", "v2.0.0", "major"},
		"tags on both":                  {"work a; tag v0.9.0; " + onBranches, "main", "a b c", "v1.1.0", "v1.2.0", "minor"},
		"a trunk still at the fork":     {"work a; tag v1.0.0; work a b; cut release-1.1; work a b; tag v1.1.0; switch main", "main", "a b c", "v1.1.0", "v1.2.0", "minor"},
		"a new release branch":          {onBranches + "; cut release-1.2", "release-1.2", "a b c", "v1.1.0", "v1.2.0", "minor"},
		"a patch": {
			"config release: {patchAdditions: true}; " + onBranches + "; switch release-1.1", "release-1.1", "a b c", "v1.1.1", "v1.1.2", "patch",
		},
		"a backport to an old line": {
			"config release: {patchAdditions: true}; " + onBranches + "; switch release-1.0", "release-1.0", "a c", "v1.0.0", "v1.0.1", "patch",
		},
		"a trunk beside a backport": {onTrunk + "; cut release-1.1; work a b c; tag v1.1.1; switch main", "main", "a b c", "v1.1.0", "v1.2.0", "minor"},
		"a branch that keeps an old major": {
			onTrunk + "; branch legacy; work a; cut release-2.0; work a; tag v2.0.0; switch legacy", "legacy", "a b c", "v1.1.0", "v1.2.0", "minor",
		},
		"a trunk that goes on with an old major": {
			"work a; tag v1.0.0; cut next; work z; tag v2.0.0; switch main; work a b; tag v1.1.0", "main", "a b c", "v1.1.0", "v1.2.0", "minor",
		},
		"git-flow": {gitFlow, "develop", "a b c", "v1.1.0", "v1.2.0", "minor"},
		"git-flow with a hotfix": {
			gitFlow + "; switch main; cut hotfix/1.1.1; work a b fix; switch main; merge hotfix/1.1.1; tag v1.1.1; switch develop; merge hotfix/1.1.1",
			"develop", "a b fix c", "v1.1.1", "v1.2.0", "minor",
		},
		"a trunk of another name":      {"work a; tag v1.0.0; cut dev; work a b; cut release-1.1; work a b; tag v1.1.0; switch dev; work a b", "dev", "a", "v1.1.0", "v2.0.0", "major"},
		"a pre-release on the way":     {onTrunk + "; work a b; tag v2.0.0-rc.1; work a b", "main", "a", "v1.1.0", "v2.0.0", "major"},
		"a devel tag on the trunk":     {onBranches + "; tag v1.2.0-devel; work a b", "main", "a b c", "v1.1.0", "v1.2.0", "minor"},
		"only a pre-release":           {"work a; tag v1.0.0-beta.1", "main", "a b", "v1.0.0-beta.1", "v1.0.0", "minor"},
		"one prefix":                   {"work a; tag sdk/v1.0.0", "main", "a b", "sdk/v1.0.0", "sdk/v1.1.0", "minor"},
		"a configured prefix":          {"config release: {tagPrefix: chart}; work a; tag v5.0.0; tag chart-1.0.0", "main", "a b", "chart-1.0.0", "chart-1.1.0", "minor"},
		"zero-padded calendar tags":    {"work a; tag v2025.12.0; work a; tag v2026.01.0", "main", "a b", "v2026.01.0", "v2026.02.0", "minor"},
		"a planned major":              {"config release: {next: v3.0.0}; " + onTrunk, "main", "a", "v1.1.0", "v3.0.0", "major"},
		"a waiver that has run out":    {"config waivers: [{subject: '*', reason: why, until: v1.1.0}]; " + onTrunk, "main", "a", "v1.1.0", "v2.0.0", "major"},
		"a waiver that holds":          {"config waivers: [{subject: '*', reason: why, until: v2.0.0}]; " + onTrunk, "main", "a", "v1.1.0", "v1.1.1", "patch"},
		"a first release":              {"work a", "main", "a b", "", "v0.1.0", ""},
		"a clone with remote branches": {onBranches + "; clone; switch --detach; branch --delete main", "main", "a b c", "v1.1.0", "v1.2.0", "minor"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newWorkRepo(t)
			expect := func(command, got, want string) {
				t.Helper()
				if got != want {
					t.Errorf("%s says %q, want %q", command, got, want)
				}
			}
			type gate struct {
				Bump    string
				Release struct{ Baseline, Version, NextVersion string }
			}
			askAll := func(stage string) {
				t.Helper()
				out, _ := r.run("schemadiff check --format json")
				check := decode[gate](t, out)
				if stage == "tagged" {
					check.Release.NextVersion = check.Release.Version
				}
				expect("check, "+stage, check.Release.Baseline+" "+check.Release.NextVersion, c.previous+" "+c.next)
				out, _ = r.run("relbot changelog --offline --format json")
				notes := decode[struct{ PreviousTag, Tag, Bump string }](t, out)
				expect("changelog, "+stage, notes.PreviousTag+" "+notes.Tag, c.previous+" "+c.next)
				if c.previous != "" {
					expect("the bumps, "+stage, check.Bump+" "+notes.Bump, c.bump+" "+c.bump)
				}
				_, said := r.run("relbot changelog check --offline")
				expect("changelog check, "+stage, found(`since (\S+)\.\n`, said), c.previous)
				out, _ = r.run("relbot release --dry-run --tag " + c.next)
				expect("release, "+stage, found("Compared with `?([^`\\s]+)`?\\.\\n", out), c.previous)
			}

			r.play(c.steps + "; cut topic; work " + c.change)
			if c.previous != "" {
				out, _ := r.run("relbot pr --dry-run --base " + c.branch)
				expect("pr", found("after `(.*)`\\.", out)+" "+found("at least `(.*?)`", out), c.previous+" "+c.next)
				out, _ = r.run("schemadiff check --format json --base " + c.branch)
				expect("check --base", decode[gate](t, out).Release.NextVersion, c.next)
			}
			// A topic branch does not say which release branch it is for.
			if !strings.HasPrefix(c.branch, "release-") {
				askAll("on the topic branch")
			}
			r.play("switch " + c.branch + "; merge topic")
			askAll("merged")
			r.play("tag " + c.next)
			askAll("tagged")
			if c.previous != "" {
				out, _ := r.run("schemadiff history --format json --tags " + c.previous + ".." + c.next)
				rows := decode[struct {
					Releases []struct{ Name, Previous, Needed string }
				}](t, out).Releases
				expect("history", fmt.Sprint(rows[len(rows)-1]), "{"+c.next+" "+c.previous+" "+c.bump+"}")
			}
		})
	}
}

func TestALaterBackportIsNoBaseline(t *testing.T) {
	r := newWorkRepo(t)
	r.play("work a; tag v1.5.0; work a b; branch release-1.x; work a b c; tag v2.0.0; switch release-1.x; work a b late; tag v1.6.0; switch --detach v2.0.0")
	for command, want := range map[string]string{
		"schemadiff check": "Baseline: v1.5.0", "relbot changelog --offline --format json": `"previousTag": "v1.5.0"`,
		"relbot release --dry-run --tag v2.0.0": "Compared with v1.5.0", "schemadiff history": "v2.0.0   v1.5.0",
	} {
		if out, _ := r.run(command); !strings.Contains(out, want) || strings.Contains(out, "late") {
			t.Errorf("%s says\n%s", command, out)
		}
	}
}
