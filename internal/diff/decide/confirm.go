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

// submit gives an example object to the API server's code under both CRDs. It returns the request as evidence for the
// report, and what the new CRD objects to. It returns no objections if the old CRD objects to anything, since the
// example then shows no break.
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

// requestFor returns the request that puts an example object before the server: a create, an update of a stored object,
// or a write to the status subresource if the CRD has one (SetsStatusApart). The caller adds the server's answer to
// this evidence.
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

// store creates an object under the old CRD, so that an update has something to replace. If the CRD has the status
// subresource, a create drops the status, so a second request writes it.
func (d *Decider) store(manifest string) (schema.Response, error) {
	created, err := d.oldServer(schema.Request{Object: []byte(manifest)})
	if err != nil || len(created.Objections) > 0 || !d.old.SetsStatusApart {
		return created, err
	}
	return d.oldServer(schema.Request{Object: []byte(manifest), Stored: created.Object, IsForStatus: true})
}

// answerTo picks, from the new CRD's objections to an example, the words that a report quotes. It prefers those that
// name the rule or the field in question. Failing that, any refusal serves for a keyword, but none does for a CEL rule
// that ran and passed. The answer is "" if nothing serves.
//
// wereRulesSkipped says that the server refused the object before it ran its CEL rules. The words are then those of its
// other objections.
func answerTo(question Question, objections []schema.Objection) (answer string, wereRulesSkipped bool) {
	refusals := lists.Reject(objections, func(o schema.Objection) bool {
		return o.Kind == schema.Pruned || o.Kind == schema.RulesNotRun
	})
	skippedRules := slices.ContainsFunc(objections, func(o schema.Objection) bool { return o.Kind == schema.RulesNotRun })

	relevant := lists.Filter(refusals, func(o schema.Objection) bool { return isAbout(question, o) })
	if len(relevant) > 0 {
		return inServersWords(relevant), false
	}

	// A change such as a new default concerns the rules too, since it can make an unchanged one fail.
	concernsRules := question.Keyword == Rule || question.altersWhatRulesSee()
	if concernsRules && skippedRules {
		return inServersWords(refusals), true
	}
	if question.Keyword == Rule {
		return "", false // The rule in question ran, and passed.
	}
	return inServersWords(refusals), false // An objection that comes from a keyword need not name the field.
}

// isAbout reports whether one of the server's objections comes from the change in question. For a CEL rule it has to
// quote that rule's message, though any broken rule counts if the message is computed. For a keyword it has to name the
// field, and a broken rule counts only if the change, such as a new default, alters what rules read.
func isAbout(question Question, objection schema.Objection) bool {
	if question.Keyword != Rule {
		isOnKeyword := objection.Kind != schema.BreaksRule || question.altersWhatRulesSee()
		if !isOnKeyword || len(question.Path) == 0 {
			return false
		}
		fieldName := question.Path[len(question.Path)-1]
		return strings.Contains(objection.Path+objection.Answer, fieldName)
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
