// Package compare takes sources to findings: it tells each side's format from its
// content, loads both, and hands them to the walker.
package compare

import (
	"context"
	"fmt"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/progress"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/terraform"
)

// Sets loads and compares the schemas in two sources whose files have been read.
func Sets(before, after source.Set) (finding.Result, error) {
	oldSchema, newSchema, err := loadBoth(before, after, Load)
	if err != nil {
		return finding.Result{}, err
	}
	return Loaded(before.Name, after.Name, oldSchema, newSchema)
}

// Comparer takes two loaded schemas to findings. The names stand for them in errors.
type Comparer func(ctx context.Context, oldName, newName string, before, after *schema.Schema) (finding.Result, error)

// Sources reads and loads the schemas that two command-line arguments name, such as files, folders or URLs, and returns
// what the comparer finds between them.
func Sources(ctx context.Context, reader *source.Reader, before, after string, comparer Comparer) (finding.Result, error) {
	readAndLoad := func(argument string) (*schema.Schema, error) {
		set, err := reader.Read(ctx, argument)
		if err != nil {
			return nil, err
		}
		return Load(set)
	}

	oldSchema, newSchema, err := loadBoth(before, after, readAndLoad)
	if err != nil {
		return finding.Result{}, err
	}

	step := progress.Begin(ctx, "Comparing the schemas")
	defer step.End()
	return comparer(ctx, before, after, oldSchema, newSchema)
}

// loadBoth loads the two sides of a comparison at the same time. If both fail, the error is the old side's.
func loadBoth[Side any](
	before, after Side, load func(Side) (*schema.Schema, error),
) (oldSchema, newSchema *schema.Schema, err error) {
	var oldErr error
	var loading sync.WaitGroup
	loading.Go(func() { oldSchema, oldErr = load(before) })
	newSchema, newErr := load(after)
	loading.Wait()

	if oldErr != nil {
		return nil, nil, oldErr
	}
	return oldSchema, newSchema, newErr
}

// Loaded compares two schemas that are already loaded. It returns an error if their formats differ, and uses oldName
// and newName only for that message.
func Loaded(oldName, newName string, before, after *schema.Schema) (finding.Result, error) {
	if before.Format != after.Format {
		return finding.Result{}, fmt.Errorf("%s is %s and %s is %s; different formats cannot be compared",
			oldName, before.Format.Describe(), newName, after.Format.Describe())
	}

	// Two binaries are builds of the same Terraform provider, whatever their files are called.
	if before.Dump.Protocol != 0 && after.Dump.Protocol != 0 {
		terraform.MatchProviderName(before, after)
	}
	return diff.Compare(before, after)
}
