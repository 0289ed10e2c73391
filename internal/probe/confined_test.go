package probe

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/base/process"
	"github.com/schemarelease/schemarelease/internal/testkit/acme"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
)

func events(t *testing.T, record string) (all []acme.Event) {
	t.Helper()
	data, err := os.ReadFile(record)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var event acme.Event
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			t.Fatal(err)
		}
		all = append(all, event)
	}
	return all
}

func calls(events []acme.Event) map[string]int {
	counts := map[string]int{}
	for _, event := range events {
		counts[event.Call]++
	}
	return counts
}

func needIsolation(t *testing.T) {
	t.Helper()
	if err := process.Isolation(); err != nil {
		t.Skipf("no provider is configured here, since %v", err)
	}
}

func TestAProviderIsConfinedAndOnlyAsked(t *testing.T) {
	needIsolation(t)
	t.Setenv("CLOUD_TOKEN", "secret")
	record := filepath.Join(t.TempDir(), "record")
	settings := withSettings("needed: true, record: " + record)
	result := configured(t, "probe: {providers: {acme: }}").must(t, settings+queue(""), settings+queue("replaces: [size]"))
	expect(t, result, "", "replacement-forced: attribute size now forces replacement")
	all := events(t, record)
	if counts := calls(all); counts["configure"] == 0 || counts["read"]+counts["apply"] > 0 {
		t.Error(counts)
	}
	for _, event := range all {
		home := strings.TrimPrefix(event.Environment[slices.IndexFunc(event.Environment, func(v string) bool { return strings.HasPrefix(v, "HOME=") })], "HOME=")
		if _, err := os.Stat(home); err == nil || event.Interfaces > 0 || slices.Contains(event.Environment, "CLOUD_TOKEN=secret") {
			t.Fatalf("%+v", event)
		}
	}
}

func TestAProviderIsConfiguredOnlyOnRequestAndWithoutANetwork(t *testing.T) {
	exposed := configured(t, "probe: {providers: {acme: {endpoint: example.com}}}")
	exposed.noIsolation = errors.New("this is a test")
	for want, options := range map[string]Options{
		"A provider block under probe.providers in the config may help.":                      {},
		"could not be kept from the network, since this is a test. So it was not configured.": exposed,
	} {
		if options.noIsolation == nil && process.Isolation() != nil {
			continue
		}
		record := filepath.Join(t.TempDir(), "record")
		provider := withSettings("needed: true, record: "+record) + queue("")
		result := options.must(t, provider, provider)
		expect(t, result, "the old release crashes in a plan, perhaps for lack of a configuration")
		if calls(events(t, record))["configure"] > 0 || !strings.Contains(strings.Join(findingtest.Sentences(result.Gaps), "\n"), want) {
			t.Error(calls(events(t, record)), findingtest.Sentences(result.Gaps))
		}
	}
}
