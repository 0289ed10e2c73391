package note

import "slices"

// NamesProject reports whether a note's fragment says which of the repository's projects it is for. A changie fragment
// does so with its key "project". A chloggen fragment does so by the changelog that it goes into, provided that there
// are several projects and several changelogs to choose from.
func (r Reader) NamesProject(n Note) bool {
	if n.Chloggen != nil {
		hasSeveralProjects := r.Owns != nil
		changelogs := r.Chloggen.Paths()
		// If the project being released has none of the changelogs, no fragment could name it, and all would be skipped
		// as other projects'. The changelogs then say nothing about projects.
		hasOwnChangelog := hasSeveralProjects && slices.ContainsFunc(changelogs, r.Owns)
		return hasOwnChangelog && len(changelogs) > 1
	}
	return n.Changie != nil && n.Changie.Project != ""
}

// IsOfOtherProject reports whether a note comes from a fragment for another project than the one being released.
// changie and chloggen keep all projects' fragments in one folder, so those of the others have to be skipped.
func (r Reader) IsOfOtherProject(n Note) bool {
	if n.Chloggen != nil {
		return r.NamesProject(n) && !slices.ContainsFunc(r.Chloggen.PathsFor(*n.Chloggen), r.Owns)
	}
	if n.Changie == nil || r.Changie == nil || r.Changie.Project == nil {
		return false
	}
	// Where there is just one project, even a fragment that names none has to be that one's.
	return len(r.Changie.Projects) > 1 && r.Changie.ProjectNamed(n.Changie.Project) != r.Changie.Project
}
