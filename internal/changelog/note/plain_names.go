package note

import (
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// plainPath is the path of a plain fragment, taken apart. It has one of these shapes:
//
//	123-octocat                  the pull request and its author
//	123-fix-retries.md           the pull request, and words that keep names apart
//	bug_fixes/123-retries.md     a folder for each type
//	123.bugfix.md                the type after a dot, as towncrier has it
//	123-octocat-minor.md         the author, and the type as the last word
type plainPath struct {
	// Type is the zero value where the path tells none.
	Type
	// typeSeparator is "." or "-" where the type is part of the file's name, and empty where it is a folder.
	typeSeparator string
	// extension is that of a text file, or empty.
	extension string
	author    string
}

// parsePlainName reads the type, the author and the extension from the path of a plain-text fragment, as far as it has
// them. The type may be a folder ("bug_fixes/123.md"), follow a dot ("123.bugfix.md") or be the last word
// ("123-octocat-minor.md"). The author is read only from a numbered name without an extension ("123-octocat").
func (r Reader) parsePlainName(file string) plainPath {
	folder, stem := path.Split(strings.TrimPrefix(file, r.Plain.Dir+"/"))
	var name plainPath
	if extension := path.Ext(stem); slices.Contains([]string{".md", ".txt", ".rst"}, extension) {
		name.extension = extension
		stem = strings.TrimSuffix(stem, extension)
	}

	if folder != "" {
		name.Type, _ = r.plainTypeNamed(path.Clean(folder))
		return name
	}
	// towncrier counts a pull request's fragments after the type, as in "123.bugfix.1".
	withoutCount := strings.TrimRight(stem, ".0123456789")
	afterDot := strings.TrimPrefix(path.Ext(withoutCount), ".")
	if named, isType := r.plainTypeNamed(afterDot); isType {
		return plainPath{Type: named, typeSeparator: ".", extension: name.extension}
	}

	words := strings.Split(stem, "-")
	last := words[len(words)-1]
	// With an extension, the words may be a description, as in "123-fix-retries.md", so no author is read from them.
	if name.extension != "" {
		// A name may end in "breaking" or "removed" by chance, which must not make a major version.
		if named, isType := r.plainTypeNamed(last); isType && named.Kind != Breaking {
			return plainPath{Type: named, typeSeparator: "-", extension: name.extension}
		}
		return name
	}

	// Without one, the words after the number are a login. That may end in digits, so only a lone digit is a count.
	endsInCount := len(words) > 2 && len(last) == 1 && strings.ContainsAny(last, "123456789") // As "123-octocat-2" does.
	if endsInCount {
		words = words[:len(words)-1]
	}
	if NumberOf(file) > 0 {
		name.author = strings.Join(words[1:], "-")
	}
	return name
}

// isPlainFragment reports whether a file in the folder of plain fragments is one. A release publishes and deletes those,
// so the name has to show it: by the extension of a text, by a type, or by a pull request's number. That leaves out a
// Makefile, an image, an editor's backup, and a sample of what a fragment looks like.
func (r Reader) isPlainFragment(file string) bool {
	name := r.parsePlainName(file)
	stem := strings.ToLower(strings.TrimSuffix(path.Base(file), name.extension))
	isNumbered := NumberOf(file) > 0

	// The underscore in front lets a file that is just named "template" match too.
	endsStem := func(ending string) bool { return strings.HasSuffix("_"+stem, ending) }
	isSample := !isNumbered && slices.ContainsFunc([]string{"_template", "_sample", "-sample", "_example"}, endsStem)
	if IsHousekeeping(file) || isSample || strings.HasSuffix(file, "~") {
		return false
	}
	hasNoExtension := path.Ext(file) == ""
	hasTextExtension := name.extension != ""
	hasType := name.Kind != ""
	hasTypeAfterDot := name.typeSeparator == "." // As "123.bugfix" has.
	return hasTextExtension || hasTypeAfterDot || (hasNoExtension && (isNumbered || hasType))
}

var (
	// sizeTypes are types that tell how large a change is, where other repositories tell what it does.
	sizeTypes = []Type{{"major", Feature}, {"minor", Enhancement}, {"small", Other}, {"infra", Other}}
	// dottedTypes are those that towncrier has unless it is given others.
	dottedTypes = []Type{{"feature", Feature}, {"bugfix", Bug}, {"doc", Docs}, {"removal", Breaking}, {"misc", Other}}
)

// plainTypeNamed returns the type of note that a word in a fragment's path stands for, and whether it is one. It
// accepts the types of release-note blocks ("bug"), sizes ("minor"), and words that could head a group in a changelog
// ("bug_fixes"). A phrase with hyphens, such as "fix-retries", is not taken for such a heading.
func (r Reader) plainTypeNamed(word string) (Type, bool) {
	if kind, err := kindAmong(slices.Concat(r.blockTypes(), sizeTypes), word); err == nil {
		return Type{word, kind}, true
	}
	if kind, isKnown := KindOfHeading(word); isKnown && !strings.Contains(word, "-") {
		return Type{word, kind}, true
	}
	return Type{}, false
}

// plainModel returns an example of the commonest way to name a plain-text fragment in the folder, for new ones to copy.
// Two paths are named in the same way if they have the type in the same place, and the same extension. Without any
// example, new fragments just end in ".md".
func (r Reader) plainModel() plainPath {
	names := lists.Map(lists.Filter(r.Plain.Examples, r.isPlainFragment), r.parsePlainName)
	if len(names) == 0 {
		return plainPath{extension: ".md"}
	}
	byShape := lists.Groups(names, func(name plainPath) string { return name.typeSeparator + " " + name.extension })
	return slices.MaxFunc(byShape, func(a, b []plainPath) int { return len(a) - len(b) })[0]
}

// plainTypes lists the types that a new plain-text fragment can have in its path, going by the folder's files. A path
// may have its type as a folder, after a dot or after a hyphen. A new fragment will use the way that is commonest in
// the folder, so only the types that are written that way are listed. If they follow a dot, as in "123.bugfix.md", that
// is towncrier's way, and its default types are added.
func (r Reader) plainTypes() []Type {
	usualSeparator := r.plainModel().typeSeparator
	var types []Type
	for _, name := range lists.Map(r.Plain.Examples, r.parsePlainName) {
		hasType := name.Kind != ""
		if hasType && name.typeSeparator == usualSeparator {
			types = lists.Union(types, name.Type)
		}
	}
	if usualSeparator == "." {
		types = append(types, dottedTypes...)
	}
	return types
}
