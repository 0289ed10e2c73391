package probe

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// topic is one of the things that the probe determines.
type topic int

// The first two are about resources, and the rest about attributes.
const (
	ofUpgrade topic = iota
	ofReplay
	ofReplacement
	ofDefaults
	ofValues
	topicCount
)

var topicNames = [topicCount]string{"the state upgrade", "replacement by the upgrade", "what forces replacement", "defaults", "accepted values"}

// coverage says, for each topic and path, why that was not determined. It has "" for what was.
type coverage map[topic]map[string]string

func (c coverage) settle(about topic, f *field) { c.leave(about, "", f) }

func (c coverage) leave(about topic, reason string, fields ...*field) {
	if c[about] == nil {
		c[about] = map[string]string{}
	}
	for _, f := range fields {
		c[about][f.path] = reason
	}
}

func (c coverage) isLeft(about topic, f *field) bool { return c[about][f.path] != "" }

// tally is coverage in numbers, and in sentences for what was left.
type tally struct {
	determined, asked [topicCount]int
	// doubted names the resources whose upgrade failed, perhaps through the probe's fault.
	doubted []string
	// unplanned names those that only the old release plans, each with the new one's error.
	unplanned []string
	// planned counts the resources that both releases plan.
	planned      int
	undetermined []string
}

func (t *trial) tally() (sum tally) {
	c, key := t.coverage, t.key
	if t.isLeft(ofUpgrade, t.old.root) && t.new.version >= t.old.version {
		sum.doubted = []string{key.Name}
	}
	if t.newFailure != "" {
		const longest = 160
		sum.unplanned = []string{fmt.Sprintf("%s (%s)", key.Name, text.Brief(t.newFailure, longest))}
	}
	if t.canPlan() {
		sum.planned = 1
	}
	for about := range topicCount {
		left := map[string][]string{}
		for path, reason := range c[about] {
			if sum.asked[about]++; reason == "" {
				sum.determined[about]++
			} else {
				left[reason] = append(left[reason], path)
			}
		}
		for _, reason := range slices.Sorted(maps.Keys(left)) {
			what := topicNames[about]
			if paths := slices.Sorted(slices.Values(left[reason])); len(paths) < len(c[about]) || len(paths) == 1 && paths[0] != "" {
				const shown = 30
				what += " for " + text.Some(paths, shown)
			}
			sum.undetermined = append(sum.undetermined, fmt.Sprintf("Not determined in %s %s: %s (%s).", key.Kind.Noun(), key.Name, what, brief(strings.TrimSuffix(reason, "."))))
		}
	}
	return sum
}

func (t *tally) add(other tally) {
	for about := range topicCount {
		t.determined[about] += other.determined[about]
		t.asked[about] += other.asked[about]
	}
	t.doubted, t.unplanned = append(t.doubted, other.doubted...), append(t.unplanned, other.unplanned...)
	t.planned, t.undetermined = t.planned+other.planned, append(t.undetermined, other.undetermined...)
}

// line is the coverage in one sentence.
func (t *tally) line(provider string) string {
	var parts []string
	for about, noun := range [topicCount]string{ofUpgrade: "resource", ofReplacement: "attribute"} {
		asked := strconv.Itoa(t.asked[about])
		if noun != "" {
			asked = text.Count(t.asked[about], noun)
		}
		parts = append(parts, fmt.Sprintf("%s for %d of %s", topicNames[about], t.determined[about], asked))
	}
	line := "The probe of " + provider + " determined " + text.List(parts, "and") + "."
	if len(t.undetermined) > 0 {
		line += " --all names the rest."
	}
	return line
}

// account tells how far the probe got, and what would take it further.
func (p *prober) account(sum tally, mayConfigure bool) diff.Result {
	result := diff.Result{Coverage: []string{sum.line(p.name())}, Undetermined: sum.undetermined}
	if sum.planned == 0 && sum.asked[ofReplay] > 0 {
		result.Unseen = diff.UnseenIn(schema.Terraform)
	}
	if len(sum.doubted) > 0 {
		result.NotChecked = append(result.NotChecked, fmt.Sprintf(
			"The invented state of %s did not upgrade, which may be the probe's own doing. Real values under probe.seeds can settle that.", text.Some(sum.doubted, 5)))
	}
	if len(sum.unplanned) > 0 {
		result.NotChecked = append(result.NotChecked, fmt.Sprintf(
			"Only the old release planned %s. The cause may be an invented value, a missing configuration or a fault in the new release.", text.Some(sum.unplanned, 3)))
	}
	if mayConfigure && 3*sum.planned < 2*sum.asked[ofReplay] {
		advice := "Values under probe.seeds"
		if !p.new.isConfigured() {
			advice = "A provider block under probe.providers"
		}
		result.NotChecked = append(result.NotChecked, fmt.Sprintf("No plan could be had for %s. %s in the config may help.", text.Count(sum.asked[ofReplay]-sum.planned, "resource"), advice))
	}
	return result
}
