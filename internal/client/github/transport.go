package github

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/text"
)

const (
	maxAttempts = 4
	// maxWaiting bounds all the waits for retries of one client.
	maxWaiting = 5 * time.Minute
	// rateLimitWait is GitHub's least wait after a limit that does not say how long it lasts.
	rateLimitWait = time.Minute
	// writeInterval is the least time between two writes.
	writeInterval = time.Second
	// maxAnswerBytes has room for the largest blob, 100 MB, in base64.
	maxAnswerBytes = 160 << 20

	headerRemaining = "X-Ratelimit-Remaining"
	headerReset     = "X-Ratelimit-Reset"
)

// repeatableKey is the key of a context value that says whether a failed request may be sent again.
type repeatableKey struct{}

// Repeatable returns a context under which a POST is retried like a GET.
// It is for a request that stores nothing, or nothing new when it is repeated.
func Repeatable(ctx context.Context) context.Context {
	return context.WithValue(ctx, repeatableKey{}, true)
}

// notRepeatable returns a context under which the transport does not resend a request after a server error or a lost
// connection. The server may have carried out such a request, so the caller checks that before it retries.
func notRepeatable(ctx context.Context) context.Context {
	return context.WithValue(ctx, repeatableKey{}, false)
}

// isRepeatable reports whether it does no harm to send a request twice. That holds
// for every method but POST, unless the request's context says otherwise.
func isRepeatable(request *http.Request) bool {
	if repeatable, ok := request.Context().Value(repeatableKey{}).(bool); ok {
		return repeatable
	}
	return request.Method != http.MethodPost
}

// transport signs and retries requests. It turns every refusal into an *Error, so
// go-github never sees a rate limit, after which it would refuse to send for up to an hour.
type transport struct {
	base          *url.URL
	token         string
	timeout       time.Duration
	log, progress io.Writer
	now           func() time.Time
	sleep         func(context.Context, time.Duration) error

	mu        sync.Mutex
	waited    time.Duration
	lastWrite time.Time
	// hasRateLimits says that the server has rate limits, which Gitea and most Enterprise Servers do not.
	hasRateLimits bool
}

// newTransport makes the transport for the API at base, with a default for each option that is not set.
func newTransport(base *url.URL, options Options) *transport {
	t := &transport{
		base:     base,
		token:    options.Token,
		timeout:  cmp.Or(options.Timeout, defaultTimeout),
		log:      cmp.Or(options.Log, io.Discard),
		progress: cmp.Or(options.Progress, io.Discard),
		now:      options.Now,
		sleep:    options.Sleep,
	}
	if t.now == nil {
		t.now = time.Now
	}
	if t.sleep == nil {
		t.sleep = sleep
	}
	return t
}

// RoundTrip sends a request, up to maxAttempts times. It tries again after a rate limit and,
// where a repeat does no harm, after a server error or a lost connection. Every refusal becomes an error.
func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Body != nil {
		defer request.Body.Close()
	}
	if t.base.Scheme == "https" && request.URL.Scheme != "https" {
		return nil, errors.New("the server redirected from https to plain http")
	}

	for attempt := 1; ; attempt++ {
		response, body, err := t.send(request)
		if err == nil {
			err = checkResponse(request, response, body, t.token)
		}
		if err == nil {
			// If go-github saw that a limit is used up, it would refuse to send the next request.
			response.Header.Del(headerRemaining)
			response.Header.Del(headerReset)
			response.Body = io.NopCloser(bytes.NewReader(body))
			return response, nil
		}

		mayRetry := isRateLimited(err) || (isTransient(err) && isRepeatable(request))
		if !mayRetry || attempt == maxAttempts || request.Context().Err() != nil {
			return nil, err
		}

		delay := backoff(attempt)
		if isRateLimited(err) {
			delay = t.rateLimitDelay(response.Header, attempt)
		}
		if err := t.waitToRetry(request.Context(), delay, err); err != nil {
			return nil, err
		}
	}
}

