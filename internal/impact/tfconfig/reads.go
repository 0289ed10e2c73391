package tfconfig

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/impact/tfeval"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Read is something that the configuration does with a resource's field, and how that fares in the upgrade.
type Read struct {
	usage.Site
	tfeval.Read
	// expr is the whole expression that the read is in, and in is the call of its module.
	expr hclsyntax.Expression
	in   *scope
}

// Types returns a subject's type in each release. The old one is nil for a subject that the upgrade leaves alone.
type Types func(key schema.Key) (oldType, newType *schema.Type)

// comparison is the evaluation of a whole configuration under both releases.
type comparison struct {
	typesOf Types
	shapes  *tfeval.Shapes
	reads   []Read
	// isPassedOver has the expressions that depend on no changed resource in at least one call of their module.
	isPassedOver map[hclsyntax.Expression]bool
}

// Reads evaluates each expression that depends on a changed resource under both releases, and returns what they read.
// It may be called once.
func (c *Config) Reads(typesOf Types) []Read {
	c.comparison = &comparison{typesOf: typesOf, shapes: tfeval.NewShapes(), isPassedOver: map[hclsyntax.Expression]bool{}}
	for _, root := range c.roots {
		root.eachScope((*scope).compareAll)
	}

	// A module may ask once which release it has, as with can(local.stats[0]), and go by the answer elsewhere.
	type subjectInScope struct {
		subject schema.Key
		in      *scope
	}
	reads := c.comparison.reads
	isSwitched := map[subjectInScope]bool{}
	for _, read := range reads {
		if read.Use == tfeval.SwitchesRelease {
			isSwitched[subjectInScope{read.Place.Subject, read.in}] = true
		}
	}

	for i, read := range reads {
		reads[i].IsShared = read.IsShared || c.comparison.isPassedOver[read.expr]
		if read.IsTest && isSwitched[subjectInScope{read.Place.Subject, read.in}] {
			reads[i].Outcome = tfeval.NotNeeded
		}
	}
	return reads
}

// isWatched reports whether an expression depends on a resource that the upgrade changes.
func (env environment) isWatched(expr hclsyntax.Expression) bool {
	isWatched := false
	for _, reference := range expr.Variables() {
		// Every reference is resolved, since that is how an output comes to count as used.
		meaning, _ := env.resolve(reference)
		isWatched = meaning.isWatched() || isWatched
	}
	if !isWatched {
		env.config.comparison.isPassedOver[expr] = true
	}
	return isWatched
}

// compare evaluates an expression under both releases, and records what it reads.
func (env environment) compare(question tfeval.Question) tfeval.Values {
	question.Names = func(reference hcl.Traversal) tfeval.Named {
		meaning, length := env.resolve(reference)
		named := tfeval.Named{Values: valuesOf(meaning), Length: length}
		switch meaning.(type) {
		case resource, instance:
			named.IsResource = true
		case *definition:
			named.ID = meaning
		}
		return named
	}
	values, reads := env.config.comparison.shapes.Compare(question)
	env.record(question.Expr, reads)
	return values
}

// record adds the reads of an expression to the comparison.
func (env environment) record(expr hclsyntax.Expression, reads []tfeval.Read) {
	c := env.config.comparison
	for _, read := range reads {
		c.reads = append(c.reads, Read{Site: env.site(read.At, env.address), Read: read, expr: expr, in: env.scope})
	}
}

// compareAll compares each expression of the scope. Its caller's have been compared before.
func (s *scope) compareAll() {
	for _, name := range slices.Sorted(maps.Keys(s.locals)) {
		compareIfWatched(s.local(name))
	}

	for _, block := range s.blocks {
		env := s.inBlock(block)
		if each := env.bound["each"]; each != nil {
			compareIfWatched(each)
		}

		switch block.Type {
		case "variable":
			env.compareNestedBlocks(block.Body)
		case "moved", "removed":
			// Their addresses are not evaluated.
		default:
			for _, attribute := range AttributesOf(block.Body) {
				env.compareTopLevelAttribute(block, attribute)
			}
			env.compareNestedBlocks(block.Body)
		}
	}
}

// compareIfWatched has a symbol's expression compared, if the upgrade can touch it.
func compareIfWatched(s symbol) {
	if s.isWatched() {
		s.compared()
	}
}

