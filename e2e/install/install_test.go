//go:build e2e && linux

// Package install_test makes a release of the working tree, and installs it in each way that docs/install.md offers.
package install_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/testkit/actionstest"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

// TestInstall runs the scripts in testdata. Each starts in a folder that holds:
//
//   - old.json, a Pulumi schema, with breaking.json and harmless.json, which are two edits of it;
//   - page.yaml and page.toml, which are the settings for pre-commit and mise that the page shows.
//
// $DIST has the release's files, and git finds its source under the project's address on github.com.
func TestInstall(t *testing.T) {
	// The scripts have no network, so every module has to be in the cache first.
	run(t, harness.Root(), "go", "mod", "download")
	if !harness.Offline(t) {
		return
	}
	for _, tool := range []string{"dpkg", "mise", "pre-commit"} {
		harness.Tool(t, tool)
	}

	source := tagWorkingTree(t)
	dist := buildRelease(t, source)
	variables := append(gittest.Environment(),
		"ROOT="+harness.Root(),
		"DIST="+dist,
		"ARCH="+runtime.GOARCH,
		"RELEASE_API="+serveRelease(t, dist),
		"GOCACHE="+run(t, source.Dir, "go", "env", "GOCACHE"),
		"GOMODCACHE="+run(t, source.Dir, "go", "env", "GOMODCACHE"),
		"GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://"+source.Dir+".insteadOf",
		"GIT_CONFIG_VALUE_0=https://github.com/"+repository,
	)
	files := map[string]string{
		"old.json":      actionstest.Schema("name", "fifo"),
		"breaking.json": actionstest.Schema("name"),
		"harmless.json": actionstest.Schema("name", "fifo", "delay"),
		"page.yaml":     blockOfPage(t, "yaml"),
		"page.toml":     blockOfPage(t, "toml"),
	}

	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, variables...)
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			for name, content := range files {
				if err := os.WriteFile(filepath.Join(env.WorkDir, name), []byte(content), 0o600); err != nil {
					return err
				}
			}
			return nil
		},
	})
}

// blockOfPage returns the content of the first code block in docs/install.md that is in the given language.
func blockOfPage(t *testing.T, language string) string {
	t.Helper()
	page := filetest.Read(t, harness.Root(), "docs", "install.md")
	lines := strings.SplitAfter(page, "\n")
	for _, fence := range markdown.Fences(page) {
		if fence.Info == language {
			return strings.Join(lines[fence.Start+1:fence.End-1], "")
		}
	}
	t.Fatalf("docs/install.md has no %s block", language)
	return ""
}
