package tfconfig

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// Project is a root module with the modules that it calls, which is what one state belongs to.
// Addresses are written without their instance keys here: module.app.acme_queue.jobs.
type Project struct {
	Dir string
	// StoredTypes are the resource types that its removed and import blocks name, whose objects may be in state.
	StoredTypes []string

	isDeclared map[string]bool
	// movedTo has the address that each moved block leads to, by the one that it leads from.
	movedTo map[string]string
	// hasUnreadBlocks has the modules, by the prefix of their addresses, whose blocks were not all read.
	hasUnreadBlocks map[string]bool
}

// projectsOf returns a Project for each root module, which here means all that shares one Terraform state. rootScopes
// are the loaded root modules, each with the tree of modules that it calls. A folder is among them twice if Terraform
// and OpenTofu read different files, and both then go into one Project.
func projectsOf(rootScopes []*scope) []*Project {
	var projects []*Project
	for _, roots := range lists.Groups(rootScopes, func(root *scope) string { return root.Dir }) {
		p := &Project{Dir: roots[0].Dir, isDeclared: map[string]bool{}, movedTo: map[string]string{}, hasUnreadBlocks: map[string]bool{}}
		for _, root := range roots {
			root.eachScope(p.add)
		}
		projects = append(projects, p)
	}
	return projects
}

// add records what one module of the project says about state: the addresses that it declares, its moved blocks, and
// whether any of its files or called modules were left unread. It also lists the resource types in its removed and
// import blocks, since state may hold objects of those although no resource block declares them.
func (p *Project) add(s *scope) {
	p.hasUnreadBlocks[s.prefix] = s.IsPartial

	for _, block := range s.blocks {
		address := s.prefix + AddressOf(block)
		p.isDeclared[address] = true

		switch block.Type {
		case "module":
			childPrefix := address + "." // The addresses in the called module begin so: "module.app.".
			p.hasUnreadBlocks[childPrefix] = s.children[block.Labels[0]] == nil
		case "removed":
			p.StoredTypes = append(p.StoredTypes, TypeIn(addressIn(block, "from")))
		case "import":
			p.StoredTypes = append(p.StoredTypes, TypeIn(addressIn(block, "to")))
		case "moved":
			from, to := addressIn(block, "from"), addressIn(block, "to")
			if from != to && from != "" && to != "" {
				p.movedTo[s.prefix+from] = s.prefix + to
			}
		}
	}
}

// addressIn returns the address that an argument gives, such as from in a moved block, without its instance keys.
func addressIn(block *hclsyntax.Block, argument string) string {
	return addressWithoutKeys(TraversalOf(Argument(block, argument)))
}

// addressWithoutKeys writes a traversal as an address without instance keys: module.app.acme_queue.jobs for
// module.app["a"].acme_queue.jobs[0]. It also drops the optional prefix "resource.".
func addressWithoutKeys(traversal hcl.Traversal) string {
	return strings.TrimPrefix(strings.Join(NamesOf(traversal), "."), "resource.")
}

// Retypings lists the pairs of resource types that the project's moved blocks lead from and to, where those differ.
func (p *Project) Retypings() []Retyping {
	var retypings []Retyping
	for from, to := range p.movedTo {
		if TypeIn(from) != TypeIn(to) {
			retypings = append(retypings, Retyping{From: TypeIn(from), To: TypeIn(to)})
		}
	}
	return retypings
}

// Retyping is a move from one resource type to another.
type Retyping struct{ From, To string }

// TypeIn returns the resource type in an address: acme_queue for module.app.acme_queue.jobs.
func TypeIn(address string) string {
	names := strings.Split(address, ".")
	return names[max(len(names)-2, 0)]
}

// Declares reports whether the project has a block with an address.
func (p *Project) Declares(address string) bool { return p.isDeclared[address] }

// Hides reports whether a block with an address could be in a module or a file that was not read.
func (p *Project) Hides(address string) bool {
	for _, prefix := range modulePrefixes(address) {
		if p.hasUnreadBlocks[prefix] {
			return true
		}
	}
	return false
}

// Follow returns the address that the project's moved blocks take a stored object to.
func (p *Project) Follow(address string) string {
	// There are at most as many moves as moved blocks, so that a circle of them ends.
	for range p.movedTo {
		next, isMoved := p.move(address)
		// Addresses have no instance keys here. If the block is still declared, a move can take only some of its
		// instances, so the object is taken to stay.
		if !isMoved || p.Declares(address) {
			break
		}
		address = next
	}
	return address
}

// move applies the moved block for an address or for a module around it, and reports whether there is one.
func (p *Project) move(address string) (string, bool) {
	if to, isMoved := p.movedTo[address]; isMoved {
		return to, true
	}
	for _, prefix := range modulePrefixes(address) {
		if to, isMoved := p.movedTo[strings.TrimSuffix(prefix, ".")]; isMoved {
			return to + "." + strings.TrimPrefix(address, prefix), true
		}
	}
	return "", false
}

// modulePrefixes lists the prefixes of the modules that an address lies in: "" and "module.app." for
// module.app.acme_queue.jobs.
func modulePrefixes(address string) []string {
	prefixes := []string{""}
	names := strings.Split(address, ".")
	for i := 0; i+2 < len(names) && names[i] == "module"; i += 2 {
		prefixes = append(prefixes, strings.Join(names[:i+2], ".")+".")
	}
	return prefixes
}
