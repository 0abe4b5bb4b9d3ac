package task

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// isHidden reports whether a file or folder is one that a system or an archiver leaves among the user's.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains([]string{"__macosx", "@eadir", "thumbs.db", "desktop.ini", "icon\r"}, strings.ToLower(name))
}

// isNote reports whether a file is of a type that goes with images. Any other is taken for an image,
// so that one in a format that cannot be read is reported rather than dropped.
func isNote(name string) bool {
	return slices.Contains([]string{".txt", ".md", ".csv", ".tsv", ".json", ".xml", ".yaml", ".yml", ".xmp", ".aae"}, strings.ToLower(path.Ext(name)))
}

// ClassFolders lists the subfolders of a folder, but for hidden ones.
func ClassFolders(folder string) (names []string, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if isHidden(entry.Name()) {
			continue
		}
		// Stat follows a link.
		if info, err := os.Stat(filepath.Join(folder, entry.Name())); err == nil && info.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// imagesUnder lists the images at any depth in a subfolder, by their paths in the folder.
func imagesUnder(folder, subfolder string) (files []string, err error) {
	entries, err := os.ReadDir(filepath.Join(folder, subfolder))
	for _, entry := range entries {
		switch file := path.Join(subfolder, entry.Name()); {
		case isHidden(entry.Name()):
		case entry.IsDir():
			deeper, err := imagesUnder(folder, file)
			if err != nil {
				return nil, err
			}
			files = append(files, deeper...)
		case !isNote(file):
			files = append(files, file)
		}
	}
	return files, err
}

// readFolder labels the images of a source by the subfolder that they are in. The concept need not be named.
func (l *labeller) readFolder(s *source, sources []*source, position string, named located) {
	if s.folder == nil && s.array == nil {
		return // it is in the log
	}
	subfolders, err := ClassFolders(s.path.text)
	subfolders = slices.DeleteFunc(subfolders, func(name string) bool { return isAmong(name, l.layout.Ignore) })
	if err != nil && s.folder != nil {
		l.unreadable(position, s.path.text, err)
		return
	}
	if len(subfolders) == 0 {
		l.Addf(position, "%s has no subfolder for each class; add a table of labels, as in {items: %[1]s, table: labelled.csv}", s.path.text)
		return
	}
	concept, ok := l.conceptOfFolders(s, position, subfolders, l.conceptsOf(s, sources), named)
	if !ok {
		return
	}
	for _, subfolder := range subfolders {
		l.readSubfolder(s, sources, position, subfolder, concept)
	}
}

func (l *labeller) readSubfolder(s *source, sources []*source, position, subfolder string, concept int) {
	place := filepath.Join(s.path.text, subfolder)
	files, err := imagesUnder(s.path.text, subfolder)
	if err != nil {
		l.unreadable(position, place, err)
	}
	if len(files) == 0 {
		return
	}
	if _, listed := l.listedClass(concept, subfolder, parseNumber); !listed && l.unlisted == nil {
		l.Addf(position, "the folder %s is named after no class of %s; list the class, or skip the folder with ignore: [%q]%s",
			place, l.knowledge.Concepts[concept].Name, subfolder, suggestion{subfolder, ClassNames(l.knowledge.Concepts[concept])})
		return
	}
	class, _ := l.class(&numerals{log: &l.Log}, place, concept, subfolder)
	for kind, layout := range l.layout.Kinds {
		if sources[kind] == s && slices.Contains(layout.Concepts, concept) {
			for _, file := range files {
				l.label(Item{kind, l.catalogue.number(address{source: s, file: file}, position)}, concept, class, position)
			}
		}
	}
	_, _ = fmt.Fprintln(l.digest, concept, class, files)
}

// conceptsOf lists the concepts that the items of a source have.
func (l *labeller) conceptsOf(s *source, sources []*source) (concepts []int) {
	for kind, layout := range l.layout.Kinds {
		if sources[kind] == s {
			concepts = append(concepts, layout.Concepts...)
		}
	}
	slices.Sort(concepts)
	return slices.Compact(concepts)
}

// conceptOfFolders chooses the concept that is named, or else the one that has the most classes among the subfolders.
func (l *labeller) conceptOfFolders(s *source, position string, subfolders []string, candidates []int, named located) (int, bool) {
	var names []string
	var fitting []int
	most := 0
	for _, concept := range candidates {
		name, classes := l.knowledge.Concepts[concept].Name, 0
		names = append(names, name)
		for _, subfolder := range subfolders {
			if _, listed := l.listedClass(concept, subfolder, parseNumber); listed {
				classes++
			}
		}
		switch {
		case named.text != "" && named.text != name:
		case classes > most:
			fitting, most = []int{concept}, classes
		case classes == most:
			fitting = append(fitting, concept)
		}
	}
	switch {
	case len(fitting) == 1:
		return fitting[0], true
	case named.text != "":
		l.Addf(named.position, "the items in %s have no concept %q%s", s.path.text, named.text, suggestion{named.text, names})
	default:
		l.Addf(position, "it is unclear whose classes the subfolders of %s are; add concept: NAME beside items, with one of %s",
			s.path.text, strings.Join(names, ", "))
	}
	return 0, false
}
