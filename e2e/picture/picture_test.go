//go:build e2e

// Package picture_test keeps the README's picture of a pull request comment true. "make picture" draws it again.
package picture_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
	"github.com/schemarelease/schemarelease/internal/testkit/golden"
)

// Pixels differ between machines, so the comment's Markdown is what is compared. -update rewrites it and the picture together.
func TestThePictureShowsWhatRelbotWrites(t *testing.T) {
	comment := commentOnOperatorExample(t)
	picture := draw(t, comment)
	if len(picture) > 150_000 {
		t.Fatalf("the picture has %d bytes, which is too large for a README", len(picture))
	}

	golden.Check(t, filepath.Join("testdata", "comment.md"), comment)
	if golden.Updating() {
		filetest.Write(t, filepath.Join(harness.Root(), "docs", "comment.png"), string(picture))
	}
}

// commentOnOperatorExample returns what relbot would post on the pull request of examples/operator.
func commentOnOperatorExample(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "operator")
	out, err := exec.Command(filepath.Join(harness.Root(), "examples", "start"), "operator", dir).CombinedOutput()
	if err != nil {
		t.Fatalf("examples/start: %v\n%s", err, out)
	}

	var stderr strings.Builder
	relbot := exec.Command(harness.Build(t, "relbot"), "pr", "--dry-run", "--base", "main")
	relbot.Dir = dir
	relbot.Env = append(gittest.Environment(), "PATH="+os.Getenv("PATH"))
	relbot.Stderr = &stderr
	comment, err := relbot.Output()
	if relbot.ProcessState.ExitCode() != 1 {
		t.Fatalf("relbot should refuse the example, but ended with %v\n%s", err, &stderr)
	}
	return string(comment)
}

// draw returns a PNG of a comment, with its first fold open.
func draw(t *testing.T, comment string) []byte {
	var body bytes.Buffer
	converter := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	if err := converter.Convert([]byte(comment), &body); err != nil {
		t.Fatal(err)
	}
	unfolded := strings.Replace(body.String(), "<details>", "<details open>", 1)
	page := strings.Replace(filetest.Read(t, "testdata", "frame.html"), "<!-- comment -->", unfolded, 1)

	browser := harness.NewBrowser(t)
	browser.Open([]byte(page))
	picture, err := chromedp.Run(browser.Context, chromedp.Screenshot(chromedp.CSS("article")))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}
