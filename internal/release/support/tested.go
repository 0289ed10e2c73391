package support

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// No format says which Kubernetes releases a project tests with. This file looks for the two usual tools, kind and
// envtest, in workflows, Makefiles and scripts. It reads lines and runs nothing, so it misses a version that is computed.

var (
	// setupFile matches the paths of workflows, Makefiles and scripts, and of files that are named after kind.
	setupFile = lazyregexp.New(
		`^\.(?:github|circleci|gitlab-ci\.yml)|(?:^|/)(?:(?:Makefile|Taskfile|[Jj]ustfile)[^/]*|[^/]*\.(?:mk|sh|env))$|` +
			`(?:^|[/_-])kind(?:[_-][^/]*)?\.(?:ya?ml|json)$`)
	// sampleFolder matches the folders whose scripts are for readers, and test nothing.
	sampleFolder = lazyregexp.New(`(?i)(?:^|/)(?:_?examples?|samples?|demos?|docs?|site|website|testdata)/`)
	// versionList matches the name of a file that holds nothing but kind's versions, such as kind_versions.json.
	versionList = lazyregexp.New(`^kind[_-]?versions\.`)

	// versionUse matches kind's node image, or envtest's command, and captures what stands for the version.
	versionUse = lazyregexp.New(
		`(?:kindest/node:|(?i:envtest)[)}"]* +use +(?:-\S+ +(?:env |path )?)*)["']?v?(1\.\d\d\.[\dx]+|1\.\d\d(?:$|[ "')])|\$[({ ]*[\w.-]+)`)
	// assignment matches a line that gives a name a value in YAML, make or a shell, and captures both.
	assignment = lazyregexp.New(`^\s*(?:- +|export +|echo +)?"?([\w-]+)"?\s*(?:[?:]?=|:)\s*(.*)$`)
	// inclusion matches a line by which a Makefile reads another.
	inclusion = lazyregexp.New(`^[-s]?include\s`)
	// toolSetting matches the names that hold one of the tools' Kubernetes versions, such as ENVTEST_K8S_VERSION.
	toolSetting = lazyregexp.New(`(?i)(?:envtest|kubebuilder_assets|(?:^|[_-])kind)\w*?[_-]?(?:k8s|kube|node|image|version|tag)`)
	// testSetting matches the names that hold one for a test of any sort, such as E2E_K8S_VERSIONS.
	testSetting = lazyregexp.New(`(?i)(?:^|[_-])(?:e2e|test)[_-](?:k8s|kube|kubernetes)[_-]versions?$`)
	// workflowSetting matches the names that hold a Kubernetes version in a workflow, whichever tool it starts: k8s_version.
	workflowSetting = lazyregexp.New(`(?i)^(?:(?:min|max|oldest|latest)[_-])?(?:k8s|kube|kubernetes)(?:[_-]?versions?)?$`)
	// kubernetesVersion matches a Kubernetes version in a value, and captures it.
	kubernetesVersion = lazyregexp.New(`(?:^|[^\w.])v?(1\.\d\d(?:\.(?:\d+|x))?)\b`)
)

// mayRunTests reports whether a file's path suggests that it sets up a cluster for tests.
func mayRunTests(file string) bool {
	return setupFile.MatchString(file) && !sampleFolder.MatchString(file) && path.Ext(file) != ".md"
}

// readTestSetup finds the Kubernetes versions that a workflow, a Makefile or a script tests with, by way of the tools
// kind and envtest. A version may be written where the tool is used, as in "kindest/node:v1.31.0", or in a variable
// that is used there. It may also be in a variable with a telling name, such as ENVTEST_K8S_VERSION or a workflow's
// k8s_version. In a file such as kind_versions.json, every version counts.
func readTestSetup(file source.File) fileClaims {
	lowerCase := bytes.ToLower(file.Data)
	isList := versionList.MatchString(path.Base(file.Path))
	mentionsTool := slices.ContainsFunc([]string{"kind", "envtest", "kubebuilder", "e2e"}, func(tool string) bool {
		return bytes.Contains(lowerCase, []byte(tool))
	})
	isWorkflow := strings.HasPrefix(file.Path, ".github/workflows/")
	if !mentionsTool && !isList && !isWorkflow {
		return fileClaims{}
	}

	setup := testSetup{
		path:       file.Path,
		lines:      withoutComments(string(file.Data)),
		isWorkflow: isWorkflow,
		isVariable: map[string]bool{},
	}
	for i, line := range setup.lines {
		if isList {
			setup.addVersionsIn(line, i)
		} else {
			setup.readUses(line, i)
		}
	}
	for i := range setup.lines {
		setup.readAssignment(i)
	}
	return setup.found
}

// withoutComments splits a YAML file, a Makefile or a script into trimmed lines, and cuts off the comments, so that a
// version in one does not count. A comment starts at a "#" that begins a word.
func withoutComments(content string) []string {
	lines := strings.Split(content, "\n")
	for i, line := range lines {
		spaced := " " + strings.ReplaceAll(line, "\t", " ") // Now a space comes before each word, even the first.
		code, _, _ := strings.Cut(spaced, " #")
		lines[i] = strings.TrimSpace(code)
	}
	return lines
}

