package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// invented are the inputs that need no corpus. Each is a repository with the release v1.0.0, and one commit after it.
var invented = []input{
	{"crds", repository(1000, crds)},
	{"field-gone", repository(3000, fieldGone)},
	{"renamed-subjects", repository(5000, renamedSubjects)},
	{"renamed-fields", repository(5000, renamedFields)},
	{"exact-waivers", repository(5000, waivers("acme:index:Queue%d"))},
	{"glob-waivers", repository(5000, waivers("acme:*:Queue%d"))},
	{"ring", repository(5000, ring)},
}

// files are contents by their paths.
type files map[string]string

// repository commits one set of files as a release, and the other over it.
func repository(size int, sides func(size int) (before, after files)) func(string, int) error {
	return func(dir string, factor int) error {
		before, after := sides(size * factor)
		if err := commit(dir, before, "git init -q -b main && git config gc.auto 0 && git add -A && git commit -qm first && git tag v1.0.0"); err != nil {
			return err
		}
		return commit(dir, after, "git add -A && git commit -qm second && git gc -q")
	}
}

func commit(dir string, contents files, script string) error {
	for path, content := range contents {
		if err := os.MkdirAll(filepath.Join(dir, filepath.Dir(path)), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, path), []byte(content), 0o644); err != nil {
			return err
		}
	}
	command := exec.Command("sh", "-c", script)
	command.Dir, command.Stderr = dir, os.Stderr
	command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_COUNT=2",
		"GIT_CONFIG_KEY_0=user.name", "GIT_CONFIG_VALUE_0=acme", "GIT_CONFIG_KEY_1=user.email", "GIT_CONFIG_VALUE_1=dev@example.com")
	return command.Run()
}

// each joins one text for each number below size.
func each(size int, separator string, text func(i int) string) string {
	texts := make([]string, size)
	for i := range texts {
		texts[i] = text(i)
	}
	return strings.Join(texts, separator)
}

// properties are strings with the given names, as the members of a JSON object.
func properties(names ...string) string {
	return each(len(names), ", ", func(i int) string { return fmt.Sprintf(`%q: {"type": "string"}`, names[i]) })
}

func resource(token, inputs string) string {
	return fmt.Sprintf(`%q: {"inputProperties": {%s}}`, token, inputs)
}

func pulumi(resources, types string) files {
	return files{"schema.json": "{\"name\": \"acme\", \"resources\": {\n" + resources + "\n}, \"types\": {\n" + types + "\n}}\n"}
}

func queues(size int, inputs ...string) files {
	return pulumi(each(size, ",\n", func(i int) string { return resource(fmt.Sprint("acme:index:Queue", i), properties(inputs...)) }), "")
}

// fieldGone removes one input from every resource. Half of them have a note.
func fieldGone(size int) (before, after files) {
	after = queues(size, "size")
	after[".changelog/1.txt"] = each(size/2, "", func(i int) string {
		return fmt.Sprintf("```release-note:breaking-change\n`acme:index:Queue%d`: Remove `tagsAll`.\n```\n", 2*i)
	})
	return queues(size, "size", "tagsAll"), after
}

// renamedSubjects gives every resource another module. All have one name, and only half keep their inputs.
func renamedSubjects(size int) (before, after files) {
	side := func(year int) files {
		return pulumi(each(size, ",\n", func(i int) string {
			own := fmt.Sprint(i, "x", year*(i%2))
			return resource(fmt.Sprintf("acme:queues/v%dn%d:Queue", year, i), properties("size", "a"+own, "b"+own))
		}), "")
	}
	return side(2020), side(2024)
}

// renamedFields replaces every input of one resource. Half are only spelt otherwise.
func renamedFields(size int) (before, after files) {
	side := func(spellings ...string) files {
		return pulumi(resource("acme:index:Queue", each(size, ",\n", func(i int) string { return properties(fmt.Sprintf(spellings[i%2], i)) })), "")
	}
	return side("max_size_%d", "old%d"), side("maxSize%d", "new%d")
}

// waivers removes an input of its own from every resource, and waives each by a subject of the given form.
func waivers(subject string) func(int) (before, after files) {
	return func(size int) (before, after files) {
		after = queues(size, "size")
		after[".schemarelease.yaml"] = "waivers:\n" + each(size, "", func(i int) string {
			return fmt.Sprintf("  - subject: %q\n    reason: It never worked.\n", fmt.Sprintf(subject, i))
		})
		return pulumi(each(size, ",\n", func(i int) string {
			return resource(fmt.Sprint("acme:index:Queue", i), properties("size", fmt.Sprint("limit", i)))
		}), ""), after
	}
}

// ring removes a property from each of many types that refer to one another in a circle, and that a resource each takes.
func ring(size int) (before, after files) {
	next := func(i int) string { return fmt.Sprintf(`"next": {"$ref": "#/types/acme:index:Node%d"}`, i%size) }
	side := func(names ...string) files {
		return pulumi(
			each(size, ",\n", func(i int) string { return resource(fmt.Sprint("acme:index:Queue", i), next(i)) }),
			each(size, ",\n", func(i int) string {
				return fmt.Sprintf(`"acme:index:Node%d": {"type": "object", "properties": {%s, %s}}`, i, next(i+1), properties(names...))
			}))
	}
	return side("size", "weight"), side("size")
}

// crds are files of 70 KB, laid out as controller-gen does. One of them loses a field.
func crds(size int) (before, after files) {
	const fields = 215
	path := func(i int) string { return fmt.Sprintf("package/crds/acme.example.com_queue%ds.yaml", i) }
	before = files{}
	for i := range size {
		before[path(i)] = crd(i, fields)
	}
	return before, files{path(size / 2): crd(size/2, fields-1)}
}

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
`, number) + each(fields, "", func(i int) string {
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
