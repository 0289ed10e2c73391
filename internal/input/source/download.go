package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/github"
)

const (
	downloadTimeout = 10 * time.Minute
	maxRedirects    = 10
)

func (r *Reader) readURL(ctx context.Context, spec string) (Set, error) {
	address, err := url.Parse(spec)
	if err != nil {
		return Set{}, fmt.Errorf("a source is not a valid URL: %w", errors.Unwrap(err))
	}
	// Reports get published, and a URL's user and query may hold credentials.
	name := (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}).String()
	return r.download(name, name, func(p *progress) ([]byte, error) { return r.get(ctx, spec, http.Header{}, p) })
}

// readGitHub reads OWNER/REPO@REF:PATH.
func (r *Reader) readGitHub(ctx context.Context, spec, rest string) (Set, error) {
	repository, rest, _ := strings.Cut(rest, "@")
	ref, path, _ := strings.Cut(rest, ":")
	if owner, name, _ := strings.Cut(repository, "/"); owner == "" || name == "" || ref == "" || path == "" {
		return Set{}, fmt.Errorf("%s: write a GitHub source as github:OWNER/REPO@REF:PATH", spec)
	}
	return r.ReadGitHub(ctx, r.getenv("GITHUB_API_URL"), repository, ref, path)
}

// ReadGitHub reads one file through a GitHub API, with GITHUB_TOKEN or GH_TOKEN if one is set. An empty apiURL means that of github.com.
func (r *Reader) ReadGitHub(ctx context.Context, apiURL, repository, ref, path string) (Set, error) {
	name := "github:" + repository + "@" + ref + ":" + path
	return r.download(name, path, func(shown *progress) ([]byte, error) {
		options := github.OptionsFromEnv(r.getenv)
		options.APIURL, options.Repository, options.Progress, options.Log = apiURL, repository, shown, r.Log
		client, err := github.New(options)
		if err != nil {
			return nil, err
		}
		if err := requireTLS(client.API.BaseURL); err != nil {
			return nil, err
		}
		raw, err := client.File(ctx, ref, path)
		if github.IsNotFound(err) {
			err = errNotFound
		}
		return raw, err
	})
}

// ReadGitLab reads one file through a GitLab API, with GITLAB_TOKEN if it is set.
func (r *Reader) ReadGitLab(ctx context.Context, apiURL, project, ref, path string) (Set, error) {
	header := http.Header{}
	if token := r.getenv("GITLAB_TOKEN"); token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	address := fmt.Sprintf("%s/projects/%s/repository/files/%s/raw?ref=%s", apiURL, url.PathEscape(project), url.PathEscape(path), url.QueryEscape(ref))
	return r.download("gitlab:"+project+"@"+ref+":"+path, path, func(p *progress) ([]byte, error) { return r.get(ctx, address, header, p) })
}

var errNotFound = fmt.Errorf("%w (the server answered 404; a private repository needs a token)", fs.ErrNotExist)

func (r *Reader) download(name, path string, get func(*progress) ([]byte, error)) (Set, error) {
	shown := &progress{terminal: r.Progress, name: text.Line(name)}
	raw, err := get(shown)
	shown.clear()
	if urlErr := (*url.Error)(nil); errors.As(err, &urlErr) {
		err = urlErr.Err
	}
	if err != nil {
		return Set{}, fmt.Errorf("%s: %w", name, err)
	}
	return singleFile(name, path, raw)
}

func (r *Reader) get(ctx context.Context, address string, header http.Header, shown *progress) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	if err := requireTLS(request.URL); err != nil {
		return nil, err
	}
	request.Header = header
	client := http.Client{Transport: r.Transport, Timeout: downloadTimeout, CheckRedirect: checkRedirect}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode == http.StatusNotFound:
		return nil, errNotFound
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return readAll(io.TeeReader(response.Body, shown), response.ContentLength)
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) >= maxRedirects {
		return fmt.Errorf("more than %d redirects", maxRedirects)
	}
	// net/http would keep the token for a subdomain or another port.
	if next.URL.Host != via[0].URL.Host {
		next.Header.Del("Authorization")
	}
	if via[0].URL.Scheme == "https" && next.URL.Scheme != "https" {
		return errors.New("the server redirected from https to plain http")
	}
	return requireTLS(next.URL)
}

// requireTLS refuses plain HTTP beyond this machine: a verdict must not rest on bytes that anyone could alter.
func requireTLS(address *url.URL) error {
	ip, err := netip.ParseAddr(address.Hostname())
	if address.Scheme == "https" || address.Hostname() == "localhost" || err == nil && ip.IsLoopback() {
		return nil
	}
	return errors.New("plain http is read from this machine only; use https")
}

const clearLine = "\r\x1b[K"

// progress shows on a terminal how much of a download has been written to it. Without one it shows nothing.
type progress struct {
	terminal io.Writer
	name     string
	total    int
}

func (p *progress) Write(data []byte) (int, error) {
	const step = 256 << 10
	n := len(data)
	if p.terminal != nil && (p.total == 0 || (p.total+n)/step > p.total/step) {
		fmt.Fprintf(p.terminal, "%sDownloading %.60s: %.1f MB", clearLine, p.name, float64(p.total+n)/1e6)
	}
	p.total += n
	return n, nil
}

func (p *progress) clear() {
	if p.terminal != nil && p.total > 0 {
		fmt.Fprint(p.terminal, clearLine)
	}
}
