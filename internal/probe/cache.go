package probe

import (
	"crypto/sha256"
	"fmt"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/cachefile"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
)

// answerCache keeps what one binary has answered, within a run and from one run to the next.
// Trials may call get and put at the same time.
type answerCache struct {
	// file is where the answers are saved. If it is empty, they last only for this run.
	file string

	mutex sync.Mutex
	// loaded has the answers that the file held.
	loaded map[questionKey]tfplugin.Answer
	// used has the answers that this run has needed. Only these are saved.
	used          map[questionKey]tfplugin.Answer
	hasNewAnswers bool
}

// cacheFormat is part of every key. It has to rise when a tfplugin.Question or Answer comes to mean something else.
const cacheFormat = 2

// questionKey is the hash under which the answer to a question is cached.
type questionKey [sha256.Size]byte

// keyOf hashes all that an answer depends on: the question, and the provider's configuration, which is nil if it has none.
func keyOf(providerConfig []byte, q tfplugin.Question) questionKey {
	hash := sha256.New()
	fmt.Fprintln(hash, cacheFormat, q.Call, q.TypeName, q.Version, q.SourceProvider, q.SourceType, providerConfig != nil)
	for _, part := range [][]byte{providerConfig, q.Config, q.Prior, q.Proposed, q.Private, q.State} {
		fmt.Fprintln(hash, len(part))
		hash.Write(part)
	}
	return questionKey(hash.Sum(nil))
}

// loadAnswerCache reads the answers that an earlier run saved. A missing or damaged file gives an empty cache.
func loadAnswerCache(file string) *answerCache {
	loaded, _ := cachefile.Read[map[questionKey]tfplugin.Answer](file)
	return &answerCache{file: file, loaded: loaded, used: map[questionKey]tfplugin.Answer{}}
}

// get returns the cached answer to a question, and reports whether there is one. An answer from an earlier run is
// marked as used, so that it is saved again.
func (c *answerCache) get(key questionKey) (tfplugin.Answer, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()

	if answer, isFound := c.used[key]; isFound {
		return answer, true
	}
	answer, isFound := c.loaded[key]
	if isFound {
		c.used[key] = answer
	}
	return answer, isFound
}

// put caches an answer that the provider has just given.
func (c *answerCache) put(key questionKey, answer tfplugin.Answer) {
	c.mutex.Lock()
	defer c.mutex.Unlock()

	c.used[key] = answer
	c.hasNewAnswers = true
}

// save writes the answers that this run has used to the cache's file, if any of them is new. It takes no lock, so it
// may be called only after all subjects have been probed.
func (c *answerCache) save() {
	if c.hasNewAnswers {
		cachefile.Write(c.file, c.used)
	}
}
