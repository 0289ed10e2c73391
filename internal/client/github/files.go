package github

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"

	"github.com/schemarelease/schemarelease/internal/client/git"
)

// Files lists every file and submodule of a commit. It takes
// one request, unless the tree is too large for one answer.
func (c *Client) Files(ctx context.Context, commit string) ([]git.Entry, error) {
	return c.filesUnder(ctx, "", commit)
}

// filesUnder lists the files and submodules at any depth under a folder, whose tree object is sha. It asks
// for all of them at once. If GitHub cuts that answer short, it asks for each subfolder separately.
func (c *Client) filesUnder(ctx context.Context, folder, sha string) ([]git.Entry, error) {
	const recursive, topLevelOnly = true, false

	tree, _, err := c.API.Git.GetTree(ctx, c.Owner, c.Name, url.PathEscape(sha), recursive)
	tooLargeForOneAnswer := tree.GetTruncated()
	if tooLargeForOneAnswer {
		tree, _, err = c.API.Git.GetTree(ctx, c.Owner, c.Name, url.PathEscape(sha), topLevelOnly)
	}
	if err != nil {
		return nil, err
	}
	if tree.GetTruncated() {
		return nil, fmt.Errorf(
			"the folder %q holds more files than the API lists; fetch the commit, as with fetch-depth: 0", folder)
	}

	var files []git.Entry
	for _, entry := range tree.Entries {
		entryPath := path.Join(folder, entry.GetPath())
		if entry.GetType() != "tree" {
			files = append(files, git.NewEntry(entry.GetMode(), entry.GetSHA(), entryPath))
		} else if tooLargeForOneAnswer {
			nested, err := c.filesUnder(ctx, entryPath, entry.GetSHA())
			if err != nil {
				return nil, err
			}
			files = append(files, nested...)
		}
	}
	return files, nil
}

// Blob downloads a file's content, up to 100 MB, by its git object ID. Gitea ignores the request for raw bytes and
// answers with JSON that holds them. Blob returns that JSON as it is, for the caller to unwrap.
func (c *Client) Blob(ctx context.Context, sha string) ([]byte, error) {
	data, _, err := c.API.Git.GetBlobRaw(ctx, c.Owner, c.Name, url.PathEscape(sha))
	return data, err
}

// File downloads the content of a file at a ref, up to 100 MB. An empty answer is an error, since it may also come from
// a server that is not GitHub. So it is only for files that cannot be empty, such as schemas.
func (c *Client) File(ctx context.Context, ref, path string) ([]byte, error) {
	address := url.URL{
		Path:     "repos/" + c.Repository() + "/contents/" + path,
		RawQuery: url.Values{"ref": {ref}}.Encode(),
	}
	request, err := c.API.NewRequest(http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/vnd.github.raw+json")

	var content bytes.Buffer
	_, err = c.API.Do(ctx, request, &content)
	if err == nil && content.Len() == 0 {
		err = errors.New("the file is empty, or the answer is not from GitHub's API")
	}
	return content.Bytes(), err
}
