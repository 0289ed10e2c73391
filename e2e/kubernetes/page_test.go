//go:build e2e

package kubernetes

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/schemarelease/schemarelease/e2e/harness"

	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
)

func TestMatrixPage(t *testing.T) {
	schemadiff, browser := harness.Build(t, "schemadiff"), harness.NewBrowser(t)
	open := func(args ...string) {
		t.Helper()
		cmd := exec.Command(schemadiff, append([]string{"k8s", "matrix", "--format", "html"}, args...)...)
		cmd.Dir = t.TempDir()
		page, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		browser.Open(page)
	}
	shown := func() []string {
		return harness.Evaluate[[]string](browser, `[...document.querySelectorAll("tbody tr")].filter((row) => row.checkVisibility())
			.map((row) => row.cells[1].textContent + " " + row.cells[0].textContent)`)
	}
	colourOf := func(selector string) string {
		return harness.Evaluate[string](browser, `getComputedStyle(document.querySelector("`+selector+`")).backgroundColor`)
	}

	open("--versions", "1.24-1.37")
	browser.Prefer("light")
	browser.Screenshot("matrix-light")
	colours := []string{colourOf("body"), colourOf("td.served"), colourOf("td.deprecated"), colourOf("td.removed"), colourOf("td.not-yet-introduced")}
	if len(slices.Compact(slices.Sorted(slices.Values(colours)))) != len(colours) {
		t.Errorf("the states do not each have a colour: %v", colours)
	}
	if fetched := harness.Evaluate[int](browser, `performance.getEntriesByType("resource").length + document.querySelectorAll("[src], [href]").length`); fetched > 0 {
		t.Errorf("the page refers to %d other files", fetched)
	}

	browser.Do(chromedp.Click(chromedp.CSS("#theme")))
	dark := colourOf("body")
	browser.Do(chromedp.Reload())
	browser.Prefer("dark")
	if dark == colours[0] || colourOf("body") != dark {
		t.Errorf("the page is %s in light, %s after the button, and %s on a dark system", colours[0], dark, colourOf("body"))
	}

	browser.Do(chromedp.Click(chromedp.CSS("#changed")))
	browser.Screenshot("matrix-dark")
	if got := shown(); slices.Contains(got, "v1 Pod") || !slices.Contains(got, "batch/v1beta1 CronJob") {
		t.Errorf("the rows that change are %v", got)
	}
	browser.Do(chromedp.Click(chromedp.CSS("#changed")), chromedp.SendKeys(chromedp.CSS("#search"), "CRONJOB batch"))
	if got := shown(); !slices.Equal(got, []string{"batch/v1beta1 CronJob", "batch/v1 CronJob"}) {
		t.Errorf("the search found %v", got)
	}
	browser.Do(chromedp.SendKeys(chromedp.CSS("#search"), "zz"))
	if body := harness.Evaluate[string](browser, "document.body.innerText"); !strings.Contains(body, "Nothing to show.") || !strings.Contains(body, "0 of ") {
		t.Errorf("a search that finds nothing shows %q", body)
	}

	const kind = "<img src=x onerror=document.title=1>"
	spec := filepath.Join(t.TempDir(), "v1.30.json")
	if err := os.WriteFile(spec, []byte(`{"definitions": {"G": {"x-kubernetes-group-version-kind": [{"version": "v1", "kind": "`+kind+`"}]}}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	open("--spec", spec)
	if got := shown(); !slices.Equal(got, []string{"v1 " + kind}) {
		t.Errorf("markup in a name is shown as %v", got)
	}
}

func TestSupportPage(t *testing.T) {
	schemadiff, browser := harness.Build(t, "schemadiff"), harness.NewBrowser(t)
	dir := filetest.Folder(t, map[string]string{
		".schemarelease.yaml": "kubernetes: {versions: 1.20-1.22, manifests: [budget.yaml]}\n",
		"budget.yaml":         "apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: <b>bold</b>}\n",
	})
	cmd := exec.Command("sh", "-c", `git init -q && "$0" k8s support --format html --versions 1.19-1.23`, schemadiff)
	cmd.Dir = dir
	page, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	browser.Open(page)
	browser.Screenshot("support")

	colours := harness.Evaluate[[]string](browser,
		`["refuses", "overstated", "supported", "installs"].map((state) => getComputedStyle(document.querySelector("td." + state)).backgroundColor)`)
	if len(slices.Compact(slices.Sorted(slices.Values(colours)))) != len(colours) {
		t.Errorf("the states do not each have a colour: %v", colours)
	}
	body := harness.Evaluate[string](browser, "document.body.innerText")
	for _, want := range []string{"1 of 1 rows", `"<b>bold</b>" needs Kubernetes 1.21 or later`, "Kubernetes 1.20 is declared as supported"} {
		if !strings.Contains(body, want) {
			t.Errorf("the page lacks %q:\n%s", want, body)
		}
	}

	browser.Do(chromedp.SendKeys(chromedp.CSS("#search"), "zz"))
	if body := harness.Evaluate[string](browser, "document.body.innerText"); !strings.Contains(body, "Nothing to show.") {
		t.Errorf("a search that finds nothing shows %q", body)
	}
}
