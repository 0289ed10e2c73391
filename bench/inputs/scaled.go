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
	{"linode-4", fromCorpus("pulumi/linode-v4.39.0.json", 30, nil)},
	{"linode-5", fromCorpus("pulumi/linode-v5.0.0.json", 30, nil)},
	{"linode-5-edited", fromCorpus("pulumi/linode-v5.0.0.json", 30, withoutADozenInputs)},
	{"aws-5", fromCorpus("terraform/aws-5.100.0.json", 1, nil)},
	{"aws-6", fromCorpus("terraform/aws-6.0.0.json", 1, nil)},
	{"kubernetes-24", fromCorpus("kubernetes/v1.24.json", 1, nil)},
	{"kubernetes-25", fromCorpus("kubernetes/v1.25.json", 1, nil)},
	{"core-33", fromCorpus("kubernetes/v3-1.33/api__v1_openapi.json", 1, nil)},
	{"core-34", fromCorpus("kubernetes/v3-1.34/api__v1_openapi.json", 1, nil)},
}

// fromCorpus makes an input from a schema in the corpus, by repeating each of its entries copies times.
// edit, which may be nil, then changes the result.
func fromCorpus(name string, copies int, edit func([]byte) ([]byte, error)) writeFunc {
	return func(path string, factor int) error {
		data, err := scale.File(filepath.Join(*corpus, name+".gz"), copies*factor)
		if err != nil {
			return err
		}
		if edit != nil {
			data, err = edit(data)
			if err != nil {
				return err
			}
		}
		return os.WriteFile(path, data, 0o644)
	}
}

// withoutADozenInputs removes the first input of twelve resources from a Pulumi schema, and leaves every other byte.
func withoutADozenInputs(data []byte) ([]byte, error) {
	const opening = `"inputProperties": {`
	// The first piece is what comes before any inputs, and the second is left as it is too.
	const kept, edited = 2, 12

	pieces := strings.SplitN(string(data), opening, kept+edited)
	for i := kept; i < len(pieces); i++ {
		rest, err := withoutFirstMember(pieces[i])
		if err != nil {
			return nil, err
		}
		pieces[i] = rest
	}
	return []byte(strings.Join(pieces, opening)), nil
}

// withoutFirstMember takes JSON text that starts just inside an object, and cuts off the first member and its comma.
func withoutFirstMember(members string) (string, error) {
	object := "{" + members
	decoder := jsontext.NewDecoder(strings.NewReader(object))
	if _, err := decoder.ReadToken(); err != nil {
		return "", err
	}
	for range 2 { // The name, then the value.
		if err := decoder.SkipValue(); err != nil {
			return "", err
		}
	}
	return strings.TrimPrefix(object[decoder.InputOffset():], ","), nil
}
