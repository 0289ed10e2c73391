//go:build e2e

// Package proofs has a real kube-apiserver judge the objects that schemadiff gives as evidence.
package proofs

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	extensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	extensionsclient "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/errors"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/schemarelease/schemarelease/e2e/controlplane"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/diff/rulecase"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/crdedit"
)

const (
	kubernetesVersion = "1.34.3"
	randomEdits       = 100
	// takesEffectWithin is how long the server may take to serve a CRD that it has accepted.
	takesEffectWithin = time.Minute
)

// trial is one piece of evidence, with the two releases of its CRD. Each trial has an API group to itself.
type trial struct {
	name          string
	before, after []byte
	evidence      finding.Evidence
}

// pairIn returns the two releases of a CRD in an API group.
type pairIn func(group string) (before, after []byte, err error)

// trialsOf returns a trial for each refused object in the findings on a pair of CRDs. earlier is the number of trials so far.
func trialsOf(t *testing.T, name string, pair pairIn, earlier int) []trial {
	var trials []trial
	for {
		before, after, err := pair(fmt.Sprintf("g%d.example.com", earlier+len(trials)))
		must(t, err)
		result, err := compare.Sets(crdedit.SetOf(before), crdedit.SetOf(after))
		must(t, err)

		var evidence []finding.Evidence
		for _, f := range result.Findings {
			if f.Proof.Result == finding.ProvedBreaking {
				evidence = append(evidence, f.Evidence)
			}
		}
		if len(evidence) == len(trials) {
			return trials
		}
		trials = append(trials, trial{name: name, before: before, after: after, evidence: evidence[len(trials)]})
	}
}

// allTrials returns those of the written edits, of some random ones, and of the rule cases that have one v1 CRD.
func allTrials(t *testing.T) []trial {
	var trials []trial
	add := func(name string, pair pairIn) { trials = append(trials, trialsOf(t, name, pair, len(trials))...) }

	for _, edit := range crdedit.AllWritten() {
		add(edit.Name, edit.CRDs)
	}
	for seed := range uint64(randomEdits) {
		add(fmt.Sprint("seed ", seed), crdedit.NewGenerator(seed).Edit().CRDs)
	}

	cases, err := rulecase.All()
	must(t, err)
	for _, c := range cases {
		if c.Format != schema.CRD || c.Archive.Files[0].Name != "spec" || c.Rule == finding.CRDRefused {
			continue
		}
		add(c.File, func(group string) (before, after []byte, err error) {
			inGroup := strings.NewReplacer("example.com", group)
			return []byte(inGroup.Replace(c.Before)), []byte(inGroup.Replace(c.After)), nil
		})
	}
	return trials
}

func TestTheServerAcceptsEachObjectUnderTheOldCRDAndRefusesItUnderTheNew(t *testing.T) {
	config := rest.CopyConfig(controlplane.ForTest(t, kubernetesVersion).Config)
	config.QPS = -1
	c := cluster{
		crds:    extensionsclient.NewForConfigOrDie(config).CustomResourceDefinitions(),
		objects: dynamic.NewForConfigOrDie(config),
	}

	// A new CRD takes seconds to be served, so all are installed before the first is used.
	trials := allTrials(t)
	for _, one := range trials {
		c.install(t, one.before)
	}

	requests := map[finding.Request]int{}
	for _, one := range trials {
		requests[one.evidence.Request]++
		t.Run(one.name, func(t *testing.T) {
			t.Parallel()
			c.try(t, one)
		})
	}

	t.Logf("the requests are %v", requests)
	for _, request := range []finding.Request{finding.CreateRequest, finding.UpdateRequest, finding.StatusRequest} {
		if requests[request] == 0 {
			t.Errorf("no evidence has the request %s", request)
		}
	}
}

// cluster talks to a running API server.
type cluster struct {
	crds    extensionsclient.CustomResourceDefinitionInterface
	objects *dynamic.DynamicClient
}

