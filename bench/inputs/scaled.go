package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/schemarelease/schemarelease/bench/scale"
)

// scaled are the inputs that are made from the corpus.
var scaled = []input{
	{"linode-4", repeat("pulumi/linode-v4.39.0.json", 30, nil)},
	{"linode-5", repeat("pulumi/linode-v5.0.0.json", 30, nil)},
	{"linode-5-edited", repeat("pulumi/linode-v5.0.0.json", 30, withoutADozenInputs)},
	{"aws-5", repeat("terraform/aws-5.100.0.json", 1, nil)},
	{"aws-6", repeat("terraform/aws-6.0.0.json", 1, nil)},
	{"kubernetes-24", repeat("kubernetes/v1.24.json", 1, nil)},
	{"kubernetes-25", repeat("kubernetes/v1.25.json", 1, nil)},
	{"core-33", repeat("kubernetes/v3-1.33/api__v1_openapi.json", 1, nil)},
	{"core-34", repeat("kubernetes/v3-1.34/api__v1_openapi.json", 1, nil)},
}

// repeat scales a file of the corpus. edit may be nil.
func repeat(from string, copies int, edit func([]byte) ([]byte, error)) func(string, int) error {
	return func(path string, factor int) error {
		data, err := scale.File(filepath.Join(*corpus, from+".gz"), copies*factor)
		if err == nil && edit != nil {
			data, err = edit(data)
		}
		if err != nil {
			return err
		}
		return os.WriteFile(path, data, 0o644)
	}
}

// withoutADozenInputs removes the first input of twelve resources, and leaves every other byte.
func withoutADozenInputs(data []byte) ([]byte, error) {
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
