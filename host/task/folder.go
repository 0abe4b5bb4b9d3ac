package task

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A folder finds the files that cells name. It lists each directory once.
type folder struct {
	path     string
	listings map[string]*lexicon
	stems    map[string]map[string]int // indices into a listing, by names without extension
}

func newFolder(path string) *folder {
	return &folder{path: path, listings: map[string]*lexicon{}, stems: map[string]map[string]int{}}
}

// find returns a file's path within the folder, as the file system spells it. The cell may use either
// slash, and may start with the path of the folder itself, as another machine had it.
func (f *folder) find(cell string) (file string, nearest suggestion, ok bool) {
	parts := strings.Split(path.Clean(strings.ReplaceAll(cell, `\`, "/")), "/")
	if file, nearest, ok = f.walk(parts); ok {
		return file, nearest, true
	}
	own := fold(filepath.Base(f.path))
	if i := slices.IndexFunc(parts[:len(parts)-1], func(part string) bool { return fold(part) == own }); i >= 0 {
		return f.find(strings.Join(parts[i+1:], "/"))
	}
	return "", nearest, false
}

// holds reports whether a cell is a file's path just as it stands, which needs no listing.
func (f *folder) holds(cell string) bool {
	local, err := filepath.Localize(cell)
	if err != nil {
		return false
	}
	info, err := os.Stat(filepath.Join(f.path, local))
	return err == nil && info.Mode().IsRegular()
}

func (f *folder) walk(parts []string) (file string, nearest suggestion, ok bool) {
	for _, part := range parts {
		listing := f.list(file)
		i, found := listing.find(part)
		if !found {
			i, found = f.withoutExtension(file, part)
		}
		if !found {
			return "", suggestion{part, listing.words}, false
		}
		file = path.Join(file, listing.words[i])
	}
	return file, suggestion{}, true
}

// withoutExtension finds the one image in a directory that has a name and then an extension.
func (f *folder) withoutExtension(directory, name string) (int, bool) {
	if f.stems[directory] == nil {
		stems := map[string]int{}
		for i, file := range f.list(directory).words {
			if stem := fold(strings.TrimSuffix(file, path.Ext(file))); !isHidden(file) && !isNote(file) {
				if _, taken := stems[stem]; taken {
					i = ambiguousWord
				}
				stems[stem] = i
			}
		}
		f.stems[directory] = stems
	}
	i, found := f.stems[directory][fold(name)]
	return i, found && i != ambiguousWord
}

func (f *folder) list(directory string) *lexicon {
	if f.listings[directory] == nil {
		// What cannot be listed, such as a file, has nothing in it to find.
		entries, _ := os.ReadDir(filepath.Join(f.path, directory))
		f.listings[directory] = newLexicon()
		for _, entry := range entries {
			f.listings[directory].add(entry.Name())
		}
	}
	return f.listings[directory]
}
