//go:build e2e

// Package report_test uses the HTML report in a real browser.
package report_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/schemarelease/schemarelease/e2e/harness"
)

// largeReport has 10,000 findings: 5,000 breaking, with a hostile name among them, 2,000 risky and 3,000 safe.
func largeReport(t *testing.T) []byte {
	before, after := []string{`"<img src=x onerror=document.title=1>": {"type": "string"}`}, []string{}
	for i := range 4999 {
		before = append(before, fmt.Sprintf(`"gone%d": {"type": "string"}`, i))
	}
	for i := range 2000 {
		before = append(before, fmt.Sprintf(`"tuned%d": {"type": "integer", "default": 1}`, i))
		after = append(after, fmt.Sprintf(`"tuned%d": {"type": "integer", "default": 2}`, i))
	}
	for i := range 3000 {
		after = append(after, fmt.Sprintf(`"fresh%d": {"type": "boolean"}`, i))
	}
	command := exec.Command(harness.Build(t, "schemadiff"), "diff", "old.json", "new.json", "--format", "html", "--fail-on", "never")
	command.Dir = t.TempDir()
	for name, inputs := range map[string][]string{"old.json": before, "new.json": after} {
		schema := `{"name": "acme", "resources": {"acme:index:Queue": {"inputProperties": {` + "\n" + strings.Join(inputs, ",\n") + "}}}}"
		if err := os.WriteFile(filepath.Join(command.Dir, name), []byte(schema), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	page, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func TestThePageFiltersLinksAndFollowsTheTheme(t *testing.T) {
	browser := harness.NewBrowser(t)
	browser.Open(largeReport(t))
	expect := func(expression, want string) {
		t.Helper()
		if got := harness.Evaluate[string](browser, "String("+expression+")"); got != want {
			t.Errorf("%s is %q, want %q", expression, got, want)
		}
	}
	set := func(id, value string) {
		expect(fmt.Sprintf(`(field => (field.value = %q, field.dispatchEvent(new Event("input", {bubbles: true}))))(document.getElementById(%q))`, value, id), "true")
	}
	const count, shown = `document.getElementById("count").value`, `document.querySelectorAll(".group:not([hidden]) li:not([hidden])").length`

	expect("document.title", "5000 breaking changes, 2000 risky, 3000 safe. This needs a major version bump.")
	expect(`document.images.length + performance.getEntriesByType("resource").length`, "0")
	expect(count, "10000 of 10000")
	expect(`document.querySelector(".group.Safe").open`, "false")
	for scheme, background := range map[string]string{"light": "rgb(255, 255, 255)", "dark": "rgb(16, 20, 25)"} {
		browser.Prefer(scheme)
		expect("getComputedStyle(document.body).backgroundColor", background)
		browser.Screenshot("report-" + scheme)
	}

	browser.Do(chromedp.Click(`input[value="Breaking"]`))
	expect(shown, "5000")
	set("rule", "default-changed")
	expect(count, "2000 of 10000")
	set("rule", "")
	set("search", "queue 1999 ")
	browser.Screenshot("report-search")
	set("search", "queue FRESH1999")
	expect(shown, "1")

	link := harness.Evaluate[string](browser, `document.querySelector(".group.Safe li:not([hidden]) a").href`)
	browser.Do(chromedp.Navigate("about:blank"), chromedp.Navigate(link))
	expect(`document.querySelector("li:target code:last-of-type").textContent`, "fresh1999")
	expect(`document.querySelector("li:target").checkVisibility()`, "true")
}