// install creates or upgrades a CRD, and returns the resource that it serves.
func (c cluster) install(t *testing.T, manifest []byte) kubeschema.GroupVersionResource {
	var crd extensions.CustomResourceDefinition
	must(t, yaml.Unmarshal(manifest, &crd))
	_, err := c.crds.Patch(t.Context(), crd.Name, types.ApplyPatchType, manifest, meta.PatchOptions{FieldManager: "release"})
	must(t, err)
	return kubeschema.GroupVersionResource{Group: crd.Spec.Group, Version: crd.Spec.Versions[0].Name, Resource: crd.Spec.Names.Plural}
}

// try makes a trial's request under the old CRD, and again under the new.
func (c cluster) try(t *testing.T, one trial) {
	objects := c.objects.Resource(c.install(t, one.before)).Namespace(meta.NamespaceDefault)
	must(t, until(t, func(ctx context.Context) bool {
		_, err := objects.List(ctx, meta.ListOptions{})
		return err == nil
	}))

	object := decode(t, one.evidence.Input)
	if one.evidence.Stored != "" {
		object.SetResourceVersion(store(t, objects, decode(t, one.evidence.Stored)))
	}
	if err := dryRun(t.Context(), objects, one.evidence.Request, object); err != nil {
		t.Fatalf("the old CRD refuses %s: %v", one.evidence.Input, err)
	}

	c.install(t, one.after)
	var refusal error
	err := until(t, func(ctx context.Context) bool {
		refusal = dryRun(ctx, objects, one.evidence.Request, object)
		return errors.IsInvalid(refusal)
	})
	if err != nil {
		t.Fatalf("the new CRD does not refuse %s: %v", one.evidence.Input, refusal)
	}

	// The server quotes the value in the middle of each objection, and the evidence does not.
	lastWords := one.evidence.Answer[strings.LastIndex(one.evidence.Answer, ": ")+1:]
	if !strings.Contains(refusal.Error(), strings.TrimSpace(lastWords)) {
		t.Errorf("the server answers %q, and the evidence %q", refusal, one.evidence.Answer)
	}
}

// store creates an object with its status, and returns its resourceVersion.
func store(t *testing.T, objects dynamic.ResourceInterface, object *unstructured.Unstructured) string {
	stored, err := objects.Create(t.Context(), object, meta.CreateOptions{FieldValidation: meta.FieldValidationStrict})
	must(t, err)

	status, hasStatus := object.Object["status"]
	if hasStatus && stored.Object["status"] == nil {
		stored.Object["status"] = status
		stored, err = objects.UpdateStatus(t.Context(), stored, meta.UpdateOptions{FieldValidation: meta.FieldValidationStrict})
		must(t, err)
	}
	return stored.GetResourceVersion()
}

// dryRun has the server validate a request as strictly as kubectl asks it to, without storing anything.
func dryRun(ctx context.Context, objects dynamic.ResourceInterface, request finding.Request, object *unstructured.Unstructured) error {
	all := []string{meta.DryRunAll}
	update := meta.UpdateOptions{DryRun: all, FieldValidation: meta.FieldValidationStrict}

	var err error
	switch request {
	case finding.CreateRequest:
		_, err = objects.Create(ctx, object, meta.CreateOptions{DryRun: all, FieldValidation: meta.FieldValidationStrict})
	case finding.UpdateRequest:
		_, err = objects.Update(ctx, object, update)
	case finding.StatusRequest:
		_, err = objects.UpdateStatus(ctx, object, update)
	}
	return err
}

// until waits for a change to a CRD to take effect.
func until(t *testing.T, hasTakenEffect func(context.Context) bool) error {
	return wait.PollUntilContextTimeout(t.Context(), 25*time.Millisecond, takesEffectWithin, true, func(ctx context.Context) (bool, error) {
		return hasTakenEffect(ctx), nil
	})
}

func decode(t *testing.T, manifest string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	must(t, object.UnmarshalJSON([]byte(manifest)))
	return object
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