// compareTopLevelAttribute compares an attribute of a top-level block, according to where its value goes.
func (env environment) compareTopLevelAttribute(block *hclsyntax.Block, attribute *hclsyntax.Attribute) {
	name := attribute.Name
	switch {
	case name == "for_each", name == "provider" && block.Type != "module", name == "to" && block.Type == "import":
	case name == "depends_on":
		env.compareEach(itemsOf(attribute.Expr), tfeval.ToName)
	case block.Type == "module" && name == "providers":
	case block.Type == "module" && env.children[block.Labels[0]] != nil && !isOfLanguage(block, name):
		compareIfWatched(env.children[block.Labels[0]].variable(name))
	case block.Type == "output" && name == "value":
		env.compareOutput(block)
	case block.Type == "import" && name == "id":
		env.compareEach(partsOf(attribute.Expr), tfeval.ToRootOutput)
	default:
		env.compareEach(partsOf(attribute.Expr), env.destinationOfArguments())
	}
}

// destinationOfArguments says where the arguments of the block in hand go.
func (env environment) destinationOfArguments() tfeval.Destination {
	if env.bound["self"] != nil {
		return tfeval.ToArgument
	}
	return tfeval.ToUnknown
}

// compareOutput compares the value of an output block.
func (env environment) compareOutput(block *hclsyntax.Block) {
	parts := partsOf(Argument(block, "value"))
	isSensitive := constant(Argument(block, "sensitive")).RawEquals(cty.True)
	isUsedByCaller := env.symbols[env.address] != nil

	switch {
	case env.parent == nil && !isSensitive:
		env.compareEach(parts, tfeval.ToRootOutput)
	case env.parent == nil, !isUsedByCaller && slices.Contains(env.config.Given, env.Folder):
		// The user's own module may have other callers, which were not given.
		env.compareEach(parts, tfeval.ToUnknown)
	default:
		compareIfWatched(env.output(block.Labels[0]))
	}
}

// compareNestedBlocks compares the expressions in the blocks inside a body, at every depth.
func (env environment) compareNestedBlocks(body *hclsyntax.Body) {
	for _, block := range body.Blocks {
		inner := env
		if IsDynamic(block) {
			inner = env.inDynamicBlock(block)
			compareIfWatched(inner.bound[IteratorOf(block)])
		}

		for _, attribute := range AttributesOf(block.Body) {
			switch name := attribute.Name; {
			case IsDynamic(block) && (name == "for_each" || name == "iterator"):
			case block.Type == "lifecycle" && name == "ignore_changes":
				env.compareIgnored(attribute.Expr)
			case block.Type == "lifecycle" && name == "replace_triggered_by":
				env.compareEach(itemsOf(attribute.Expr), tfeval.ToName)
			default:
				inner.compareEach(partsOf(attribute.Expr), env.destinationOfArguments())
			}
		}
		inner.compareNestedBlocks(block.Body)
	}
}

// compareIgnored compares the entries of ignore_changes, which Terraform checks against the resource's schema.
func (env environment) compareIgnored(list hclsyntax.Expression) {
	self := env.bound["self"]
	if self == nil || !self.isWatched() {
		return
	}
	for _, entry := range itemsOf(list) {
		env.record(entry, env.config.comparison.shapes.CompareSteps(self.compared(), TraversalOf(entry)))
	}
}

// compareEach compares those of some expressions that the upgrade can touch.
func (env environment) compareEach(exprs []hclsyntax.Expression, to tfeval.Destination) {
	for _, expr := range exprs {
		if env.isWatched(expr) {
			env.compare(tfeval.Question{Expr: expr, To: to})
		}
	}
}

// partsOf takes apart the lists and objects that are written out in an expression, so that a hit is reported on the
// line of the part that it is in.
func partsOf(expr hclsyntax.Expression) []hclsyntax.Expression {
	var parts []hclsyntax.Expression
	switch expr := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		for _, item := range expr.Exprs {
			parts = append(parts, partsOf(item)...)
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range expr.Items {
			if key, isWrapped := item.KeyExpr.(*hclsyntax.ObjectConsKeyExpr); !isWrapped {
				parts = append(parts, item.KeyExpr)
			} else if TextOf(key) == "" {
				parts = append(parts, key.Wrapped)
			}
			parts = append(parts, partsOf(item.ValueExpr)...)
		}
	default:
		parts = append(parts, expr)
	}
	return parts
}
