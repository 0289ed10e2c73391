package probe

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"os"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/schemarelease/schemarelease/internal/atomicfile"
	"github.com/schemarelease/schemarelease/internal/tfplugin"
)

// answers keeps what one binary has said. It only saves time, so a file that cannot be read or written is no error.
type answers struct {
	file  string
	mutex sync.Mutex
	// earlier is what the file held, and known what this run has needed.
	earlier, known map[questionKey]tfplugin.Answer
	grown          bool
}

// answersFormat has to rise when a tfplugin.Question or Answer comes to mean something else.
const answersFormat = 1

type questionKey [sha256.Size]byte

func keyOf(providerConfig []byte, q tfplugin.Question) questionKey {
	hash := sha256.New()
	fmt.Fprintln(hash, answersFormat, q.Call, q.TypeName, q.Version, providerConfig != nil)
	for _, part := range [][]byte{providerConfig, q.Config, q.Prior, q.Proposed, q.State} {
		fmt.Fprintln(hash, len(part))
		hash.Write(part)
	}
	return questionKey(hash.Sum(nil))
}

func readAnswers(file string) *answers {
	a := &answers{file: file, known: map[questionKey]tfplugin.Answer{}}
	stored, err := os.Open(file)
	if err != nil {
		return a
	}
	defer stored.Close()
	if unpacked, err := zstd.NewReader(stored); err == nil {
		defer unpacked.Close()
		if gob.NewDecoder(unpacked).Decode(&a.earlier) != nil {
			a.earlier = nil
		}
	}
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
	if a.file == "" || !a.grown {
		return
	}
	var packed bytes.Buffer
	if packer, err := zstd.NewWriter(&packed); err == nil && gob.NewEncoder(packer).Encode(a.known) == nil && packer.Close() == nil {
		_ = atomicfile.Write(a.file, packed.Bytes())
	}
}
