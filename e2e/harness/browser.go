//go:build e2e

package harness

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// Browser is a tab of a headless Chromium that ends with its test.
type Browser struct {
	t testing.TB
	// Context is the tab, for chromedp's own functions.
	Context context.Context
}

// NewBrowser starts the Chromium on PATH, headless and with its background traffic turned off.
// The browser is closed when the test ends, or after three minutes.
func NewBrowser(t testing.TB) Browser {
	t.Helper()
	ctx, stopTimer := context.WithTimeout(context.Background(), 3*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx,
		chromedp.ExecPath(Tool(t, "chromium")),
		chromedp.WindowSize(1400, 900),
		chromedp.StartTimeout(time.Minute),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("headless", true),
		chromedp.Flag("disable-gpu", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-first-run", true),
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true),
	)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		stopTimer()
	})
	return Browser{t: t, Context: ctx}
}

// Open saves an HTML page as a file and shows it in the browser, as someone who was sent the file would.
func (b Browser) Open(page []byte) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), "page.html")
	if err := os.WriteFile(path, page, 0o600); err != nil {
		b.t.Fatal(err)
	}
	b.Do(chromedp.Navigate((&url.URL{Scheme: "file", Path: path}).String()))
}

// Do runs steps in the browser, and fails the test if one of them fails.
func (b Browser) Do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.Context, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// Prefer makes the page see the colour scheme "light" or "dark".
func (b Browser) Prefer(scheme string) {
	b.t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	params := emulation.SetEmulatedMediaParams{Features: features}
	if _, err := chromedp.Call(b.Context, emulation.SetEmulatedMedia, params); err != nil {
		b.t.Fatal(err)
	}
}

// Evaluate returns the value of a JavaScript expression in the browser's page, and fails the test if it throws.
func Evaluate[T any](b Browser, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.Context, chromedp.Evaluate[T](expression))
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// Screenshot saves the window as NAME.png in the folder that SCREENSHOT_DIR names, if it names one.
func (b Browser) Screenshot(name string) {
	b.t.Helper()
	dir := os.Getenv("SCREENSHOT_DIR")
	if dir == "" {
		return
	}

	image, err := chromedp.Run(b.Context, chromedp.CaptureScreenshot())
	if err != nil {
		b.t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, name+".png"), image, 0o600); err != nil {
		b.t.Fatal(err)
	}
}
