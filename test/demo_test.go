package programs_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// The README's example is the demo's whole output, with a line "…" wherever lines are left out.
func TestTheREADMEShowsWhatTheDemoPrints(t *testing.T) {
	readme, err := os.ReadFile("../README.md")
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile("(?s)````console\n(.+?)````").FindSubmatch(readme)
	if example == nil {
		t.Fatal("the README has no example")
	}
	demo := exec.Command("../examples/demo/run")
	demo.Env = environment(t)
	printed, err := demo.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
	want := strings.ReplaceAll(regexp.QuoteMeta(string(example[1])), "…\n", `(.*\n)+`)
	if !regexp.MustCompile(`\A` + want + `\s*\z`).Match(printed) {
		t.Errorf("the README's example is not what the demo prints:\n%s", printed)
	}
}
