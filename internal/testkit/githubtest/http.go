package githubtest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
)

// Reply answers with a value as JSON.
func Reply[T any](w http.ResponseWriter, status int, value T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // It fails only once the client has gone.
}

// Fail answers with an error in GitHub's form.
func Fail(w http.ResponseWriter, status int, message string) {
	Reply(w, status, map[string]string{"message": message})
}

// ReplyPage answers with the page of items that the request asks for, and a Link header to the next page.
// As on GitHub, a page has 30 items by default and 100 at most.
func ReplyPage[T any](w http.ResponseWriter, r *http.Request, items []T) {
	query := r.URL.Query()
	size, _ := strconv.Atoi(query.Get("per_page"))
	if size <= 0 {
		size = 30
	}
	size = min(size, 100)
	page, _ := strconv.Atoi(query.Get("page"))
	page = max(page, 1)

	if page*size < len(items) {
		query.Set("page", strconv.Itoa(page+1))
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, r.Host, r.URL.Path, query.Encode()))
	}

	start := min((page-1)*size, len(items))
	end := min(page*size, len(items))
	Reply(w, http.StatusOK, append([]T{}, items[start:end]...)) // An empty page is [], not null.
}

// decode reads a request's JSON body. If that fails, it answers with GitHub's error and reports false.
func decode[T any](w http.ResponseWriter, r *http.Request, into *T) bool {
	data, err := io.ReadAll(r.Body)
	if err != nil || json.Unmarshal(data, into) != nil {
		Fail(w, http.StatusBadRequest, "Problems parsing JSON")
		return false
	}
	return true
}

// indexByID finds the item whose ID is the {id} in the request's path. If none has it, it answers 404 and reports false.
func indexByID[T any](w http.ResponseWriter, r *http.Request, items []*T, idOf func(*T) int64) (int, bool) {
	index := slices.IndexFunc(items, func(item *T) bool { return strconv.FormatInt(idOf(item), 10) == r.PathValue("id") })
	if index < 0 {
		Fail(w, http.StatusNotFound, "Not Found")
		return 0, false
	}
	return index, true
}
