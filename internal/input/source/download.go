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

	"github.com/schemarelease/schemarelease/internal/base/progress"
	"github.com/schemarelease/schemarelease/internal/client/github"
)

const (
	downloadTimeout = 10 * time.Minute
	maxRedirects    = 10
)

// errNotFound is the error of a download that the server answered with 404.
var errNotFound = fmt.Errorf("%w (the server answered 404; a private repository needs a token)", fs.ErrNotExist)

// readURL downloads the one file of a source that is a URL.
func (r *Reader) readURL(ctx context.Context, spec string) (Set, error) {
	address, err := url.Parse(spec)
	if err != nil {
		return Set{}, fmt.Errorf("a source is not a valid URL: %w", errors.Unwrap(err))
	}

	// The name leaves out the URL's user and query: they may hold credentials, and reports get published.
	name := (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}).String()
	return r.download(ctx, name, name, func(meter io.Writer) ([]byte, error) {
		return r.httpGet(ctx, spec, http.Header{}, meter)
	})
}

// readGitHubSpec reads a source of the form github:OWNER/REPO@REF:PATH.
func (r *Reader) readGitHubSpec(ctx context.Context, spec string) (Set, error) {
	repository, refAndPath, _ := strings.Cut(strings.TrimPrefix(spec, "github:"), "@")
	owner, name, _ := strings.Cut(repository, "/")
	ref, path, _ := strings.Cut(refAndPath, ":")
	if owner == "" || name == "" || ref == "" || path == "" {
		return Set{}, fmt.Errorf("%s: write a GitHub source as github:OWNER/REPO@REF:PATH", spec)
	}
	return r.ReadGitHub(ctx, r.getenv("GITHUB_API_URL"), repository, ref, path)
}

// ReadGitHub reads one file through a GitHub API, with GITHUB_TOKEN or GH_TOKEN if one is set.
// An empty apiURL means that of github.com.
func (r *Reader) ReadGitHub(ctx context.Context, apiURL, repository, ref, path string) (Set, error) {
	name := "github:" + repository + "@" + ref + ":" + path
	return r.download(ctx, name, path, func(meter io.Writer) ([]byte, error) {
		options := github.OptionsFromEnv(r.getenv)
		options.APIURL = apiURL
		options.Repository = repository
		options.Progress = meter
		options.Log = r.Log
		client, err := github.New(options)
		if err != nil {
			return nil, err
		}
		if err := requireTLS(client.API.BaseURL); err != nil {
			return nil, err
		}

		raw, err := client.File(ctx, ref, path)
		if github.IsNotFound(err) {
			return nil, errNotFound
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

	address := fmt.Sprintf("%s/projects/%s/repository/files/%s/raw?ref=%s",
		apiURL, url.PathEscape(project), url.PathEscape(path), url.QueryEscape(ref))
	name := "gitlab:" + project + "@" + ref + ":" + path
	return r.download(ctx, name, path, func(meter io.Writer) ([]byte, error) {
		return r.httpGet(ctx, address, header, meter)
	})
}

// download gets one file's bytes from fetch, shows its progress on the terminal meanwhile, and decodes the file.
// name stands for the file in errors, and path in findings.
func (r *Reader) download(ctx context.Context, name, path string, fetch func(meter io.Writer) ([]byte, error)) (Set, error) {
	step := progress.Begin(ctx, "Downloading %s", name)
	raw, err := fetch(&downloadMeter{step: step, name: name})
	step.End()

	// A url.Error repeats the whole URL, with any credentials in it.
	var urlErr *url.Error
	if errors.As(err, &urlErr) {
		err = urlErr.Err
	}
	if err != nil {
		return Set{}, fmt.Errorf("%s: %w", name, err)
	}
	return singleFile(name, path, raw)
}

// httpGet gives the body of a GET request, up to MaxBytes, and counts it on meter. Any status but 200 is an error.
func (r *Reader) httpGet(ctx context.Context, address string, header http.Header, meter io.Writer) ([]byte, error) {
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

	if response.StatusCode == http.StatusNotFound {
		return nil, errNotFound
	}
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return readAll(io.TeeReader(response.Body, meter), response.ContentLength)
}

// checkRedirect decides whether a download follows a redirect. It refuses one from https to plain http, and removes the
// Authorization header if the redirect leads to another host, so that the token does not leak.
func checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) >= maxRedirects {
		return fmt.Errorf("more than %d redirects", maxRedirects)
	}

	first := via[0].URL
	// net/http would keep the token for a subdomain or another port.
	if next.URL.Host != first.Host {
		next.Header.Del("Authorization")
	}
	if first.Scheme == "https" && next.URL.Scheme != "https" {
		return errors.New("the server redirected from https to plain http")
	}
	return requireTLS(next.URL)
}

// requireTLS returns an error for a URL that is not https, unless its host is localhost or a loopback address. Anyone
// on the network could alter a schema that is downloaded over plain http, and so change the verdict.
func requireTLS(address *url.URL) error {
	ip, err := netip.ParseAddr(address.Hostname())
	isThisMachine := address.Hostname() == "localhost" || (err == nil && ip.IsLoopback())
	if address.Scheme == "https" || isThisMachine {
		return nil
	}
	return errors.New("plain http is read from this machine only; use https")
}
