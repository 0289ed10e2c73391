package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// invented are the inputs that need no corpus. Most are a repository with the release v1.0.0 and one commit after it.
var invented = []input{
	{"crds", repository(1000, crds)},
	{"edited-rules", repository(100, editedRules)},
	{"field-gone", repository(3000, fieldGone)},
	{"renamed-subjects", repository(5000, renamedSubjects)},
	{"renamed-fields", repository(5000, renamedFields)},
	{"exact-waivers", repository(5000, waivers("acme:index:Queue%d"))},
	{"glob-waivers", repository(5000, waivers("acme:*:Queue%d"))},
	{"ring", repository(5000, ring)},
	{"releases", series(100)},
	{"custom-resources", folder(2000, customResources)},
	{"terraform-module", folder(2000, terraformModule)},
	{"deployments", folder(2000, deployments)},
}

// files are contents by their paths.
type files map[string]string

// scenario gives the files of a release, and those that the next commit writes over them.
// size is the number of resources, fields or files that it is about.
type scenario func(size int) (before, after files)

// repository makes an input that is a git repository, in which a scenario's first files are the release v1.0.0,
// and its second files one more commit.
func repository(size int, makeFiles scenario) writeFunc {
	const (
		commitRelease = "git init -q -b main && git config gc.auto 0 && " +
			"git add -A && git commit -qm first && git tag v1.0.0"
		commitChange = "git add -A && git commit -qm second && git gc -q"
	)
	return func(dir string, factor int) error {
		before, after := makeFiles(size * factor)
		if err := writeAndRun(dir, before, commitRelease); err != nil {
			return err
		}
		return writeAndRun(dir, after, commitChange)
	}
}

// series makes an input that is a git repository with many releases of ten large CRDs. Each release gives three of them
// another CEL rule.
func series(releases int) writeFunc {
	const (
		crdCount, changedCount, fields = 10, 3, 600

		rule = `              limit%[1]d:
                type: string
                maxLength: 60
                x-kubernetes-validations:
                - rule: isIP(self) || self.size() < %[1]d
`
		commitRelease = "git init -q -b main && git config gc.auto 0 && git add -A && git commit -qm release && git tag v1.%d.0"
	)
	return func(dir string, factor int) error {
		for release := range releases * factor {
			changed := files{}
			for i := range crdCount {
				if release == 0 || (i+release)%crdCount < changedCount {
					changed[fmt.Sprintf("config/crd/bases/queue%d.yaml", i)] = crd(i, fields) + fmt.Sprintf(rule, release)
				}
			}
			if err := writeAndRun(dir, changed, fmt.Sprintf(commitRelease, release)); err != nil {
				return err
			}
		}
		return writeAndRun(dir, nil, "git gc -q")
	}
}