// send makes one attempt at a request, and gives up if the server stays silent for too long.
// It reads the whole body before it returns, so that an answer which breaks off can be retried.
func (t *transport) send(original *http.Request) (*http.Response, []byte, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.paceWrites(original); err != nil {
		return nil, nil, err
	}

	ctx, cancel := context.WithCancelCause(original.Context())
	defer cancel(nil)
	silenceTimer := time.AfterFunc(t.timeout, func() { cancel(fmt.Errorf("the server was silent for %s", t.timeout)) })
	defer silenceTimer.Stop()

	request, err := t.copyWithToken(ctx, original)
	if err != nil {
		return nil, nil, err
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if _, badCertificate := errors.AsType[*tls.CertificateVerificationError](err); badCertificate {
		return nil, nil, err // Trying again would not help.
	}
	if err != nil {
		return nil, nil, newConnectionError(ctx, err)
	}
	defer response.Body.Close()
	if response.Header.Get(headerRemaining) != "" {
		t.hasRateLimits = true
	}

	body, err := t.readBody(ctx, response, silenceTimer)
	if err != nil {
		return nil, nil, err
	}
	return response, body, nil
}

// readBody reads a response's whole body, up to maxAnswerBytes. Each read restarts
// silenceTimer, so that a slow download is not taken for a server that has gone silent.
func (t *transport) readBody(ctx context.Context, response *http.Response, silenceTimer *time.Timer) ([]byte, error) {
	var body bytes.Buffer
	expectedBytes := min(max(response.ContentLength, 0), maxAnswerBytes)
	body.Grow(int(expectedBytes) + bytes.MinRead)

	reader := watchedReader{
		Reader: io.TeeReader(response.Body, t.progress),
		onRead: func() { silenceTimer.Reset(t.timeout) },
	}
	if _, err := body.ReadFrom(io.LimitReader(reader, maxAnswerBytes+1)); err != nil {
		return nil, newConnectionError(ctx, err)
	}
	if body.Len() > maxAnswerBytes {
		return nil, fmt.Errorf("the answer exceeds %d bytes", maxAnswerBytes)
	}
	return body.Bytes(), nil
}

// copyWithToken returns a copy of a request with a fresh body, for one attempt. It adds the token
// only if the request goes to the API's own host, so that a redirect cannot carry the token elsewhere.
func (t *transport) copyWithToken(ctx context.Context, original *http.Request) (*http.Request, error) {
	request := original.Clone(ctx)
	goesToAPI := request.URL.Scheme == t.base.Scheme && request.URL.Host == t.base.Host
	if t.token != "" && goesToAPI {
		request.Header.Set("Authorization", "Bearer "+t.token)
	}

	if original.GetBody != nil {
		body, err := original.GetBody()
		if err != nil {
			return nil, err
		}
		request.Body = body
	}
	return request, nil
}

// paceWrites delays a request that writes until a second has passed since the last write, to stay clear of GitHub's
// secondary rate limit. It does not wait on a server that has sent no rate limit headers, such as Gitea.
func (t *transport) paceWrites(request *http.Request) error {
	if request.Method == http.MethodGet || isGraphQLQuery(request) {
		return nil
	}

	remaining := writeInterval - t.now().Sub(t.lastWrite)
	if t.hasRateLimits && remaining > 0 {
		if err := t.sleep(request.Context(), remaining); err != nil {
			return err
		}
	}
	t.lastWrite = t.now()
	return nil
}

// rateLimitDelay returns how long to wait after a rate limit, as GitHub asks: as long as Retry-After
// says, or else until a used-up limit is reset, or else a minute that doubles with each attempt.
func (t *transport) rateLimitDelay(header http.Header, attempt int) time.Duration {
	retryAfter := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(retryAfter, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(retryAfter); err == nil {
		return max(date.Sub(t.now()), time.Second)
	}

	resetAt, err := strconv.ParseInt(header.Get(headerReset), 10, 64)
	if err == nil && header.Get(headerRemaining) == "0" {
		return max(time.Unix(resetAt+1, 0).Sub(t.now()), time.Second)
	}
	return rateLimitWait << (attempt - 1)
}

// backoff returns how long to wait after a failed attempt: one second after the first, then two, then four.
func backoff(attempt int) time.Duration { return time.Second << (attempt - 1) }

// waitToRetry logs cause, the reason why a request failed, and sleeps for delay before the caller sends the request
// again. So that a run cannot hang, one client waits at most maxWaiting in all. If delay would exceed that, it returns
// an error that wraps cause, and does not sleep.
func (t *transport) waitToRetry(ctx context.Context, delay time.Duration, cause error) error {
	t.mu.Lock()
	allowed := delay <= maxWaiting-t.waited
	if allowed {
		t.waited += delay
	}
	t.mu.Unlock()

	rounded := delay.Round(time.Second)
	if !allowed {
		return fmt.Errorf("%w; waiting %s more would pass the limit of %s", cause, rounded, maxWaiting)
	}
	fmt.Fprintln(t.log, text.Line(fmt.Sprintf("%v; trying again in %s", cause, rounded)))
	return t.sleep(ctx, delay)
}

// sleep waits for delay, or until ctx ends.
func sleep(ctx context.Context, delay time.Duration) error {
	select {
	case <-time.After(delay):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// watchedReader is a reader that calls onRead after each read.
type watchedReader struct {
	io.Reader
	onRead func()
}

// Read reads from the wrapped reader, and then calls onRead to show that data is still coming.
func (r watchedReader) Read(buf []byte) (int, error) {
	defer r.onRead()
	return r.Reader.Read(buf)
}
