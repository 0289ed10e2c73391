package githubtest

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
)

// Fault makes the stand-in answer some requests wrongly, as GitHub sometimes does.
type Fault struct {
	// Method and PathSuffix choose the requests. Empty matches all.
	Method, PathSuffix string
	// Times is how many requests are affected. Zero means one.
	Times int
	// Stored lets the request take effect before it gets the wrong answer.
	Stored bool

	// Status, Message and Header are the answer. Without a Status the request is served as usual, with Header.
	Status  int
	Message string
	Header  map[string]string
	// Body, with a Status of 200, is the whole answer: what GraphQL says of a fault, or what a proxy sends.
	Body string
	// Hang answers nothing until the client gives up.
	Hang bool
	// Before runs first, to stage what another run does meanwhile.
	Before func()
}

// Inject makes the fake GitHub answer the next request that matches fault's method and path wrongly, for example with a
// 502, so that a test can check retries and error messages. fault.Times makes it apply to more than one request.
func (s *Server) Inject(fault Fault) {
	fault.Times = cmp.Or(fault.Times, 1)
	s.faults = append(s.faults, &fault)
}

// takeFault returns the first failure that a test has injected for a request, given as "METHOD PATH", and counts down
// the number of requests that it still applies to. It returns nil if the request should be served as usual.
func (s *Server) takeFault(request string) *Fault {
	for _, fault := range s.faults {
		matches := strings.HasPrefix(request, fault.Method) && strings.HasSuffix(request, fault.PathSuffix)
		if matches && fault.Times != 0 {
			fault.Times--
			return fault
		}
	}
	return nil
}

// answerWithFault makes a request to the fake GitHub fail, if a test has injected a failure for it. It reports whether
// it has answered the request. If not, the request is to be served as usual.
func (s *Server) answerWithFault(w http.ResponseWriter, r *http.Request, request string) bool {
	fault := s.takeFault(request)
	if fault == nil {
		return false
	}

	if fault.Before != nil {
		fault.Before()
	}
	if fault.Stored {
		// The request takes effect, but the client never sees the real answer.
		s.api.ServeHTTP(httptest.NewRecorder(), r)
	}
	for name, value := range fault.Header {
		w.Header().Set(name, value)
	}

	switch {
	case fault.Hang:
		// The server notices a closed connection only once the body is read.
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	case fault.Status == http.StatusOK:
		// GraphQL and proxies report some failures in the body of a successful response.
		fmt.Fprint(w, fault.Body)
	case fault.Status != 0:
		Fail(w, fault.Status, fault.Message)
	default:
		return false // The fault only adds headers, or runs Before.
	}
	return true
}
