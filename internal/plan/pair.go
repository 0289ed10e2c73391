package plan

import (
	"context"
	"slices"

	"github.com/schemarelease/schemarelease/internal/config"
)

// pairing says where one schema is on each side. A side that lacks it has the zero Schema.
type pairing struct {
	name     string
	old, new config.Schema
}

// pairSchemas matches the schemas of two trees by path, and by name where one has moved.
// The old tree's own config counts, so that taking a schema off the list cannot hide its removal.
func pairSchemas(ctx context.Context, before, after *listing, listed, listedBefore config.Schemas) ([]pairing, error) {
	current, err := after.schemas(ctx, listed)
	if err != nil {
		return nil, err
	}
	earlier, err := before.schemas(ctx, listedBefore)
	if err != nil {
		return nil, err
	}
	earlier = slices.DeleteFunc(earlier, func(s config.Schema) bool { return s.Ignore || !before.offers(ctx, s) })
	var pairs []pairing
	left := slices.Clone(earlier)
	for _, schema := range current {
		if schema.Ignore {
			left = slices.DeleteFunc(left, func(s config.Schema) bool { return covers(schema, s) })
			continue
		}
		pair := pairing{name: schema.Name, old: before.counterpart(ctx, schema, earlier)}
		if after.offers(ctx, schema) {
			pair.new = schema
		}
		left = slices.DeleteFunc(left, func(s config.Schema) bool {
			return s == pair.old || pair.old.Holds(s.Path) || s.Name == schema.Name && s.Command != ""
		})
		pairs = append(pairs, pair)
	}
	for _, schema := range left {
		pair := pairing{name: schema.Name, old: schema}
		if schema.Command == "" && after.offers(ctx, schema) {
			pair.new = schema
		}
		pairs = append(pairs, pair)
	}
	return pairs, nil
}

// offers reports whether the tree has the schema's files, or a command stands in for them.
func (l *listing) offers(ctx context.Context, schema config.Schema) bool {
	return schema.Command != "" || l.has(ctx, schema.Path)
}

// counterpart is where the old tree has a schema of the new one.
func (l *listing) counterpart(ctx context.Context, schema config.Schema, own config.Schemas) config.Schema {
	if schema.Command == "" && l.offers(ctx, schema) {
		return schema
	}
	// A release is built as it was built then.
	if at := slices.IndexFunc(own, func(s config.Schema) bool { return s.Name == schema.Name }); at >= 0 {
		return own[at]
	}
	if at := slices.IndexFunc(own, func(s config.Schema) bool { return s.Path == schema.Path && s.Command == schema.Command }); at >= 0 {
		return own[at]
	}
	if schema.Command != "" {
		return schema
	}
	return config.Schema{}
}
