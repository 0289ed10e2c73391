package main

import (
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
)

var foldedPart = regexp.MustCompile(`(?s)</summary>.*?</details>`)

// unfolded is what shows of a comment before any click, with a line for each fold.
func unfolded(comment string) string { return foldedPart.ReplaceAllString(comment, "") }

func TestManyLikeFindingsTakeOneScreen(t *testing.T) {
	t.Parallel()
	resource := func(required, size, defaultSize, extra string) actionstest.Files {
		outputs := make([]string, 28)
		for i := range outputs {
			outputs[i] = fmt.Sprintf(`"output%02d": {"type": "string"}`, i)
		}
		return actionstest.Files{actionstest.SchemaPath: fmt.Sprintf(`{"name": "acme", "resources": {"acme:index:Queue": {"properties": {%s}, "required": [%s],
			"inputProperties": {"size": {"type": %q}, "tier": {"type": "string", "default": %q} %s}}}}`, strings.Join(outputs, ","), required, size, defaultSize, extra)}
	}
	names := make([]string, 28)
	for i := range names {
		names[i] = fmt.Sprintf(`"output%02d"`, i)
	}
	files := resource(strings.Join(names, ","), "string", "a", "")
	files[".schemarelease.yaml"] = "github: {acceptLabel: accept}"
	stage := actionstest.New(t, files)
	stage.Push(resource("", "boolean", "b", `, "tags": {"type": "string"}`))
	job := stage.PullRequest()
	runPR(t, job).Expect(t, 1)

	comment := onlyComment(t, stage)
	open := unfolded(comment)
	if lines := strings.Count(open, "\n"); lines > 25 {
		t.Errorf("%d lines are outside the folds:\n%s", lines, open)
	}
	mustHave(t, open, "### 29 breaking changes", "`output00`", "`size`", "`tier`", "25 more breaking changes", "`v2.0.0`", "note is missing", "add the label")
	// A name stands in the findings, and in the note that is drafted for it.
	for _, name := range []string{"output00", "output27"} {
		if count := strings.Count(comment, name); count != 2 {
			t.Errorf("%s is named %d times in:\n%s", name, count, comment)
		}
	}
	if count := strings.Count(comment, "Keep it required"); count != 1 {
		t.Errorf("the rule's advice is given %d times", count)
	}
	mustHave(t, job.Summary(), "waivers:")
}

func TestManyConfigChangesAreFolded(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "")
	config := "waivers:\n"
	for i := range 28 {
		config += fmt.Sprintf("  - {subject: 'acme:*', path: '%s', reason: Unused.}\n", "fifo"+strings.Repeat("*", i))
	}
	stage.Push(actionstest.Files{".schemarelease.yaml": config})
	runPR(t, stage.PullRequest()).Expect(t, 0)
	open := unfolded(onlyComment(t, stage))
	mustHave(t, open, "changes how it is judged", "Adds a waiver", "25 more", "1 waived change")
	if strings.Count(open, "\n") > 25 {
		t.Errorf("the comment opens with:\n%s", open)
	}
}

// draftPart matches what leads up to a fence of four or three backticks, and the text in it.
var draftPart = regexp.MustCompile("(?s)(.*?)\n\n(?:````\\w+\n(.*?\n)````|```\\w+\n(.*?\n)```)\n")

func TestTheDraftIsInTheRepositorysFormAndPassesAsItStands(t *testing.T) {
	t.Parallel()
	const pending, grouped, plain = "## Unreleased\n\n", "## 1.2.0 (May 1, 2026)\n\nBREAKING CHANGES:\n\n* Drop the old queue\n", "## 1.2.0\n\n- Add queues\n"
	above := func(released string) func(*actionstest.Stage, string, string) {
		return func(stage *actionstest.Stage, _, draft string) {
			stage.Push(actionstest.Files{"CHANGELOG.md": pending + draft + "\n" + released})
		}
	}
	inBody := func(stage *actionstest.Stage, _, draft string) { stage.Pull.Body = "Simpler queues.\n\n" + draft }
	inFile := func(stage *actionstest.Stage, comment, draft string) {
		stage.Push(actionstest.Files{regexp.MustCompile("`(\\.change[^`]*)`").FindStringSubmatch(comment)[1]: draft})
	}
	for name, c := range map[string]struct {
		files       actionstest.Files
		title, want string
		follow      func(stage *actionstest.Stage, comment, draft string)
	}{
		"no habit":       {nil, "Simplify", "description:\n\n````text\n```release-note:breaking-change\n", inBody},
		"go-changelog":   {actionstest.Files{".changelog/1.txt": "```release-note:bug\nA fix\n```\n"}, "Simplify", "Add this to `.changelog/7.txt`:", inFile},
		"release-please": {actionstest.Files{"release-please-config.json": "{}"}, "Simplify", "```text\nBREAKING CHANGE: ", inBody},
		"a typed title":  {nil, "feat: simplify", "```text\nBREAKING CHANGE: ", inBody},
		"changie": {
			actionstest.Files{".changie.yaml": "changesDir: .changes\nunreleasedDir: unreleased\nkinds: [{label: BREAKING CHANGES, auto: major}]\ncustom: [{key: Issue, type: int}]\n"},
			"Simplify", "```yaml\nkind: BREAKING CHANGES\n", inFile,
		},
		"by hand":      {actionstest.Files{"CHANGELOG.md": pending + grouped}, "Simplify", "```markdown\nBREAKING CHANGES:\n\n* ", above(grouped)},
		"a plain list": {actionstest.Files{"CHANGELOG.md": pending + plain}, "Simplify", "```markdown\n- **Breaking:** ", above(plain)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := actionstest.Queue("name", "fifo", "delay")
			files[".schemarelease.yaml"] = "github: {requireNotes: true}"
			maps.Copy(files, c.files)
			stage := actionstest.New(t, files)
			stage.Push(actionstest.Queue("name"))
			stage.Pull.Title = c.title
			runPR(t, stage.PullRequest(), "--fail-on", "never").Expect(t, 1)
			_, fold, _ := strings.Cut(onlyComment(t, stage, c.want), "<b>Changelog:</b>")
			for _, match := range draftPart.FindAllStringSubmatch(fold, -1) {
				c.follow(stage, match[1], match[2]+match[3])
			}
			runPR(t, stage.PullRequest(), "--fail-on", "never").Expect(t, 0)
		})
	}
}

func TestTheCommentFlagOverridesTheConfig(t *testing.T) {
	t.Parallel()
	stage := stageBreak(t, "github: {acceptLabel: accept}")
	runPR(t, stage.PullRequest(), "--comment", "never").Expect(t, 2, "acceptLabel needs the comment")
	stage.Push(actionstest.Queue("name", "fifo", "delay"))
	runPR(t, stage.PullRequest(), "--comment", "changes").Expect(t, 0)
	mustNotWrite(t, stage.Server)
}
