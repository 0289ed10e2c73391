package impact

import (
	"path"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/tfconfig"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// placeInProjects assigns the objects of each Terraform state file to the root module (project) that the state belongs
// to, so that they can be paired with their code. It returns them without the data sources whose stored values
// Terraform would never use. The objects of a state whose root module was not given are all kept as they are.
func placeInProjects(stored []*usage.Object, projects []*tfconfig.Project) []*usage.Object {
	var kept []*usage.Object
	for _, ofOneFile := range lists.Groups(stored, func(object *usage.Object) string { return object.File }) {
		project := projectOfState(ofOneFile, projects)
		if project == nil {
			kept = append(kept, ofOneFile...)
			continue
		}

		for _, object := range ofOneFile {
			placeInProject(object, project)
			// Terraform reads a data source anew from its block, and just drops a stored one that has no block.
			// So a stored one is kept only to stand for a block that may be in a file which was not read.
			if object.Key.Kind != schema.KindDataSource || project.Hides(object.Name) {
				kept = append(kept, object)
			}
		}
	}
	return kept
}

// projectOfState returns the root module that the objects of one state file belong to, or nil if none was given.
// That is the one in whose folder Terraform keeps the file. For any other file it is the one that declares most of
// the objects, or the only one that there is.
func projectOfState(objects []*usage.Object, projects []*tfconfig.Project) *tfconfig.Project {
	// The state of a workspace is in terraform.tfstate.d/NAME.
	dir, _, _ := strings.Cut(path.Dir(objects[0].File)+"/", "terraform.tfstate.d/")
	for _, project := range projects {
		if project.Dir == path.Clean(dir) && path.Base(objects[0].File) == "terraform.tfstate" {
			return project
		}
	}
	if len(projects) == 1 {
		return projects[0]
	}

	var best *tfconfig.Project
	mostDeclared := 0
	for _, project := range projects {
		declared := lists.Count(objects, func(object *usage.Object) bool { return project.Declares(project.Follow(object.Name)) })
		if declared > mostDeclared {
			best, mostDeclared = project, declared
		}
	}
	return best
}

// placeInProject gives an object from Terraform state the root module (project) and the address that its code has,
// after any moved blocks, so that the two can be paired. If a move changes the resource's type, it notes the new type.
func placeInProject(object *usage.Object, project *tfconfig.Project) {
	object.Project = project.Dir
	object.Name = project.Follow(object.Name)

	if typeName := tfconfig.TypeIn(object.Name); typeName != object.Key.Name {
		object.Stored.MovedTo = typeName
	}
}

// leaveRemovalsUndecidedWithoutState marks as undecided the removal of each resource type that a moved, a removed or an
// import block names, in a project whose state was not given. The state may still have such a resource, and the
// provider may not take a move.
func (m *matcher) leaveRemovalsUndecidedWithoutState(projects []*tfconfig.Project, objects []*usage.Object) {
	hasState := map[string]bool{}
	for _, object := range lists.Filter(objects, (*usage.Object).IsInState) {
		hasState[object.Project] = true
	}

	for _, project := range lists.Reject(projects, func(project *tfconfig.Project) bool { return hasState[project.Dir] }) {
		// These are the types that removed and import blocks name.
		for _, typeName := range project.StoredTypes {
			for _, removal := range m.removalsOfResource(typeName) {
				m.undecided[removal] = finding.NeedsState
			}
		}
		// These are the moved blocks that change a resource's type. One that the provider is known to take adds no
		// doubt. For any other, the untried move is the reason to report, even if the loop above gave one.
		for _, move := range project.Retypings() {
			for _, removal := range m.removalsOfResource(move.From) {
				isKnownToMove := removal.Change.Replacement == move.To && removal.HasRemark(finding.StateMoves)
				if !isKnownToMove {
					m.undecided[removal] = finding.MoveNotTried
				}
			}
		}
	}
}

// removalsOfResource lists the changes that remove or rename a resource type. A dump may have several providers with it.
func (m *matcher) removalsOfResource(typeName string) []*finding.Finding {
	return lists.Filter(m.changesForUsersOf[typeName], func(change *finding.Finding) bool {
		return change.Subject.Kind == schema.KindResource && change.Path.IsEmpty() && removesOrRenames(change)
	})
}
