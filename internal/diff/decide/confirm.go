package decide

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// submit gives an example to the server's code under both CRDs. It returns the request as evidence, and what the new CRD
// objects to. There are no objections unless the old CRD takes all of the example.
func (d *Decider) submit(found example, question Question) (finding.Evidence, []schema.Objection, error) {
	evidence := d.requestFor(found, question)
	request := schema.Request{Object: []byte(evidence.Input), IsForStatus: evidence.Request == finding.StatusRequest}

	if evidence.Stored != "" {
		stored, err := d.store(evidence.Stored)
		if err != nil || len(stored.Objections) > 0 {
			return evidence, nil, err
		}
		request.Stored = stored.Object
	}

	// Both are asked at once, since each server takes long to answer its first request.
	var underNew schema.Response
	var newErr error
	var asking sync.WaitGroup
	asking.Go(func() { underNew, newErr = d.newServer(request) })
	underOld, err := d.oldServer(request)
	asking.Wait()

	if err != nil || len(underOld.Objections) > 0 {
		return evidence, nil, err
	}
	return evidence, underNew.Objections, newErr
}

// requestFor returns the request that puts an example before the server, as evidence without an answer.
func (d *Decider) requestFor(found example, question Question) finding.Evidence {
	evidence := finding.Evidence{Request: finding.CreateRequest, Input: document.Encode(found.object)}
	_, hasStatus := found.object["status"]
	isAboutStatus := len(question.Path) > 0 && question.Path[0] == "status"

	switch {
	case found.stored != nil && isAboutStatus && d.old.SetsStatusApart:
		evidence.Request = finding.StatusRequest
		evidence.Stored = document.Encode(found.stored)
	case found.stored != nil:
		evidence.Request = finding.UpdateRequest
		evidence.Stored = document.Encode(found.stored)
	case hasStatus && d.old.SetsStatusApart:
		// The server drops the status of a new object, so it has to be written afterwards.
		withoutStatus := maps.Clone(found.object)
		delete(withoutStatus, "status")
		evidence.Request = finding.StatusRequest
		evidence.Stored = document.Encode(withoutStatus)
	}
	return evidence
}

// store creates an object under the old CRD, and then writes its status if that takes a request of its own.
func (d *Decider) store(manifest string) (schema.Response, error) {
	created, err := d.oldServer(schema.Request{Object: []byte(manifest)})
	if err != nil || len(created.Objections) > 0 || !d.old.SetsStatusApart {
		return created, err
	}
	return d.oldServer(schema.Request{Object: []byte(manifest), Stored: created.Object, IsForStatus: true})
}

// answerTo returns the server's words for why the keyword or rule in question refuses an object, or "" if it does not.
// isHidden says that the server stopped before it came to the rule. The words are then those of its other objections.
func answerTo(question Question, objections []schema.Objection) (answer string, isHidden bool) {
	refusals := lists.Reject(objections, func(o schema.Objection) bool {
		return o.Kind == schema.Pruned || o.Kind == schema.RulesNotRun
	})
	skippedRules := slices.ContainsFunc(objections, func(o schema.Objection) bool { return o.Kind == schema.RulesNotRun })

	relevant := lists.Filter(refusals, func(o schema.Objection) bool { return isAbout(question, o) })
	isForRules := question.Keyword == Rule || question.isAboutReading()
	switch {
	case len(relevant) > 0:
		return inServersWords(relevant), false
	case isForRules && skippedRules:
		return inServersWords(refusals), true
	case question.Keyword == Rule:
		return "", false
	}
	return inServersWords(refusals), false
}

// isAbout reports whether an objection names the rule in question, or else the field in question.
func isAbout(question Question, objection schema.Objection) bool {
	if question.Keyword != Rule {
		isOnKeyword := objection.Kind != schema.BreaksRule || question.isAboutReading()
		return isOnKeyword && len(question.Path) > 0 && strings.Contains(objection.Path+objection.Answer, question.Path[len(question.Path)-1])
	}

	// The server quotes a rule's message, or the rule itself if it has none.
	quoted := strings.TrimSpace(question.Rule.Message)
	if quoted == "" {
		quoted = strings.TrimSpace(question.Rule.Rule)
	}
	isComputed := question.Rule.MessageExpression != ""
	return objection.Kind == schema.BreaksRule && (isComputed || strings.Contains(objection.Answer, quoted))
}

// inServersWords writes the first few of some objections as the server does, each after its path.
func inServersWords(objections []schema.Objection) string {
	const maxShown = 3

	lines := lists.Map(objections, func(o schema.Objection) string {
		return strings.TrimPrefix(o.Path+": "+o.Answer, ": ")
	})
	// The server goes through an object's fields in no fixed order.
	slices.Sort(lines)
	lines = slices.Compact(lines)
	return strings.Join(lines[:min(len(lines), maxShown)], "; ")
}
