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
	// evaluator evaluates expressions under both releases, and keeps the values that stand for resources.
	evaluator *tfeval.Shapes
	reads     []Read
	// isUnaffectedInSomeCall has the expressions that depend on no changed resource in at least one call of their
	// module.
	isUnaffectedInSomeCall map[hclsyntax.Expression]bool
}

// Reads evaluates each expression that depends on a changed resource under both releases of the provider. It returns
// each use that they make of a resource's field, with whether that still works. It may be called only once.
func (c *Config) Reads(typesOf Types) []Read {
	c.comparison = &comparison{typesOf: typesOf, evaluator: tfeval.NewShapes(), isUnaffectedInSomeCall: map[hclsyntax.Expression]bool{}}
	for _, root := range c.roots {
		root.eachScope((*scope).compareAll)
	}

	// A module may ask once which release it has, as with can(local.stats[0]), and go by the answer in a conditional
	// elsewhere. The read inside such a test is meant to fail under one release, so it is no hit.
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
		// --fix must not edit an expression that also serves other values, as it does if another call of its module
		// feeds it no changed resource.
		reads[i].IsShared = read.IsShared || c.comparison.isUnaffectedInSomeCall[read.expr]
		if read.IsTest && isSwitched[subjectInScope{read.Place.Subject, read.in}] {
			reads[i].Outcome = tfeval.NotNeeded
		}
	}
	return reads
}

// isAffected reports whether an expression depends on a resource that the upgrade changes. If not, it records that. A
// module may be called twice, with a changed resource in only one call. --fix must then leave the expression alone,
// since an edit for that call could break the other.
func (env environment) isAffected(expr hclsyntax.Expression) bool {
	isAffected := false
	for _, reference := range expr.Variables() {
		// The loop does not stop early. Resolving module.app.url also caches a symbol for that output, by which
		// compareOutput later knows that the caller uses it.
		meaning, _ := env.resolve(reference)
		isAffected = meaning.isAffected() || isAffected
	}
	if !isAffected {
		env.config.comparison.isUnaffectedInSomeCall[expr] = true
	}
	return isAffected
}

// compare has tfeval evaluate an expression under both releases, with its references resolved in this environment. It
// records the uses of resources' fields that are found, and returns the expression's two values.
func (env environment) compare(question tfeval.Question) tfeval.Values {
	question.Names = func(reference hcl.Traversal) tfeval.Named {
		meaning, length := env.resolve(reference)
		named := tfeval.Named{Values: valuesOf(meaning), Length: length}
		switch meaning.(type) {
		case resource, instance:
			named.IsResource = true
		case *definition:
			// A local, an output or a module's argument has one value wherever it is named. The ID lets tfeval cache
			// what it works out from that.
			named.ID = meaning
		}
		return named
	}
	values, reads := env.config.comparison.evaluator.Compare(question)
	env.record(question.Expr, reads)
	return values
}

// record keeps the uses of resources' fields that were found in an expression, each with its line and its block's
// address, for Config.Reads to return.
func (env environment) record(expr hclsyntax.Expression, reads []tfeval.Read) {
	c := env.config.comparison
	for _, read := range reads {
		c.reads = append(c.reads, Read{Site: env.site(read.At, env.address), Read: read, expr: expr, in: env.scope})
	}
}

