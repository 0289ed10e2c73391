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
	// rateLimitWait is GitHub's least wait after a limit that names none.
	rateLimitWait = time.Minute
	writeInterval = time.Second
	// maxAnswerBytes has room for the largest blob, 100 MB, in base64.
	maxAnswerBytes = 160 << 20

	headerRemaining = "X-Ratelimit-Remaining"
	headerReset     = "X-Ratelimit-Reset"
)

type repeatKey struct{}

// Repeatable marks a POST that stores nothing, or nothing new when repeated, so that it is retried like a GET.
func Repeatable(ctx context.Context) context.Context { return withRepeat(ctx, true) }

func withRepeat(ctx context.Context, repeat bool) context.Context {
	return context.WithValue(ctx, repeatKey{}, repeat)
}

func mayRepeat(request *http.Request) bool {
	if repeat, ok := request.Context().Value(repeatKey{}).(bool); ok {
		return repeat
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
	// metered says that the server has rate limits, which Gitea and most Enterprise Servers do not.
	metered bool
}

func newTransport(base *url.URL, options Options) *transport {
	t := &transport{
		base: base, token: options.Token, timeout: cmp.Or(options.Timeout, defaultTimeout),
		log: cmp.Or(options.Log, io.Discard), progress: cmp.Or(options.Progress, io.Discard), now: options.Now, sleep: options.Sleep,
	}
	if t.now == nil {
		t.now = time.Now
	}
	if t.sleep == nil {
		t.sleep = sleep
	}
	return t
}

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
			err = faultIn(request, response, body, t.token)
		}
		if err == nil {
			response.Header.Del(headerRemaining)
			response.Header.Del(headerReset)
			response.Body = io.NopCloser(bytes.NewReader(body))
			return response, nil
		}
		delay, retry := backoff(attempt), false
		if answer := (*Error)(nil); errors.As(err, &answer) && answer.RateLimited {
			delay, retry = t.rateLimitDelay(response.Header, attempt), true
		}
		if retry = retry || isTransient(err) && mayRepeat(request); !retry || attempt == maxAttempts || request.Context().Err() != nil {
			return nil, err
		}
		if err := t.wait(request.Context(), delay, err); err != nil {
			return nil, err
		}
	}
}

// send makes one attempt. It reads the whole answer, so that one which breaks off can be retried.
func (t *transport) send(original *http.Request) (*http.Response, []byte, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.pace(original); err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithCancelCause(original.Context())
	defer cancel(nil)
	silence := time.AfterFunc(t.timeout, func() { cancel(fmt.Errorf("the server was silent for %s", t.timeout)) })
	defer silence.Stop()

	request, err := t.signed(ctx, original)
	if err != nil {
		return nil, nil, err
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if errors.As(err, new(*tls.CertificateVerificationError)) {
		return nil, nil, err
	}
	if err != nil {
		return nil, nil, connectionError{cmp.Or(context.Cause(ctx), err)}
	}
	defer response.Body.Close()
	t.metered = t.metered || response.Header.Get(headerRemaining) != ""
	var body bytes.Buffer
	body.Grow(int(min(max(response.ContentLength, 0), maxAnswerBytes)) + bytes.MinRead)
	alive := watchedReader{io.TeeReader(response.Body, t.progress), func() { silence.Reset(t.timeout) }}
	if _, err := body.ReadFrom(io.LimitReader(alive, maxAnswerBytes+1)); err != nil {
		return nil, nil, connectionError{cmp.Or(context.Cause(ctx), err)}
	}
	if body.Len() > maxAnswerBytes {
		return nil, nil, fmt.Errorf("the answer exceeds %d bytes", maxAnswerBytes)
	}
	return response, body.Bytes(), nil
}

// signed is a fresh copy of a request, with the token if it goes to the API's own host.
func (t *transport) signed(ctx context.Context, original *http.Request) (request *http.Request, err error) {
	request = original.Clone(ctx)
	if t.token != "" && request.URL.Scheme == t.base.Scheme && request.URL.Host == t.base.Host {
		request.Header.Set("Authorization", "Bearer "+t.token)
	}
	if original.GetBody != nil {
		request.Body, err = original.GetBody()
	}
	return request, err
}

// pace leaves a second between writes, which keeps clear of the secondary rate limit.
func (t *transport) pace(request *http.Request) error {
	if request.Method == http.MethodGet || isQuery(request) {
		return nil
	}
	if early := writeInterval - t.now().Sub(t.lastWrite); t.metered && early > 0 {
		if err := t.sleep(request.Context(), early); err != nil {
			return err
		}
	}
	t.lastWrite = t.now()
	return nil
}

func (t *transport) rateLimitDelay(header http.Header, attempt int) time.Duration {
	if seconds, err := strconv.ParseUint(header.Get("Retry-After"), 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(date.Sub(t.now()), time.Second)
	}
	if reset, err := strconv.ParseInt(header.Get(headerReset), 10, 64); err == nil && header.Get(headerRemaining) == "0" {
		return max(time.Unix(reset+1, 0).Sub(t.now()), time.Second)
	}
	return rateLimitWait << (attempt - 1)
}

func backoff(attempt int) time.Duration { return time.Second << (attempt - 1) }

// wait sleeps before a retry, or returns the cause if that would pass the bound.
func (t *transport) wait(ctx context.Context, delay time.Duration, cause error) error {
	t.mu.Lock()
	allowed := delay <= maxWaiting-t.waited
	if allowed {
		t.waited += delay
	}
	t.mu.Unlock()
	if !allowed {
		return fmt.Errorf("%w; waiting %s more would pass the limit of %s", cause, delay.Round(time.Second), maxWaiting)
	}
	fmt.Fprintln(t.log, text.Line(fmt.Sprintf("%v; trying again in %s", cause, delay.Round(time.Second))))
	return t.sleep(ctx, delay)
}

func sleep(ctx context.Context, delay time.Duration) error {
	select {
	case <-time.After(delay):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// watchedReader tells of each read, so that a slow download is not taken for silence.
type watchedReader struct {
	io.Reader
	onRead func()
}

func (r watchedReader) Read(buf []byte) (int, error) {
	defer r.onRead()
	return r.Reader.Read(buf)
}
