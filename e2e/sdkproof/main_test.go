//go:build e2e

package main

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/diff/rulecase"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// The rule cases stand in for releases. Without their findings the same changes must count as missed, or the proof shows nothing.
func TestEveryIncompatibleChangeInTheCasesHasAFindingOrAReason(t *testing.T) {
	cases, err := rulecase.All()
	if err != nil {
		t.Fatal(err)
	}
	dependencies := newDependencies(t.Context())
	with, without := &tally{counts: map[string]int{}}, &tally{counts: map[string]int{}}
	for _, c := range cases {
		if c.Format != schema.Pulumi {
			continue
		}
		before, oldErr := newRelease(source.File{Name: c.File, Data: []byte(c.Before)}, release{}, dependencies)
		after, newErr := newRelease(source.File{Name: c.File, Data: []byte(c.After)}, release{}, dependencies)
		if oldErr != nil || newErr != nil {
			continue // It refers to another package, or to nothing.
		}
		for _, sides := range [][2]release{{before, after}, {after, before}} {
			result, err := diff.Compare(sides[0].schema, sides[1].schema)
			if err != nil {
				t.Fatal(err)
			}
			judge(c.File, sides[0], sides[1], result.Findings, with)
			judge(c.File, sides[0], sides[1], nil, without)
		}
	}
	if with.counts[missed] > 0 {
		t.Errorf("missed:\n%s", strings.Join(with.details, "\n"))
	}
	if with.counts[compared] < 100 || without.counts[missed] < with.counts[reported]/2 || without.counts[reported] > 0 {
		t.Errorf("with the findings: %v; without them: %v", with.counts, without.counts)
	}
}
