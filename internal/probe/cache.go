package probe

import (
	"crypto/sha256"
	"fmt"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/cachefile"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
)

// answers keeps what one binary has said.
type answers struct {
	file  string
	mutex sync.Mutex
	// earlier is what the file held, and known what this run has needed.
	earlier, known map[questionKey]tfplugin.Answer
	grown          bool
}

// answersFormat has to rise when a tfplugin.Question or Answer comes to mean something else.
const answersFormat = 2

type questionKey [sha256.Size]byte

func keyOf(providerConfig []byte, q tfplugin.Question) questionKey {
	hash := sha256.New()
	fmt.Fprintln(hash, answersFormat, q.Call, q.TypeName, q.Version, q.SourceProvider, q.SourceType, providerConfig != nil)
	for _, part := range [][]byte{providerConfig, q.Config, q.Prior, q.Proposed, q.Private, q.State} {
		fmt.Fprintln(hash, len(part))
		hash.Write(part)
	}
	return questionKey(hash.Sum(nil))
}

func readAnswers(file string) *answers {
	a := &answers{file: file, known: map[questionKey]tfplugin.Answer{}}
	a.earlier, _ = cachefile.Read[map[questionKey]tfplugin.Answer](file)
	return a
}

func (a *answers) get(key questionKey) (tfplugin.Answer, bool) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	answer, found := a.known[key]
	if !found {
		if answer, found = a.earlier[key]; found {
			a.known[key] = answer
		}
	}
	return answer, found
}

func (a *answers) put(key questionKey, answer tfplugin.Answer) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.known[key], a.grown = answer, true
}

// write keeps this run's answers, if it has any new ones.
func (a *answers) write() {
	if a.grown {
		cachefile.Write(a.file, a.known)
	}
}
