package source

import (
	"cmp"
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

	"github.com/schemarelease/schemarelease/internal/text"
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
	return r.download(ctx, name, name, spec, http.Header{})
}

// readGitHub reads OWNER/REPO@REF:PATH.
func (r *Reader) readGitHub(ctx context.Context, spec, rest string) (Set, error) {
	repository, rest, _ := strings.Cut(rest, "@")
	ref, path, _ := strings.Cut(rest, ":")
	if owner, name, _ := strings.Cut(repository, "/"); owner == "" || name == "" || ref == "" || path == "" {
		return Set{}, fmt.Errorf("%s: write a GitHub source as github:OWNER/REPO@REF:PATH", spec)
	}
	return r.ReadGitHub(ctx, cmp.Or(r.getenv("GITHUB_API_URL"), "https://api.github.com"), repository, ref, path)
}

// ReadGitHub reads one file through a GitHub API, with GITHUB_TOKEN or GH_TOKEN if one is set.
func (r *Reader) ReadGitHub(ctx context.Context, apiURL, repository, ref, path string) (Set, error) {
	header := http.Header{"Accept": {"application/vnd.github.raw+json"}}
	if token := cmp.Or(r.getenv("GITHUB_TOKEN"), r.getenv("GH_TOKEN")); token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	endpoint := (&url.URL{Path: "/repos/" + repository + "/contents/" + path, RawQuery: url.Values{"ref": {ref}}.Encode()}).String()
	return r.download(ctx, "github:"+repository+"@"+ref+":"+path, path, strings.TrimSuffix(apiURL, "/")+endpoint, header)
}

// ReadGitLab reads one file through a GitLab API, with GITLAB_TOKEN if it is set.
func (r *Reader) ReadGitLab(ctx context.Context, apiURL, project, ref, path string) (Set, error) {
	header := http.Header{}
	if token := r.getenv("GITLAB_TOKEN"); token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	address := fmt.Sprintf("%s/projects/%s/repository/files/%s/raw?ref=%s", apiURL, url.PathEscape(project), url.PathEscape(path), url.QueryEscape(ref))
	return r.download(ctx, "gitlab:"+project+"@"+ref+":"+path, path, address, header)
}

func (r *Reader) download(ctx context.Context, name, path, address string, header http.Header) (Set, error) {
	raw, err := r.get(ctx, name, address, header)
	if urlErr := (*url.Error)(nil); errors.As(err, &urlErr) {
		err = urlErr.Err
	}
	if err != nil {
		return Set{}, fmt.Errorf("%s: %w", name, err)
	}
	return singleFile(name, path, raw)
}

func (r *Reader) get(ctx context.Context, name, address string, header http.Header) ([]byte, error) {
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
		return nil, fmt.Errorf("%w (the server answered 404; a private repository needs a token)", fs.ErrNotExist)
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	var body io.Reader = response.Body
	if r.Progress != nil {
		body = &progressReader{Reader: body, terminal: r.Progress, name: text.Line(name)}
		defer fmt.Fprint(r.Progress, clearLine)
	}
	return readAll(body, response.ContentLength)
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

type progressReader struct {
	io.Reader
	terminal io.Writer
	name     string
	total    int
}

func (p *progressReader) Read(buf []byte) (int, error) {
	const step = 256 << 10
	n, err := p.Reader.Read(buf)
	if p.total == 0 || (p.total+n)/step > p.total/step {
		fmt.Fprintf(p.terminal, "%sDownloading %.60s: %.1f MB", clearLine, p.name, float64(p.total+n)/1e6)
	}
	p.total += n
	return n, err
}