// testSetup is one file that is being searched.
type testSetup struct {
	path       string
	lines      []string
	isWorkflow bool
	// runsEnvtest says that the file has envtest's command, and so shows which version that gets.
	runsEnvtest bool
	// isVariable has the variables that stand where a tool is given its version.
	isVariable map[string]bool
	found      fileClaims
}

// readUses records the Kubernetes version that a line gives to kind's node image or to envtest, as in
// "kindest/node:v1.31.0" or "setup-envtest use 1.31.0". If a variable stands in the version's place, it records the
// variable's name, so that readAssignment can find its value. index is the line's number, counted from zero.
func (s *testSetup) readUses(line string, index int) {
	if !strings.Contains(line, "kindest/") && !strings.Contains(line, " use ") {
		return
	}
	for _, match := range versionUse.FindAllStringSubmatch(line, -1) {
		isKindImage := strings.HasPrefix(match[0], "kindest/")
		if !isKindImage {
			s.runsEnvtest = true
		}
		reference, isReference := strings.CutPrefix(match[1], "$")
		if !isReference {
			s.addVersionsIn(match[1], index)
			continue
		}
		// A workflow writes "${{ matrix.version }}", and sets "version".
		parts := strings.Split(strings.TrimLeft(reference, "({ "), ".")
		s.isVariable[parts[len(parts)-1]] = true
	}
}

// readAssignment records the Kubernetes versions that the line at an index assigns to a variable for tests, as in
// "ENVTEST_K8S_VERSION = 1.31.0". In YAML, they may be the items of a list on the lines below.
func (s *testSetup) readAssignment(index int) {
	line := s.lines[index]
	// A line that ends in a colon may open a YAML list, and every Kubernetes version starts with "1.".
	mayHaveVersion := strings.HasSuffix(line, ":") || strings.Contains(line, "1.")
	if !mayHaveVersion {
		return
	}
	match := assignment.FindStringSubmatch(line)
	if match == nil {
		return
	}
	name, value := match[1], match[2]
	if !s.isVersionVariable(name) || s.isUnusedVariable(name, line) {
		return
	}
	// kubebuilder's Makefile computes the version from that of k8s.io/api, which is looked up in go.mod later.
	if strings.Contains(value, "k8s.io/api") {
		s.found.testsWithAPI = finding.Position{File: s.path, Line: index + 1}
		return
	}
	if value != "" {
		s.addVersionsIn(value, index)
		return
	}

	for below := index + 1; below < len(s.lines); below++ {
		item := s.lines[below]
		if item != "" && !strings.HasPrefix(item, "- ") {
			return
		}
		s.addVersionsIn(item, below)
	}
}

// isVersionVariable reports whether a variable of this name holds a Kubernetes version that the project tests with. It
// does if the file passes it to kind or envtest, or if its name says so, as do ENVTEST_K8S_VERSION, E2E_K8S_VERSIONS
// and, in a workflow, k8s_version.
func (s *testSetup) isVersionVariable(name string) bool {
	if s.isWorkflow && workflowSetting.MatchString(name) {
		return true
	}
	return s.isVariable[name] || toolSetting.MatchString(name) || testSetting.MatchString(name)
}

// isUnusedVariable reports whether a line sets a variable, such as ENVTEST_K8S_VERSION, that is named after envtest but
// never reaches it, so that its version is not really tested. That is so if a Makefile runs envtest, neither mentions
// the variable again nor exports it, and includes no other file that could use it.
func (s *testSetup) isUnusedVariable(name, line string) bool {
	isNamedAfterEnvtest := strings.Contains(strings.ToLower(name), "envtest")
	isExported := strings.HasPrefix(line, "export ")
	if !s.runsEnvtest || !isNamedAfterEnvtest || isExported {
		return false
	}
	if path.Base(s.path) != "Makefile" || slices.ContainsFunc(s.lines, inclusion.MatchString) {
		return false
	}
	mentions := lists.Count(s.lines, func(other string) bool { return strings.Contains(other, name) })
	return mentions == 1
}

// addVersionsIn records each Kubernetes version in value, such as the two in "[v1.30.4, 1.31]", as one that the project
// tests with. value is part of the line at index, counted from zero. A version that was recorded for that line is
// skipped.
func (s *testSetup) addVersionsIn(value string, index int) {
	for _, match := range kubernetesVersion.FindAllStringSubmatch(value, -1) {
		minor, _ := kuberelease.ParseRelease(match[1]) // The pattern allows only releases.
		position := finding.Position{File: s.path, Line: index + 1}
		claim := Claim{Releases: kuberelease.Only(minor), Position: position, Written: match[1]}
		if !slices.Contains(s.found.tested, claim) {
			s.found.tested = append(s.found.tested, claim)
		}
	}
}
