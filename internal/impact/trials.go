package impact

import (
	"encoding/json"
	"runtime"
	"slices"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// trial is one of the user's objects, with what the API server makes of it under two releases of its CRD's version.
type trial struct {
	object *kubeObject
	// oldVersion is nil if only the new release serves the object.
	oldVersion, newVersion *schema.Version

	// underOld has only as much as it takes to tell which objections in underNew are new.
	underOld, underNew []schema.Objection
	err                error
}

// fewestTrialsPerCore keeps a small run on one core. Each further core has to compile the CRDs' rules for itself.
const fewestTrialsPerCore = 50

// runTrials has the API server's code validate some manifests under the old and the new CRD, and stores the answers in
// each trial. It uses all cores, but keeps a small run on one, since each core has to compile the CRDs' rules anew.
func runTrials(trials []*trial) {
	batchSize := max(len(trials)/runtime.GOMAXPROCS(0)+1, fewestTrialsPerCore)

	var running sync.WaitGroup
	for batch := range slices.Chunk(trials, batchSize) {
		running.Go(func() {
			own := servers{}
			for _, t := range batch {
				t.run(own)
			}
		})
	}
	running.Wait()
}

// run validates the trial's manifest under the new version of its CRD. If that objects to anything, it also validates
// it under the old version, if there is one, to tell which objections the upgrade causes. It stores the answers in t.
func (t *trial) run(s servers) {
	t.underNew, t.err = s.objectionsTo(t.object, t.newVersion, schema.Request{})
	if t.err != nil || len(t.underNew) == 0 || t.oldVersion == nil {
		return
	}

	// CEL rules are slow, and the old ones' objections matter only if they can cancel an objection of a new rule.
	breaksRule := func(objection schema.Objection) bool { return objection.Kind == schema.BreaksRule }
	needsRules := slices.ContainsFunc(t.underNew, breaksRule)
	t.underOld, t.err = s.objectionsTo(t.object, t.oldVersion, schema.Request{SkipsRules: !needsRules})
}

// servers has a server for each version of a CRD that an object has been tried on. It is not safe for concurrent use.
type servers map[*schema.Version]schema.Server

// objectionsTo returns all that the API server objects to when an object is created under a version of its CRD.
// For an object from a cluster, it then writes the stored status as well, which creating an object sets aside.
// request has the settings for both, and no object yet.
func (s servers) objectionsTo(object *kubeObject, version *schema.Version, request schema.Request) ([]schema.Objection, error) {
	request.Object = object.manifest.Root.Raw
	if object.isIncomplete() {
		var err error
		request.Object, err = json.Marshal(withStandIns(object.Arguments(), version.Type))
		if err != nil {
			return nil, err
		}
	}

	if s[version] == nil {
		s[version] = version.NewServer()
	}
	server := s[version]
	created, err := server(request)
	hasStoredStatus := version.SetsStatusApart && object.manifest.Root.Get("status").Exists() && object.manifest.IsExported()
	if err != nil || !hasStoredStatus {
		return created.Objections, err
	}

	request.Stored = created.Object
	request.IsForStatus = true
	updated, err := server(request)
	return slices.Concat(created.Objections, lists.Without(updated.Objections, created.Objections)), err
}
