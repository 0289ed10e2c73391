package probe

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/testkit/acme"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
)

func TestMain(m *testing.M) {
	acme.Serve()
	m.Run()
}

const queueBlock = `{
  attributes: {
    id: {type: string, computed: true}, name: {type: string, required: true}, arn: {type: string, computed: true},
    zone: {type: string, optional: true, computed: true}, mode: {type: string, optional: true}, size: {type: number, optional: true},
    locked: {type: bool, optional: true}, tags: {type: [list, string], optional: true}},
  block_types: {rule: {nesting_mode: list, block: {
    attributes: {port: {type: number, required: true}, action: {type: string, optional: true, computed: true}},
    block_types: {match: {nesting_mode: list, block: {block_types: {header: {nesting_mode: list, block: {
      attributes: {key: {type: string, optional: true}, case: {type: string, optional: true, computed: true}}}}}}}}}}}}`

// queue is the resource acme_queue with some code, as a provider's part of a dump.
func queue(code string) string { return resources("acme_queue", code) }

// resources takes names and code in turn. Each resource has the queue's schema.
func resources(namesAndCode ...string) string {
	all := "resource_schemas:\n"
	for pair := range slices.Chunk(namesAndCode, 2) {
		all += fmt.Sprintf("  %s: {block: %s, code: {%s}}\n", pair[0], strings.Join(strings.Fields(queueBlock), " "), pair[1])
	}
	return all
}

// withSettings is a provider block that has an argument, and some code.
func withSettings(code string) string {
	return "provider: {block: {attributes: {endpoint: {type: string, optional: true}}}, code: {" + code + "}}\n"
}

func (o Options) try(t *testing.T, before, after string) (finding.Result, error) {
	t.Helper()
	built := func(provider string) string { return source.ProviderScheme + acme.Build(t, acme.Dump(provider)) }
	return compare.Sources(t.Context(), &source.Reader{}, built(before), built(after), o.Comparer(true))
}