// write writes files into dir.
func write(dir string, contents files) error {
	for path, content := range contents {
		if err := os.MkdirAll(filepath.Join(dir, filepath.Dir(path)), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, path), []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// writeAndRun writes files into dir, and then runs a shell script of git commands there.
// git gets a fixed author, and none of the user's own settings.
func writeAndRun(dir string, contents files, script string) error {
	if err := write(dir, contents); err != nil {
		return err
	}

	command := exec.Command("sh", "-c", script)
	command.Dir = dir
	command.Stderr = os.Stderr
	command.Env = append(os.Environ(),
		"GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_CONFIG_COUNT=2",
		"GIT_CONFIG_KEY_0=user.name", "GIT_CONFIG_VALUE_0=acme",
		"GIT_CONFIG_KEY_1=user.email", "GIT_CONFIG_VALUE_1=dev@example.com",
	)
	return command.Run()
}

// joinNumbered makes one text for each number from 0 up to count, and joins them with separator.
func joinNumbered(count int, separator string, text func(i int) string) string {
	texts := make([]string, count)
	for i := range texts {
		texts[i] = text(i)
	}
	return strings.Join(texts, separator)
}

// stringProperties is JSON for Pulumi properties of type string with the given names, without the braces around them.
func stringProperties(names ...string) string {
	members := lists.Map(names, func(name string) string { return fmt.Sprintf(`%q: {"type": "string"}`, name) })
	return strings.Join(members, ", ")
}

// resource is JSON for one member of a Pulumi schema's "resources". inputs is the members of its input properties.
func resource(token, inputs string) string {
	return fmt.Sprintf(`%q: {"inputProperties": {%s}}`, token, inputs)
}

// queue is JSON for the Pulumi resource with the given number, such as acme:index:Queue7.
func queue(number int, inputs string) string {
	return resource(fmt.Sprint("acme:index:Queue", number), inputs)
}

// pulumiSchema is the file schema.json, with the given JSON as the members of its "resources" and its "types".
func pulumiSchema(resources, types string) files {
	const layout = "{\"name\": \"acme\", \"resources\": {\n%s\n}, \"types\": {\n%s\n}}\n"
	return files{"schema.json": fmt.Sprintf(layout, resources, types)}
}

// schemaOfQueues is a Pulumi schema with count resources that all have the same inputs.
func schemaOfQueues(count int, inputs ...string) files {
	resources := joinNumbered(count, ",\n", func(i int) string { return queue(i, stringProperties(inputs...)) })
	return pulumiSchema(resources, "")
}

// fieldGone is the scenario in which one input is removed from every resource. Half of them have a release note.
func fieldGone(size int) (before, after files) {
	before = schemaOfQueues(size, "size", "tagsAll")
	after = schemaOfQueues(size, "size")
	after[".changelog/1.txt"] = joinNumbered(size/2, "", func(i int) string {
		return fmt.Sprintf("```release-note:breaking-change\n`acme:index:Queue%d`: Remove `tagsAll`.\n```\n", 2*i)
	})
	return before, after
}

// renamedSubjects is the scenario in which every resource moves to another module. All are called Queue, and only
// half keep their inputs, so the search for renames has many candidates to tell apart.
func renamedSubjects(size int) (before, after files) {
	schemaOfYear := func(year int) files {
		resources := joinNumbered(size, ",\n", func(i int) string {
			suffix := fmt.Sprint(i, "x0")
			if i%2 == 1 {
				suffix = fmt.Sprint(i, "x", year)
			}
			token := fmt.Sprintf("acme:queues/v%dn%d:Queue", year, i)
			return resource(token, stringProperties("size", "a"+suffix, "b"+suffix))
		})
		return pulumiSchema(resources, "")
	}
	return schemaOfYear(2020), schemaOfYear(2024)
}

// renamedFields is the scenario in which every input of one resource is replaced.
// Half are true renames, from max_size_2 to maxSize2, and the rest are not, from old3 to new3.
func renamedFields(size int) (before, after files) {
	schemaWithNames := func(evenFormat, oddFormat string) files {
		inputs := joinNumbered(size, ",\n", func(i int) string {
			if i%2 == 0 {
				return stringProperties(fmt.Sprintf(evenFormat, i))
			}
			return stringProperties(fmt.Sprintf(oddFormat, i))
		})
		return pulumiSchema(resource("acme:index:Queue", inputs), "")
	}
	return schemaWithNames("max_size_%d", "old%d"), schemaWithNames("maxSize%d", "new%d")
}

// waivers is the scenario in which every resource loses an input of its own, and the config has a waiver for each.
// subjectFormat gives a waiver's subject from the resource's number, and may hold a glob.
func waivers(subjectFormat string) scenario {
	return func(size int) (before, after files) {
		resources := joinNumbered(size, ",\n", func(i int) string {
			return queue(i, stringProperties("size", fmt.Sprint("limit", i)))
		})
		before = pulumiSchema(resources, "")

		after = schemaOfQueues(size, "size")
		after[".schemarelease.yaml"] = "waivers:\n" + joinNumbered(size, "", func(i int) string {
			return fmt.Sprintf("  - subject: %q\n    reason: It never worked.\n", fmt.Sprintf(subjectFormat, i))
		})
		return before, after
	}
}

// ring is the scenario in which many types refer to one another in a circle, and each loses a property.
// Each type is the input of a resource of its own, so through the circle every resource uses every type.
func ring(size int) (before, after files) {
	referenceTo := func(i int) string { return fmt.Sprintf(`"next": {"$ref": "#/types/acme:index:Node%d"}`, i%size) }
	resources := joinNumbered(size, ",\n", func(i int) string { return queue(i, referenceTo(i)) })

	typesWith := func(names ...string) string {
		return joinNumbered(size, ",\n", func(i int) string {
			const layout = `"acme:index:Node%d": {"type": "object", "properties": {%s, %s}}`
			return fmt.Sprintf(layout, i, referenceTo(i+1), stringProperties(names...))
		})
	}
	return pulumiSchema(resources, typesWith("size", "weight")), pulumiSchema(resources, typesWith("size"))
}

// crds is the scenario in which one of many CRD files, of 70 KB each, loses a field.
func crds(size int) (before, after files) {
	const fields = 215
	path := func(i int) string { return fmt.Sprintf("package/crds/acme.example.com_queue%ds.yaml", i) }

	before = files{}
	for i := range size {
		before[path(i)] = crd(i, fields)
	}
	changed := size / 2
	return before, files{path(changed): crd(changed, fields-1)}
}

// crd is the YAML of the CRD with the given number and count of fields, laid out as controller-gen does.
func crd(number, fields int) string {
	return fmt.Sprintf(`---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queue%[1]ds.acme.example.com
spec:
  group: acme.example.com
  names:
    kind: Queue%[1]d
    plural: queue%[1]ds
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
`, number) + joinNumbered(fields, "", func(i int) string {
		return fmt.Sprintf(`              setting%d:
                description: |-
                  How the queue %d holds its messages until a consumer takes them.
                  A change applies to the messages that arrive after it was made.
                properties:
                  name:
                    type: string
                type: object
`, i, number)
	})
}

// editedRules is the scenario in which each CRD has five patterns that were widened, and five CEL rules that now refuse more.
func editedRules(size int) (before, after files) {
	const (
		layout = `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
"metadata": {"name": "queue%[1]ds.example.com"}, "spec": {"group": "example.com", "scope": "Namespaced",
"names": {"kind": "Queue%[1]d", "plural": "queue%[1]ds"}, "versions": [{"name": "v1", "served": true, "storage": true,
"schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {%[2]s}}}}}}]}}`
		field = `"retry%[1]d": {"type": "object", "x-kubernetes-validations": [{"rule": "%[2]s"}], "properties": {
"count": {"type": "integer"}, "delay": {"type": "string", "pattern": "^[0-9]{1,%[1]d}(%[3]s)$"}}}`
	)
	crdsWith := func(rule, units string) files {
		fields := joinNumbered(5, ",\n", func(i int) string { return fmt.Sprintf(field, i+1, rule, units) })
		crds := files{}
		for i := range size {
			crds[fmt.Sprintf("config/crd/bases/queue%d.json", i)] = fmt.Sprintf(layout, i, fields)
		}
		return crds
	}
	return crdsWith("!(has(self.count) && has(self.delay))", "s|m"), crdsWith("has(self.count) != has(self.delay)", "s|m|h")
}
