package changie

import (
	"testing"
	"testing/fstest"
)

func TestNothingIsReplacedBeforeTheFirstVersion(t *testing.T) {
	const replacements = `replacements: [{path: VERSION, find: '.+', replace: '{{.Version}}'}]`
	config, err := Parse(".changie.yaml", []byte(replacements), nil)
	if err != nil {
		t.Fatal(err)
	}

	changed, err := config.Replace(fstest.MapFS{"VERSION": {Data: []byte("dev\n")}}, nil)
	if len(changed) > 0 || err != nil {
		t.Errorf("got %q, %v", changed, err)
	}
}
