package impact

import (
	"cmp"
	"path"
	"slices"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema"
)

const (
	// yamlRuntime is the only language whose programs are read.
	yamlRuntime = "yaml"
	// compiledToYAML stands for the language of a project whose YAML is made by a compiler, as it is from CUE.
	compiledToYAML = "a language that is compiled to YAML"
)

// mainFileNames are the files that the YAML runtime looks for in a program's folder, in that order.
var mainFileNames = []string{"Main.json", "Main.yaml", "Pulumi.yaml"}

// pulumiProject is a project that one of the user's files declares.
type pulumiProject struct {
	name string
	// file is the path of the file that declares it, such as Pulumi.yaml.
	file string
	// programFile is the path of its YAML program. It is "" if that is not among the files, or is in another language.
	programFile string
}

// languageOf returns the language of the Pulumi project that a document declares, or "" if it declares none. The
// runtime's option "compiler" names a command that makes the YAML program from another language, such as CUE. Which one
// cannot be told, so such a project gets the general description compiledToYAML.
func languageOf(root document.Node) string {
	// A project writes "runtime: yaml", or "runtime: {name: yaml, options: …}".
	runtime := root.Get("runtime").Open()
	if runtime.Get("options").Open().Get("compiler").Exists() {
		return compiledToYAML
	}
	return cmp.Or(runtime.Text(), runtime.Get("name").Text())
}

// projectsIn returns the Pulumi projects that some documents declare. Each is listed under the path of its Pulumi.yaml
// and under that of its YAML program, so that either file can be traced to its project.
func projectsIn(documents []pulumiDocument) map[string]*pulumiProject {
	pathsGiven := map[string]bool{}
	for _, doc := range documents {
		pathsGiven[path.Clean(doc.file.Path)] = true
	}

	projects := map[string]*pulumiProject{}
	for _, doc := range documents {
		if languageOf(doc.root) == "" {
			continue
		}
		project := &pulumiProject{
			name:        doc.root.Get("name").Text(),
			file:        path.Clean(doc.file.Path),
			programFile: programFileOf(doc, pathsGiven),
		}
		projects[project.file] = project
		if project.programFile != "" {
			projects[project.programFile] = project
		}
	}
	return projects
}

// programFileOf returns the path of the YAML program that a Pulumi project runs. That is a file such as Main.yaml in
// the folder that "main" names, or else the project's own file. It returns "" if the project is in another language, or
// if its program is not among the paths given.
func programFileOf(project pulumiDocument, pathsGiven map[string]bool) string {
	if languageOf(project.root) != yamlRuntime {
		return ""
	}

	projectFolder := path.Dir(project.file.Path)
	programFolder := path.Join(projectFolder, project.root.Get("main").Text())
	for _, name := range mainFileNames {
		if main := path.Join(programFolder, name); pathsGiven[main] && main != path.Clean(project.file.Path) {
			return main
		}
	}

	// If the user named only the project's file and that holds no program, the program may well lie beside it.
	mayBeElsewhere := project.file.IsNamed || programFolder != projectFolder
	if mayBeElsewhere && !declaresProgram(project.root) {
		return ""
	}
	return path.Clean(project.file.Path)
}

// readProgramFile reads a document as a Pulumi YAML program, under the name of the project that it belongs to. It skips
// a Pulumi.yaml whose project runs another file, such as Main.yaml, since Pulumi would not run its resources.
func (r pulumiReader) readProgramFile(file source.File, root document.Node) {
	const noAddressPrefix = "" // Only the resources inside a component have one.
	filePath := path.Clean(file.Path)
	project := r.projects[filePath]

	switch {
	case project == nil:
		// No project among the files runs this program.
		r.readProgram(root, root.Get("name").Text(), noAddressPrefix)
	case project.file != filePath:
		// This is a file such as Main.yaml, whose project is declared in another.
		r.readProgram(root, project.name, noAddressPrefix)
	case project.programFile == "" || project.programFile == filePath:
		// This is the project's own file. It may hold several YAML documents, each a project with its own name.
		r.readProgram(root, root.Get("name").Text(), noAddressPrefix)
	}
}

// addGapsOfPrograms adds a gap for each Pulumi project in another language than YAML, whose program cannot be read. The
// gap asks the user for "pulumi stack export", so a project whose stack was given gets none.
func (r pulumiReader) addGapsOfPrograms(documents []pulumiDocument) {
	for _, doc := range documents {
		language := languageOf(doc.root)
		_, isExported := r.stackUsesPackage[doc.root.Get("name").Text()]
		if language != "" && language != yamlRuntime && !isExported {
			r.NotFollowed = append(r.NotFollowed, finding.ProgramUnread{File: doc.file.Path, Runtime: language})
		}
	}
}

// addBlindSpotsOfPrograms keeps changes from counting as unrelated where a Pulumi program that was not read could use
// them. It does so by adding a blind spot to the user's files, which r points to. Such a program may use anything,
// unless an exported stack of its project was given. A stack shows the resources, and leaves open only what it does not
// record, such as function calls. One blind spot is enough for all the programs.
func (r pulumiReader) addBlindSpotsOfPrograms() {
	hasProgram := map[string]bool{}
	for _, project := range r.projects {
		_, hasStack := r.stackUsesPackage[project.name] // Only projects with a given stack have an entry.
		isProgramRead := project.programFile != ""
		if isProgramRead {
			hasProgram[project.name] = true
		} else if !hasStack {
			r.BlindSpots = append(r.BlindSpots, usage.BlindSpot{Why: finding.InUnreadProgram})
			return
		}
	}

	// Calling a function puts the package's provider into the stack, so a stack with nothing of the package shows that none is called.
	for name, usesPackage := range r.stackUsesPackage {
		if usesPackage && !hasProgram[name] {
			r.BlindSpots = append(r.BlindSpots, usage.BlindSpot{Why: finding.CallsNotStored, CouldTouch: r.isInvisibleInStack})
			return
		}
	}
}

// isInvisibleInStack reports whether a change is to something that a Pulumi stack's export does not record, so that the
// export cannot show whether the program uses it. That is so for a function and its types, and for a type that nothing
// in the schema uses, such as an enum of constants.
func (r pulumiReader) isInvisibleInStack(change *finding.Finding) bool {
	if change.Subject.Kind == schema.KindType && len(change.UsedBy) == 0 {
		return true
	}
	isFunction := func(key schema.Key) bool { return key.Kind == schema.KindFunction }
	return slices.ContainsFunc(pulumiSubjectsReached(change, r.old), isFunction)
}
