// Command inputs writes the benchmarks' schemas into a folder, from the corpus.
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/schemarelease/schemarelease/internal/source"
)

var (
	corpus = flag.String("corpus", "", "the corpus `folder`")
	scaler = flag.String("scale-schema", "", "the `program` that repeats a Pulumi or Terraform schema's entries")
	folder = flag.String("into", "", "the `folder` to write")
)

type object = map[string]jsontext.Value

// input is a file to write, at its own size and at ten times that.
type input struct {
	name, from string
	copies     int
	scale      func(path string, copies int) ([]byte, error)
}

var inputs = []input{
	{"linode-4", "pulumi/linode-v4.39.0.json", 30, repeatEntries},
	{"linode-5", "pulumi/linode-v5.0.0.json", 30, repeatEntries},
	{"linode-5-edited", "pulumi/linode-v5.0.0.json", 30, withoutADozenInputs},
	{"aws-5", "terraform/aws-5.100.0.json", 1, repeatEntries},
	{"aws-6", "terraform/aws-6.0.0.json", 1, repeatEntries},
	{"kubernetes-24", "kubernetes/v1.24.json", 1, repeatGroups},
	{"kubernetes-25", "kubernetes/v1.25.json", 1, repeatGroups},
	{"core-33", "kubernetes/v3-1.33/api__v1_openapi.json", 1, repeatGroups},
	{"core-34", "kubernetes/v3-1.34/api__v1_openapi.json", 1, repeatGroups},
}

func main() {
	flag.Parse()
	for _, in := range inputs {
		for _, factor := range []int{1, 10} {
			if err := in.write(factor); err != nil {
				log.Fatalf("%s: %v", in.name, err)
			}
		}
	}
}

func (in input) write(factor int) error {
	target := filepath.Join(*folder, fmt.Sprintf("%s-x%d.json", in.name, factor))
	if _, err := os.Stat(target); err == nil {
		return nil
	}
	scale := in.scale
	if in.copies*factor == 1 {
		scale = func(path string, _ int) ([]byte, error) { return unzipped(path) }
	}
	data, err := scale(filepath.Join(*corpus, in.from+".gz"), in.copies*factor)
	if err != nil {
		return err
	}
	return os.WriteFile(target, data, 0o644)
}

func unzipped(path string) ([]byte, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return source.Decode(raw)
}

func repeatEntries(path string, copies int) ([]byte, error) {
	command := exec.Command(*scaler, path, strconv.Itoa(copies))
	command.Stderr = os.Stderr
	return command.Output()
}

// withoutADozenInputs removes the first input of twelve resources, and leaves every other byte.
func withoutADozenInputs(path string, copies int) ([]byte, error) {
	data, err := repeatEntries(path, copies)
	if err != nil {
		return nil, err
	}
	const opening = `"inputProperties": {`
	pieces := strings.SplitN(string(data), opening, 14)
	for i := 2; i < len(pieces); i++ {
		decoder := jsontext.NewDecoder(strings.NewReader("{" + pieces[i]))
		if _, err := decoder.ReadToken(); err != nil {
			return nil, err
		}
		for range 2 { // The name, then the value.
			if err := decoder.SkipValue(); err != nil {
				return nil, err
			}
		}
		pieces[i] = strings.TrimPrefix(pieces[i][decoder.InputOffset()-1:], ",")
	}
	return []byte(strings.Join(pieces, opening)), nil
}

// repeatGroups repeats a Kubernetes spec's paths and definitions under new groups and names.
func repeatGroups(path string, copies int) ([]byte, error) {
	data, err := unzipped(path)
	if err != nil {
		return nil, err
	}
	var spec object
	paths, definitions := object{}, object{}
	for i := range copies {
		prefix := "m" + strconv.Itoa(i)
		renamed := []byte(strings.NewReplacer(`"/api`, `"/`+prefix+`/api`, `"group":"`, `"group":"`+prefix, "io.k8s.", "io.k8s."+prefix+".").Replace(string(data)))
		var parts struct {
			Paths       object `json:"paths"`
			Definitions object `json:"definitions"`
			Components  struct {
				Schemas object `json:"schemas"`
			} `json:"components"`
		}
		if err := json.Unmarshal(renamed, &parts); err != nil {
			return nil, err
		}
		maps.Copy(paths, parts.Paths)
		maps.Copy(definitions, parts.Definitions)
		maps.Copy(definitions, parts.Components.Schemas)
	}
	if err := json.Unmarshal(data, &spec); err != nil {
		return nil, err
	}
	section, content := "definitions", encoded(definitions)
	if spec["components"] != nil {
		section, content = "components", encoded(object{"schemas": content})
	}
	spec["paths"], spec[section] = encoded(paths), content
	return encoded(spec), nil
}

func encoded(members object) jsontext.Value {
	data, err := json.Marshal(members, json.Deterministic(true))
	if err != nil {
		log.Fatal(err)
	}
	return data
}
