package githubtest

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
)

// Fault spoils the answer to some requests.
type Fault struct {
	// Method and PathSuffix choose the requests. Empty matches all.
	Method, PathSuffix string
	// Times is how many requests are spoilt. Zero means one.
	Times int
	// Stored lets the request take effect before its answer is spoilt.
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

// Inject queues a fault.
func (s *Server) Inject(fault Fault) {
	fault.Times = cmp.Or(fault.Times, 1)
	s.faults = append(s.faults, &fault)
}

// injectFault reports whether a fault has answered the request.
func (s *Server) injectFault(w http.ResponseWriter, r *http.Request, request string) bool {
	for _, fault := range s.faults {
		if fault.Times == 0 || !strings.HasPrefix(request, fault.Method) || !strings.HasSuffix(request, fault.PathSuffix) {
			continue
		}
		fault.Times--
		if fault.Before != nil {
			fault.Before()
		}
		if fault.Stored {
			s.mux.ServeHTTP(httptest.NewRecorder(), r)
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
			fmt.Fprint(w, fault.Body)
		case fault.Status != 0:
			Fail(w, fault.Status, fault.Message)
		default:
			return false
		}
		return true
	}
	return false
}