func (o Options) must(t *testing.T, before, after string) finding.Result {
	t.Helper()
	result, err := o.try(t, before, after)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func configured(t *testing.T, text string) Options {
	t.Helper()
	cfg, err := config.Parse("c.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return Options{Config: cfg}
}

// probed lists the findings that have evidence.
func probed(result finding.Result) (lines []string) {
	for _, f := range result.Findings {
		if f.Evidence.Input != "" && f.Evidence.Answer != "" {
			lines = append(lines, fmt.Sprintf("%s: %s", f.Rule, phrase.Message(&f)))
		}
	}
	return lines
}

func expect(t *testing.T, result finding.Result, undetermined string, want ...string) {
	t.Helper()
	if got := probed(result); !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	if left := strings.Join(findingtest.Sentences(result.Details), "\n"); !strings.Contains(left, undetermined) {
		t.Errorf("want %q among what is undetermined:\n%s", undetermined, left)
	}
}

const replaced = " replaces the resource after the upgrade, with no change to its configuration"

func TestWhatIsFoundAndWhatIsLeft(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		want          []string
		undetermined  string
	}{
		"an upgrader that fails for all": {
			after: `upgrade: {error: "there is no way from version 0"}`,
			want:  []string{"state-upgrade-fails: resource acme_queue fails to upgrade its state"},
		},
		"an upgrader that crashes on a deep block": {
			after: `upgrade: {with: rule.match.header.key, panic: "interface conversion: interface {} is string, not int"}`,
			want:  []string{"state-upgrade-fails: resource acme_queue crashes the provider when its state is upgraded, if that has rule.match.header.key"},
		},
		"an upgrader that crashes on what is null": {
			after: `upgrade: {without: mode, panic: "interface conversion: interface {} is nil, not string"}`,
			want:  []string{"state-upgrade-fails: resource acme_queue crashes the provider when its state is upgraded"},
		},
		"an upgrader that counts on a default": {
			before: `defaults: {zone: north}`, after: `defaults: {zone: north}, upgrade: {without: zone, panic: "interface conversion: interface {} is nil, not string"}`,
		},
		"an upgrader that crashes on an invented value": {after: `upgrade: {with: mode, unless: "^arn:", panic: "boom"}`},
		"an upgrader that names the values that it takes": {
			after: `upgrade: {with: mode, unless: "^fast$", error: 'mode must be one of ["slow" "fast"]'}`,
		},
		"an upgrader that wants a value that cannot be invented": {
			after: `upgrade: {with: arn, unless: "^-----BEGIN", error: "failed to decode the key"}`, undetermined: "the upgrader refuses an invented value: failed to decode the key",
		},
		"an upgrader that quotes the invented value": {
			after: `upgrade: {with: id, unless: "^q-", error: "no queue in $VALUE"}`, undetermined: "the upgrader refuses an invented value: no queue in probe",
		},
		"an upgrader that names an invented output": {
			after: `upgrade: {with: id, unless: "^q-", error: "The ID should begin with a queue"}`, undetermined: "the upgrader refuses an invented value: The ID should",
		},
		"an upgrader that looks into a value, and says neither which nor how": {
			after:        `upgrade: {with: tags, unless: "^.{59}", error: "hash: too short", else: {with: tags, unless: "^[$]", error: "hash: no dollar sign"}}`,
			undetermined: "the upgrader refuses an invented value: hash: too short",
		},
		"an upgrader that splits the id": {
			before: `late: true`, after: `late: true, upgrade: {with: id, unless: "^[a-z]+,[a-z]+,[a-z]+$", error: "there should be three parts"}`,
		},
		"an upgrader that dereferences nil": {
			after: `upgrade: {panic: "runtime error: invalid memory address or nil pointer dereference"}`,
			want:  []string{"state-upgrade-fails: resource acme_queue crashes the provider when its state is upgraded"},
		},
		"an upgrader that meets the unexpected": {
			after: `upgrade: {error: "Unexpected error: there is no upgrade yet"}`, want: []string{"state-upgrade-fails: resource acme_queue fails to upgrade its state"},
		},
		"an upgrader that quotes a value of the wrong shape": {
			after: `upgrade: {with: mode, error: 'invalid JSON, expected "{", got "$VALUE"'}`, want: []string{"state-upgrade-fails: resource acme_queue fails to upgrade its state, if that has mode"},
		},
		"state that the old release refuses too": {
			before: `upgrade: {error: "no"}`, after: `upgrade: {error: "no"}`, undetermined: "the old release refuses the invented state",
		},

		"a deep default that replaces": {
			before: `replaces: [rule.match.header.case], defaults: {rule.match.header.case: upper}`,
			after:  `replaces: [rule.match.header.case], defaults: {rule.match.header.case: lower}`,
			want:   []string{"replaced-on-upgrade: attribute rule.match.header.case" + replaced},
		},
		"a default that replaces, for one of several attributes of which one is needed": {
			before: `atLeastOne: [zone, mode], defaults: {zone: north}, replaces: [zone]`, after: `atLeastOne: [zone, mode], defaults: {zone: south}, replaces: [zone]`,
			want: []string{"replaced-on-upgrade: attribute zone" + replaced},
		},
		"a default of one of several attributes of which one is needed": {
			before: `atLeastOne: [zone, mode], defaults: {zone: north}`, after: `atLeastOne: [zone, mode], defaults: {zone: south}`,
			want: []string{`default-changed: attribute zone now defaults to "south" instead of "north"`},
		},
		"a default that a refresh may have stored": {
			before: `replaces: [rule.action]`, after: `replaces: [rule.action], defaults: {rule.action: allow}`,
			want: []string{`default-changed: attribute rule.action now defaults to "allow"`}, undetermined: "unless a refresh has stored the new value",
		},
		"a default in place of a value that the service picked": {
			before: `replaces: [zone], late: true`, after: `replaces: [zone], late: true, defaults: {zone: north}`,
			want: []string{`default-changed: attribute zone now defaults to "north"`}, undetermined: "it is replaced for zone, whose stored value was invented",
		},
		"a default that is gone": {
			before: `late: true, defaults: {rule.action: allow}`, after: `late: true`, want: []string{`default-changed: attribute rule.action lost its default of "allow"`},
		},
		"a default from the home folder": {
			before: `defaults: {zone: $HOME/zone}`, after: `defaults: {zone: $HOME/zone}`, undetermined: "defaults for zone (it depends on other values, or on the run)",
		},
		"a default from an invented value": {
			before: `late: true`, after: `late: true, defaults: {zone: "${name}"}`, undetermined: "defaults for zone (it depends on other values, or on the run)",
		},

		"a deep attribute that replaces": {
			after: `replaces: [rule.match.header.key]`, want: []string{"replacement-forced: attribute rule.match.header.key now forces replacement"},
		},
		"a condition on replacement that is gone": {
			before: `replaces: [mode if locked, locked]`, after: `replaces: [mode, locked]`, want: []string{"replacement-forced: attribute mode now forces replacement"},
		},
		"a condition on replacement that stays": {before: `replaces: [mode if locked]`, after: `replaces: [mode if locked]`},
		"replacement one way only": {
			after: `replaces: [size shrinks]`, want: []string{"replacement-forced: attribute size now forces replacement for some changes"},
		},
		"replacement beside a value that no plan takes": {
			before: `plan: {with: tags, error: "no cluster"}`, after: `plan: {with: tags, error: "no cluster"}, replaces: [size]`,
			want: []string{"replacement-forced: attribute size now forces replacement"}, undetermined: "what forces replacement for tags",
		},
		"replacement where an edit parses the id": {
			before: `late: true`, after: `late: true, edit: {with: id, unless: "^2099-", error: "$VALUE is no time"}, replaces: [size]`,
			want: []string{"replacement-forced: attribute size now forces replacement"},
		},
		"replacement of an attribute with a rival": {
			before: `conflicts: {mode: size, size: mode}`, after: `conflicts: {mode: size, size: mode}, replaces: [size]`,
			want: []string{"replacement-forced: attribute size now forces replacement"},
		},
		"replacement of an attribute with choices, and a companion": {
			before: `oneOf: {mode: [fast, slow]}, needs: {mode: size}`, after: `oneOf: {mode: [fast, slow]}, needs: {mode: size}, replaces: [mode]`,
			want: []string{"replacement-forced: attribute mode now forces replacement"},
		},

		"a computed value that every update now loses": {
			before: `late: true, replaces: [zone]`, after: `late: true, replaces: [zone], forgets: [zone]`,
			want: []string{"replacement-forced: attribute zone now forces replacement when another attribute changes"},
		},

		"a length that fell": {
			before: `longest: {name: 64}`, after: `longest: {name: 32}`, want: []string{"value-refused: attribute name is now limited to 32 characters"},
		},
		"several choices that are gone": {
			before: `oneOf: {mode: [a, b, c, d, e, f, g, h, i, j, k]}`, after: `oneOf: {mode: [a]}`,
			want: []string{`value-refused: attribute mode no longer takes "b", "c", "d", "e", "f", "g", "h", "i", "j" or "k"`},
		},
		"choices for what was free text": {
			after: `oneOf: {mode: [fast, slow]}`, want: []string{`value-refused: attribute mode must now be one of "fast" or "slow"`},
		},
		"choices that become case-sensitive": {
			before: `oneOf: {mode: [Fast, Slow]}, ignoresCase: true`, after: `oneOf: {mode: [Fast, Slow]}`,
			want: []string{`value-refused: attribute mode is now case-sensitive, and must be written as "Fast" or "Slow"`},
		},
		"a validator that does not say its rule": {
			after: `matches: {mode: "^(1|2|)$"}`, want: []string{"value-refused: attribute mode is now validated more strictly"},
		},
		"an upgrader that leaves a value unknown": {
			after: `leavesUnknown: [arn]`, want: []string{"state-upgrade-fails: resource acme_queue fails to upgrade its state"},
		},
		"an identity without an upgrader": {
			before: `identity: {version: 0}`, after: `identity: {version: 1, upgrade: {error: "there is no way from version 0"}}`,
			want: []string{"state-upgrade-fails: resource acme_queue fails to upgrade its identity"},
		},
		"an identity with an upgrader": {before: `identity: {version: 0}`, after: `identity: {version: 1}`},
		"an identity whose upgrader wants a real value": {
			before: `identity: {version: 0}`, after: `identity: {version: 1, upgrade: {error: "cannot parse the name"}}`,
			undetermined: "for its identity, the upgrader refuses an invented value",
		},
		"a plan that needs its private data": {
			before: `needsPrivate: true`, after: `needsPrivate: true, replaces: [mode]`,
			want: []string{"replacement-forced: attribute mode now forces replacement"},
		},
		"a limit of one character on the items of a list": {
			after: `longest: {tags: 1}`, want: []string{"value-refused: attribute tags is now limited to 1 character, in each item"},
		},
		"a first limit": {after: `atLeast: {size: 8}`, want: []string{"value-refused: attribute size must now be at least 8"}},
		"a choice that is gone": {
			before: `oneOf: {mode: [a, b, c, d]}`, after: `oneOf: {mode: [a, b, d]}`, want: []string{`value-refused: attribute mode no longer takes "c"`},
		},
		"a choice that is new": {before: `oneOf: {mode: [a, b]}`, after: `oneOf: {mode: [a, b, c]}`},
		"a limit that rose": {
			before: `atLeast: {rule.port: 300}`, after: `atLeast: {rule.port: 301}`, want: []string{"value-refused: attribute rule.port must now be at least 301"},
		},
		"errors that name no attribute": {
			before: `vague: true, matches: {name: "^[a-z]+$"}`, after: `vague: true, matches: {name: "^[a-z]+$", rule.match.header.key: "."}`,
			want: []string{`value-refused: attribute rule.match.header.key may no longer be empty`},
		},
		"a form that no example has": {
			before: `matches: {mode: "^q-"}`, after: `matches: {mode: "^q-[0-9]"}`, undetermined: "accepted values for mode (no value was found",
		},
		"new rivals": {
			after: `conflicts: {mode: size}`, want: []string{"value-refused: attribute mode can no longer be set together with size"},
		},
		"a new companion": {after: `needs: {locked: mode}`, want: []string{"value-refused: attribute locked now needs mode"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result := Options{}.must(t, queue(c.before), queue(c.after))
			expect(t, result, c.undetermined, c.want...)
			if c.undetermined == "" && strings.Contains(c.after, "upgrade") && len(c.want) == 0 && !strings.Contains(findingtest.Sentences(result.Coverage)[0], "the state upgrade for 1 of 1") {
				t.Error(result.Coverage, findingtest.Sentences(result.Details))
			}
			expect(t, Options{}.must(t, queue(c.after), queue(c.after)), "")
		})
	}
}

func TestAConfigurationIsTranslatedBetweenProtocolsAndSyntaxes(t *testing.T) {
	const port = "{attributes: {port: {type: number, optional: true}}"
	before := "provider: {block: {}, code: {protocol: 5}}\nresource_schemas: {acme_queue: {block: {block_types: {rule: {nesting_mode: set, block: " + port + "}}}}}}"
	after := "resource_schemas: {acme_queue: {block: {attributes: {rule: {optional: true, nested_type: " + port + ", nesting_mode: list}}}}, code: {replaces: [rule.port]}}}"
	expect(t, Options{}.must(t, before, after), "", "replacement-forced: attribute rule.port now forces replacement")
}

func TestANewAttributeThatARefreshIsLikelyToStoreIsOnlyRisky(t *testing.T) {
	after := strings.Replace(queue("defaults: {tier: gold}, replaces: [tier]"), "locked:", "tier: {type: string, optional: true, computed: true}, locked:", 1)
	expect(t, Options{}.must(t, queue(""), after), "", "replaced-on-upgrade: attribute tier"+replaced)
	expect(t, Options{}.must(t, withSettings("")+queue(""), withSettings("")+after), "",
		"replacing-input-added: attribute tier is new, and its default replaces existing resources unless a refresh stores that value")
	inBlock := strings.Replace(queue("defaults: {rule.tier: gold}, replaces: [rule.tier]"), "port:", "tier: {type: string, optional: true, computed: true}, port:", 1)
	expect(t, Options{}.must(t, withSettings("")+queue(""), withSettings("")+inBlock), "", "replaced-on-upgrade: attribute rule.tier"+replaced)
}

func TestAValueThatTheUpgraderTakesFromTheIDIsJudgedOnlyWithARealID(t *testing.T) {
	const code = `late: true, derives: {tier: id}, defaults: {tier: gold}, replaces: [tier]`
	for _, upgrader := range []string{"", `, upgrade: {with: id, unless: ",", error: "two parts"}`} {
		before, after := queue("late: true"), strings.Replace(queue(code+upgrader), "locked:", "tier: {type: string, optional: true, computed: true}, locked:", 1)
		expect(t, Options{}.must(t, before, after), "it is replaced for tier, whose value comes from one that was invented")
		result := configured(t, "probe: {seeds: {acme_queue: {id: 'gold,jobs', size: 5}}}").must(t, before, after)
		if expect(t, result, ""); !strings.Contains(findingtest.Sentences(result.Coverage)[0], "replacement by the upgrade for 1 of 1") {
			t.Error(result.Coverage)
		}
		expect(t, configured(t, "probe: {seeds: {acme_queue: {id: 'iron,jobs'}}}").must(t, before, after), "", "replaced-on-upgrade: attribute tier"+replaced)
	}
}

func TestAResourceThatOnlyTheOldReleasePlansIsNamed(t *testing.T) {
	const named = "Only the old release planned acme_queue (panic: boom)."
	for _, code := range []string{"plan: {panic: boom}", "update: {without: mode, panic: boom}", "update: {with: tags, panic: boom}"} {
		if said := findingtest.Sentences((Options{}).must(t, queue(""), queue(code)).Gaps); !strings.Contains(strings.Join(said, " "), named) {
			t.Errorf("%s: %q", code, said)
		}
		if said := findingtest.Sentences((Options{}).must(t, queue(code), queue(code)).Gaps); strings.Contains(strings.Join(said, " "), "Only the old") {
			t.Errorf("%s in both: %q", code, said)
		}
	}
}

func TestAnUpgraderThatLacksItsClientIsNoFinding(t *testing.T) {
	after := withSettings("") + queue(`upgrade: {panic: "interface conversion: interface {} is nil, not *acme.Client"}`)
	expect(t, Options{}.must(t, withSettings("")+queue(""), after), "the upgrader may need a configured provider")
	after = withSettings("") + queue(`upgrade: {error: 'AttributeName("client"): unsupported type json.Delim'}`)
	expect(t, Options{}.must(t, withSettings("")+queue(""), after), "", "state-upgrade-fails: resource acme_queue fails to upgrade its state")
}

func TestACrashOrAHangCostsOnlyItsOwnResource(t *testing.T) {
	before := resources("acme_crash", "", "acme_hang", "", "acme_queue", "")
	after := resources("acme_crash", "plan: {panic: boom}", "acme_hang", "upgrade: {hang: true}", "acme_queue", "replaces: [size]")
	result := Options{deadline: 3 * time.Second}.must(t, before, after)
	expect(t, result, "resource acme_crash: defaults (the new release does not plan it: panic: boom)", "replacement-forced: attribute size now forces replacement")
	expect(t, result, "resource acme_hang: the state upgrade (the provider did not answer in time)", probed(result)...)
	if want := "the state upgrade for 2 of 3 resources, replacement by the upgrade for 1 of 3"; !strings.Contains(findingtest.Sentences(result.Coverage)[0], want) {
		t.Error(result.Coverage)
	}
}

func TestSeedsGetPastWhatCannotBeInvented(t *testing.T) {
	const picky = `late: true, plan: {with: name, unless: "/charts/web$", error: "no such chart"}, upgrade: {with: id, unless: "^q-", error: "invalid id"}`
	before, after := queue(picky), queue(picky+", replaces: [size]")
	result := Options{}.must(t, before, after)
	if expect(t, result, "no such chart"); result.Unseen == "" {
		t.Error("nothing was planned, and the headline does not say so")
	}
	if said := strings.Join(findingtest.Sentences(result.Gaps), "\n"); !strings.Contains(said, "The invented state of acme_queue did not upgrade") {
		t.Error(said)
	}
	result = configured(t, "probe:\n  seeds:\n    acme_queue: {name: '${path.root}/charts/web', id: q-1, rule: [{port: 80}]}").must(t, before, after)
	expect(t, result, "", "replacement-forced: attribute size now forces replacement")
	if input := result.Findings[0].Evidence.Input; !strings.Contains(input, `internal/probe/charts/web", rule { port = 80 }`) || result.Unseen != "" {
		t.Errorf("tried %s, and %q is unseen", input, result.Unseen)
	}
	if !strings.Contains(findingtest.Sentences(result.Coverage)[0], "the state upgrade for 1 of 1") {
		t.Error(result.Coverage)
	}
}

func TestASeedHidesNothing(t *testing.T) {
	options := configured(t, "probe: {seeds: {acme_queue: {zone: north, size: 5}}}")
	result := options.must(t, queue("replaces: [zone], defaults: {zone: north}"), queue("replaces: [zone], defaults: {zone: south}, atLeast: {size: 6}"))
	expect(t, result, "", "replaced-on-upgrade: attribute zone"+replaced, "value-refused: attribute size must now be at least 6")
	if _, err := options.try(t, queue("atLeast: {size: 6}"), queue("atLeast: {size: 6}")); err == nil || !strings.Contains(err.Error(), "c.yaml:1: neither release takes this size of acme_queue") {
		t.Error(err)
	}
	crashing := options.must(t, queue(""), queue("plan: {without: zone, panic: boom}"))
	said := strings.Join(findingtest.Sentences(crashing.Gaps), " ")
	if !strings.Contains(said, "Only the old release planned acme_queue (panic: boom).") {
		t.Errorf("a crash without the seed is not named: %s", said)
	}
}

func TestTheDefaultOfANestedAttributeIsCompared(t *testing.T) {
	provider := func(members, value string) string {
		return "resource_schemas: {acme_queue: {code: {defaults: {retry: " + value + "}}, block: {attributes: {retry: {optional: true, computed: true, " +
			"nested_type: {nesting_mode: single, attributes: {times: {type: number, optional: true}" + members + "}}}}}}}"
	}
	expect(t, Options{}.must(t, provider("", "{times: 3}"), provider("", "{times: 5}")), "", "default-changed: attribute retry now defaults to { times = 5 } instead of { times = 3 }")
	expect(t, Options{}.must(t, provider("", "{times: 3}"), provider(", delay: {type: number, optional: true}", "{times: 3, delay: 1}")), "")
}

func TestMistakesInTheConfigAreNamed(t *testing.T) {
	needIsolation(t)
	provider := withSettings("configure: {error: no such host}") + queue("")
	for text, want := range map[string]string{
		"seeds:\n    acme_queue:\n      names: a":       `c.yaml:4: in resource acme_queue, there is no argument "names"; the nearest is "name"`,
		"seeds:\n    acme_queue: {size: big}":           "c.yaml:3: in resource acme_queue, size takes a number",
		"seeds:\n    acme_queue: {rule: [{}, {}]}":      "c.yaml:3: in resource acme_queue, this takes one block",
		"providers:\n    acme: {endpoint: [a]}":         "c.yaml:3: in provider acme, endpoint takes a string",
		"providers:\n    acme: {endpoint: example.com}": "c.yaml:3: it did not take its configuration: no such host",
	} {
		if _, err := configured(t, "probe:\n  "+text).try(t, provider, provider); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	invalid := withSettings("validate: {error: not a URL}, configure: {panic: boom}") + queue("")
	if _, err := configured(t, "probe: {providers: {acme: {endpoint: x}}}").try(t, invalid, invalid); err == nil || !strings.HasSuffix(err.Error(), "did not take its configuration: not a URL") {
		t.Error(err)
	}
	result := configured(t, "probe:\n  seeds: {acme_queu: {}}\n  providers: {acne: {}}").must(t, provider, provider)
	if said := strings.Join(findingtest.Sentences(result.Gaps), "\n"); !strings.Contains(said, `no resource "acme_queu"; the nearest is "acme_queue"`) || !strings.Contains(said, `no provider "acne"`) {
		t.Error(said)
	}
}

func TestASeedMayBeForOneReleaseOnly(t *testing.T) {
	after := strings.Replace(queue(`replaces: [size], plan: {without: tier, error: "no tier"}`), "locked:", "tier: {type: string, optional: true}, locked:", 1)
	expect(t, configured(t, "probe: {seeds: {acme_queue: {tier: gold}}}").must(t, queue(""), after), "", "replacement-forced: attribute size now forces replacement")
}

func TestTheSamplePlansOfALargeProviderCostNoLaterAnswer(t *testing.T) {
	provider := "resource_schemas:\n"
	for i := range 120 {
		provider += fmt.Sprintf("  acme_r%d: {block: {attributes: {size: {type: number, optional: true}}}}\n", i)
	}
	record := t.TempDir() + "/record"
	result := Options{}.must(t, withSettings("record: "+record)+provider, withSettings("")+provider)
	// One process gave the schema.
	if starts := calls(events(t, record))["start"]; len(findingtest.Sentences(result.Details)) > 0 || starts > 1+runtime.GOMAXPROCS(0) {
		t.Errorf("%d starts, and left %v", starts, findingtest.Sentences(result.Details))
	}
}

func TestALargeProviderWhosePlansAllCrashIsNotAskedForEach(t *testing.T) {
	record := t.TempDir() + "/record"
	provider := withSettings("needed: true, record: "+record) + "resource_schemas:\n"
	for i := range 120 {
		provider += fmt.Sprintf("  acme_r%d: {block: {}}\n", i)
	}
	expect(t, Options{}.must(t, provider, provider), "nearly all of this provider's plans crash")
	if plans := calls(events(t, record))["plan"]; plans > 20 {
		t.Errorf("%d plans", plans)
	}
}
