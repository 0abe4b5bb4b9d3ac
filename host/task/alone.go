package task

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/abl/sdk"
)

// readAlone makes an example of each image, if a request has no table and its items are one folder for one kind.
func (l *loader) readAlone(req *InputRequest) (read exampleTable, ok bool) {
	if req.Table != "" || req.Targets || len(req.Items) != 1 {
		return read, false
	}
	byKind, isGiven := l.itemsByKind(req.Items), func(spec itemsSpec) bool { return spec.path.text != "" }
	kind := slices.IndexFunc(byKind, isGiven)
	spec := byKind[kind]
	if info, err := os.Stat(spec.path.text); err != nil {
		l.unreadable(itemsFlag, spec.path.text, err)
		return read, true
	} else if !info.IsDir() {
		return read, false
	}
	if slices.ContainsFunc(byKind[kind+1:], isGiven) {
		l.Addf(itemsFlag, "the run has several kinds of item; write KIND=%s, or give --table", spec.path.text)
		return read, true
	}
	files, err := imagesUnder(spec.path.text, ".")
	files = slices.DeleteFunc(files, func(file string) bool {
		subfolder, _, isInOne := strings.Cut(file, "/")
		return isInOne && isAmong(subfolder, req.Ignore)
	})
	if err != nil {
		l.unreadable(itemsFlag, spec.path.text, err)
	} else if len(files) == 0 {
		l.Addf(itemsFlag, "%s has no images", spec.path.text)
	}
	read.Slots = []sdk.Slot{{Name: itemColumn, Concepts: l.layout.Kinds[kind].Concepts}}
	source, shape := l.catalogue.source(spec), &sdk.Shape{Slots: read.Slots}
	for _, file := range files {
		item := Item{kind, l.catalogue.number(address{source: source, file: file}, itemsFlag)}
		read.examples = append(read.examples, Example{Origin: filepath.Join(spec.path.text, file), ID: file, Shape: shape, Items: []Item{item}})
	}
	return read, true
}