// compareAll evaluates, under both releases, each expression of the module that depends on a changed resource. The
// calling module has to be compared first, since that shows which of this one's outputs are used.
func (s *scope) compareAll() {
	for _, name := range slices.Sorted(maps.Keys(s.locals)) {
		recordReadsOfChangedResources(s.local(name))
	}

	for _, block := range s.blocks {
		env := s.inBlock(block)

		// A block's for_each is evaluated through the name "each", so that it is done once for all that refer to it.
		if each := env.bound["each"]; each != nil {
			recordReadsOfChangedResources(each)
		}

		switch block.Type {
		case "variable":
			// Its type and default cannot refer to a resource, but its validation blocks can.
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

// recordReadsOfChangedResources evaluates a symbol, such as a local, under both releases if it depends on a changed
// resource. The values are not needed: evaluating it records the fields that it reads, and does so only once.
func recordReadsOfChangedResources(s symbol) {
	if s.isAffected() {
		s.valuesInBothReleases()
	}
}

// compareTopLevelAttribute evaluates an attribute of a resource, a module call or another top-level block under both
// releases. Where the value goes decides what can break, so each kind of attribute has its own destination.
func (env environment) compareTopLevelAttribute(block *hclsyntax.Block, attribute *hclsyntax.Attribute) {
	name := attribute.Name
	switch {
	case name == "for_each", name == "provider" && block.Type != "module", name == "to" && block.Type == "import":
		// compareAll has seen to for_each, and the other two are addresses, not values.
	case name == "depends_on":
		// Each item only names a resource, and uses nothing inside it. ToName is the destination that reads nothing.
		env.compareEach(listItemsOf(attribute.Expr), tfeval.ToName)
	case block.Type == "module" && name == "providers":
		// It holds only the names of providers.
	case block.Type == "module" && env.children[block.Labels[0]] != nil && !isMetaArgument(block, name):
		// The argument is followed into the called module, as the value of its variable.
		recordReadsOfChangedResources(env.children[block.Labels[0]].variable(name))
	case block.Type == "output" && name == "value":
		env.compareOutput(block)
	case block.Type == "import" && name == "id":
		// Like a root module's output, an import's ID must not be sensitive.
		env.compareEach(leafExpressionsOf(attribute.Expr), tfeval.ToRootOutput)
	default:
		env.compareEach(leafExpressionsOf(attribute.Expr), env.destinationOfArguments())
	}
}

// destinationOfArguments tells tfeval where the values of the current block's arguments go. A resource, a data source
// or the like is told apart from all other blocks, since its arguments can be read from it again, and stay sensitive if
// they were.
func (env environment) destinationOfArguments() tfeval.Destination {
	isResourceOrLike := env.bound["self"] != nil // Only such a block has "self".
	if isResourceOrLike {
		return tfeval.ToArgument
	}
	return tfeval.ToUnknown
}

// compareOutput evaluates an output's value under both releases, and records the fields that it reads. What can break
// depends on who uses the output.
func (env environment) compareOutput(block *hclsyntax.Block) {
	parts := leafExpressionsOf(Argument(block, "value"))
	isSensitive := constant(Argument(block, "sensitive")).RawEquals(cty.True)
	isRoot := env.parent == nil
	isAmongGivenFolders := slices.Contains(env.config.Given, env.Folder)
	// The output has a symbol only if a reference to it was resolved.
	isUsedByCaller := env.symbols[env.address] != nil

	switch {
	case isRoot && !isSensitive:
		// Terraform refuses such an output if a field in it becomes sensitive.
		env.compareEach(parts, tfeval.ToRootOutput)
	case isRoot, isAmongGivenFolders && !isUsedByCaller:
		// Unknown code may use any part of the value: whatever reads a root module's sensitive output, or other callers
		// of a module that the user asked to check.
		env.compareEach(parts, tfeval.ToUnknown)
	default:
		// The value is traced into the calling module.
		recordReadsOfChangedResources(env.output(block.Labels[0]))
	}
}

// compareNestedBlocks evaluates the expressions in a body's nested blocks under both releases, at every depth, and
// records the fields that they read.
func (env environment) compareNestedBlocks(body *hclsyntax.Body) {
	for _, block := range body.Blocks {
		inner := env
		if IsDynamic(block) {
			inner = env.inDynamicBlock(block)
			forEach := inner.bound[IteratorOf(block)] // The iterator's name is bound to the for_each.
			recordReadsOfChangedResources(forEach)
		}

		for _, attribute := range AttributesOf(block.Body) {
			switch name := attribute.Name; {
			case IsDynamic(block) && (name == "for_each" || name == "iterator"):
				// The for_each was evaluated above, and the iterator is only a name.
			case block.Type == "lifecycle" && name == "ignore_changes":
				env.compareIgnored(attribute.Expr)
			case block.Type == "lifecycle" && name == "replace_triggered_by":
				// Each item only names a resource or a field, and uses nothing inside it.
				env.compareEach(listItemsOf(attribute.Expr), tfeval.ToName)
			default:
				destination := env.destinationOfArguments() // The top-level block decides that, at any depth.
				inner.compareEach(leafExpressionsOf(attribute.Expr), destination)
			}
		}
		inner.compareNestedBlocks(block.Body)
	}
}

// compareIgnored checks each entry of a list such as "ignore_changes = [tags, retry[0].count]" against the resource's
// schema in both releases, as Terraform does, and records the fields that the entries name.
func (env environment) compareIgnored(list hclsyntax.Expression) {
	self := env.bound["self"]
	if self == nil || !self.isAffected() {
		return
	}
	for _, entry := range listItemsOf(list) {
		reads := env.config.comparison.evaluator.CompareSteps(self.valuesInBothReleases(), TraversalOf(entry))
		env.record(entry, reads)
	}
}

// compareEach evaluates those of the expressions that depend on a changed resource under both releases, and records the
// fields that they read. to says where their values go.
func (env environment) compareEach(exprs []hclsyntax.Expression, to tfeval.Destination) {
	for _, expr := range exprs {
		if env.isAffected(expr) {
			env.compare(tfeval.Question{Expr: expr, To: to})
		}
	}
}

// leafExpressionsOf takes apart the lists and objects that are written out in an expression, so that a hit is reported
// on the line of the part that it is in. For { a = x.id, (var.k) = [y.id] } the parts are x.id, var.k and y.id.
func leafExpressionsOf(expr hclsyntax.Expression) []hclsyntax.Expression {
	var parts []hclsyntax.Expression
	switch expr := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		for _, item := range expr.Exprs {
			parts = append(parts, leafExpressionsOf(item)...)
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range expr.Items {
			// Only the native syntax wraps its keys. A constant one there, such as a bare name, reads nothing.
			if key, isWrapped := item.KeyExpr.(*hclsyntax.ObjectConsKeyExpr); !isWrapped {
				parts = append(parts, item.KeyExpr)
			} else if TextOf(key) == "" {
				parts = append(parts, key.Wrapped)
			}
			parts = append(parts, leafExpressionsOf(item.ValueExpr)...)
		}
	default:
		parts = append(parts, expr)
	}
	return parts
}
