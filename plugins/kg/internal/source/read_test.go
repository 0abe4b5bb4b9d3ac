package source

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"example.com/abl/sdk/mistake"
)

const (
	dump = "/a/[1]\t/r/IsA\t/c/en/cat/n/wn/animal\t/c/en/pet\t" + `{"sources": [{"a": "b"}], "text": "\"weight\": 7", "weight": 2.5}` + "\n" +
		"/a/[2]\t/r/IsA\t/c/fr/chat\t/c/en/pet\t{\"weight\": 1.0}\n" +
		"/a/[3]\t/r/ExternalURL\t/c/en/cat\thttp://example.org/cat\t{\"weight\": 1.0}\n" +
		"/a/[4]\t/r/HasA\t/c/en/cat\t/c/en/tail\t{}\n"
	petEdge  = `{"rel": {"@id": "/r/IsA"}, "start": {"@id": "/c/en/cat/n"}, "end": {"@id": "/c/en/pet"}, "weight": 2.5}`
	tailEdge = `{"rel": "/r/HasA", "start": "/c/en/cat", "end": "/c/en/tail"}`
	page     = "{\"@context\": [],\n\"edges\": [\n" + petEdge + ",\n" + tailEdge + "]}\n"
	contexts = `{"@id": "cn:", "@context": {"cn": "http://example.org/"}}`
	columns  = "relation\tstart\tend\tweight\tsources\nIsA\tcat\tpet\t2.5\tx\nHasA\tcat\ttail\t\tx\n"
	quads    = "<http://conceptnet.io/c/en/cat/n> <a:IsA> <a:pet> <a:graph> .\n<a:cat> <a:says> \"m\\u00E9ow\"@eng .\n" +
		"<a:cat> <a:says> \"miau\"@de .\n<http://conceptnet.io/c/de/katze> <a:IsA> <a:pet> .\n"
	awkward = "@prefix base: <http://example.org/a/b#> . @base <http://example.org/a/b> .\n" +
		"base:s base:p -1, +.5e3, 7\n; <../q> '''x\n# \"y\"''' .\n" +
		"_:b1 a\n[ base:p () ; ], _:b..1 .\n"
)

var cats = []string{"cat IsA pet 2.5", "cat HasA tail 1"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func zipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(w.Write([]byte(text)))
	must(0, w.Close())
	return packed.String()
}

func archived(namesAndTexts ...string) string {
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	for member := range slices.Chunk(namesAndTexts, 2) {
		must(0, w.WriteHeader(&tar.Header{Name: member[0], Size: int64(len(member[1]))}))
		must(w.Write([]byte(member[1])))
	}
	must(0, w.Close())
	return packed.String()
}

func spell(e Edge) string {
	return fmt.Sprint(Name(e.Subject.Text), " ", Name(e.Relation), " ", Name(e.Object.Text), " ", e.Weight)
}

func readText(t *testing.T, name, text string) (edges []string, err error) {
	r := &reader{filter: filter{language: "en", emit: func(e Edge) { edges = append(edges, spell(e)) }, tags: map[string]bool{}}}
	if err = r.unpack(t.Context(), document{name: name}, strings.NewReader(text)); err == nil {
		err = r.explainEmpty(name)
	}
	return edges, err
}

func TestFormats(t *testing.T) {
	said := []string{"cat IsA pet 1", "cat says méow 1"}
	unfolded := []string{
		"s p -1 1", "s p +.5e3 1", "s p 7 1", "s q x\n# \"y\" 1", "_:1-1 p nil 1", "_:1:b1 type _:1-1 1", "_:1:b1 type _:1:b..1 1",
	}
	for _, c := range []struct {
		name, text string
		want       []string
	}{
		{"dump.csv", dump, cats},
		{"page.json", page, cats},
		{"edges.ndjson", petEdge + "\n\n" + tailEdge, cats},
		{"array.json", "[" + petEdge + "," + tailEdge + "]", cats},
		{"columns.tsv", columns, cats},
		{"bare.tsv", "cat\tIsA\tpet\t2.5\ncat\tHasA\ttail\n", cats},
		{"titled.csv", "My graph;;\n\nObject; Subject ;Predicate;Weight\n\"pet\";cat;IsA;2.5\n;;;\ntail;cat;HasA;\n", cats},
		{"german.csv", "cat;IsA;pet;2,5\ncat;HasA;tail;N/A\n", cats},
		{"uris.csv", "/c/en/cat,/r/IsA,/c/en/pet,2.5\n/c/fr/chat,/r/IsA,/c/en/pet,1\n/c/en/cat,/r/HasA,/c/en/tail,1", cats},
		{"quote.tsv", "\"a\tb\tc\nstart\ttype\tend\n", []string{`"a b c 1`, "start type end 1"}},
		{"mac.csv", "thing,relation,other\rcat,IsA,pet\r", []string{"cat IsA pet 1"}},
		{"noted.tsv", "# cats\ncat\tIsA\tpet\t2.5\ncat\tHasA\ttail\tNA\n", cats},
		{"quads.nq", quads, said},
		{"awkward.ttl", awkward, unfolded},
	} {
		forms := map[string]string{
			"plain": c.text, "gzip": zipped(c.text), "two gzips": zipped(c.text[:9]) + zipped(c.text[9:]), "BOM": "\ufeff" + c.text,
			"UTF-16": must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(c.text)),
			"tar":    zipped(archived("README", "A graph.", "./._"+c.name, "\x00", "context.json", contexts, "./"+c.name, c.text)),
		}
		if c.text != awkward {
			forms["CRLF"] = strings.ReplaceAll(c.text, "\n", "\r\n")
		}
		for form, text := range forms {
			for _, name := range []string{c.name, "no extension"} {
				got, err := readText(t, name, text)
				if diff := cmp.Diff(c.want, got); err != nil || diff != "" {
					t.Errorf("%s, %s, as %s: %v\n%s", c.name, form, name, err, diff)
				}
			}
		}
	}
}

func TestMistakes(t *testing.T) {
	const good = "<a:s> <a:p> <a:o> .\n"
	sound := zipped(dump)
	for _, c := range [][3]string{
		{"g.nt", good + "<a:s> <a:p", "g.nt:2: an IRI is not closed: the file is cut off"},
		{"g.nt", good + "<a:s\n" + good, "g.nt:2: an IRI is not closed on its line"},
		{"g.nt", `<a:\u0041\n> <a:p> <a:o> .`, "g.nt:1: \"\\\\n> <a:p> \" does not open with an escape"},
		{"g.nt", "junk " + good, `g.nt:1: expected a subject, not "junk"`},
		{"g.nt", "<s> <a:p> <a:o> .", `g.nt:1: the IRI "s" is relative`},
		{"g.nt", "<a:s> <a:p> <a:o> <a:g> .", ".nq for N-Quads"},
		{"g.nt", good + "<a:s> <a:p> \"\xe9\" .\n", "g.nt:2: the text is not UTF-8"},
		{"g.ttl", good + ".5e3", `g.ttl:2: expected a subject, not ".5e3"`},
		{"g.ttl", good + "<s> <p> <o> ;\n", "g.ttl:2: expected a predicate, but the file is cut off"},
		{"g.ttl", good + "<s> <p> '''a\nb\n", "g.ttl:2: the long string that opens here"},
		{"g.ttl", "ex:s <p> <o> .", `g.ttl:1: the prefix "ex:" is not declared`},
		{"g.ttl", "<s> <p> " + strings.Repeat("(", 1e5), "nested over 1000 deep"},
		{"g.csv", dump + "/a/[5]\t/r/IsA\n" + dump, "g.csv:5: expected an assertion"},
		{"g.csv", strings.Replace(dump, "2.5", "high", 1), "g.csv:1: the weight is not a number"},
		{"g.csv", dump[strings.Index(dump, "/a/[2]"):strings.Index(dump, "/a/[3]")], `none of its 1 edges is in the language "en"`},
		{"g.csv.gz", sound[:len(sound)-1], "g.csv.gz:5: the file is cut off"},
		{"g.csv.gz", sound[:len(sound)-8] + "12345678", "invalid checksum"},
		{"g.tsv", columns + "IsA\tdog\tpe", "g.tsv:4: the last row has 3 of 5 cells"},
		{"g.tsv", columns + "IsA\t\tpet\n", "g.tsv:4: the row has no subject"},
		{"g.tsv", columns + "IsA\tdog\tpet\thigh\n", `g.tsv:4: the weight "high" is not a number`},
		{"g.csv", "subject,relation,object\na,b,c,d\n", "g.csv:2: the row has 4 cells"},
		{"g.csv", "subject,relation,object\na,b,\"c\nd,e,f\n", "g.csv:2: extraneous or missing"},
		{"g.csv", "relation,start,weight\nIsA,cat,1\n", "give a table the header"},
		{"g.txt", "Dear reader\n", "g.txt:1: expected RDF"},
		{"g.json", page + page[:40], "g.json:7: the file is cut off"},
		{"g.json", page + "{\n\"a\" 1}", "g.json:6: is not JSON"},
		{"g.json", page + "\n" + `{"rel": "/r/IsA"}`, "g.json:6: expected a reply"},
		{"g.json", `{"@context": {}, "@graph": []}`, "convert other JSON-LD"},
		{"g.json", contexts, "is a JSON-LD context"},
		{"g.owl", `<?xml version="1.0"?>`, "RDF/XML"},
		{"g", "PK\x03\x04\x00", "is not text"},
		{"g", zipped(zipped(zipped(zipped(zipped(zipped(good)))))), "is packed more than"},
		{"g.ttl", "@base <a:" + strings.Repeat("b", 1000) + "> .", "g.ttl:1: the IRI of a prefix or base is over the limit"},
		{"g.tsv", columns + strings.Repeat("\t", 2<<20), "g.tsv:4: the line is over the limit of 1 MiB"},
		{"g.csv", "a,b,c\n" + strings.Repeat(",", 2<<20), "g.csv:2: the row is over the limit of 1 MiB"},
		{"g.json", "[[[[[" + petEdge + "]]]]]", "g.json:1: expected a reply"},
		{"g.nt", zipped(strings.Repeat(zipped("#"+strings.Repeat(" ", 1<<20)+"\n"), 1000)), "it unpacks to over 200 times its size"},
		{"g.tar", archived("a.nt", good, "b.nt", "<"), "g.tar/b.nt:1:"},
		{"g.tsv", "", "holds no edges"},
	} {
		if _, err := readText(t, c[0], c[1]); !mistake.Is(err) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%.60q: got %v, want %s", c[1], err, c[2])
		}
	}
}

// A cut between two statements of a plain file leaves a sound file. Every other cut must be noticed.
func TestEveryCutIsAnError(t *testing.T) {
	before := runtime.NumGoroutine()
	for name, text := range map[string]string{
		"g.csv": dump, "g.json": page, "g.nq": quads, "g.ttl": "<s> <p> [ <q> ( 1 'a' ) ] ;\n<r> '''b\nc''' .\n",
		"g.gz": zipped(columns), "g.tar": archived("a.tsv", columns, "b.json", page),
	} {
		for size := 1; size < len(text)-1; size++ {
			betweenLines := text[size-1] == '\n' || text[size] == '\n'
			if betweenLines && (name == "g.csv" || name == "g.nq") || name == "g.tar" && size%64 != 0 {
				continue
			}
			if _, err := readText(t, name, text[:size]); !mistake.Is(err) {
				t.Errorf("%s cut to %d bytes: %v", name, size, err)
			}
		}
	}
	for deadline := time.Now().Add(10 * time.Second); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d goroutines leaked", runtime.NumGoroutine()-before)
		}
	}
}

func TestLongFilesKeepTheirOrderAndLineNumbers(t *testing.T) {
	var text strings.Builder
	var want []string
	for i := range 30_000 {
		fmt.Fprintf(&text, "<http://example.org/s%d> <http://example.org/p> \"%d\" .\n", i, i)
		want = append(want, fmt.Sprintf("s%d p %d 1", i, i))
	}
	packed := zipped(text.String())
	if got, err := readText(t, "g.nt.gz", packed); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %d edges: %v", len(got), err)
	}
	if _, err := readText(t, "g.nt.gz", packed[:len(packed)-4]); err == nil || !strings.HasPrefix(err.Error(), "g.nt.gz:30001: the file is cut off") {
		t.Errorf("a cut gave %v", err)
	}
}

func TestFolder(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"a.nt": "_:x <a:p> <a:o> .", "deep/b.nt.gz": zipped("_:x <a:p> \"o\"@de ."), "notes.md": "# A graph", ".git/c.nt": "<",
	} {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o755))
		check(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
	}
	var got []string
	check(t, Read(t.Context(), folder, "de-AT", func(e Edge) { got = append(got, spell(e)) }))
	if want := []string{"_:1:x p o 1", "_:2:x p o 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, c := range [][2]string{{filepath.Join(folder, "missing"), "en"}, {folder, "English"}, {t.TempDir(), "en"}} {
		if err := Read(t.Context(), c[0], c[1], func(Edge) {}); !mistake.Is(err) {
			t.Errorf("%q gave %v", c, err)
		}
	}
}

func TestResolve(t *testing.T) {
	for iri, want := range map[string]string{
		"": "http://a/b/c/d?q", "#s": "http://a/b/c/d?q#s", "?y": "http://a/b/c/d?y", "é": "http://a/b/c/é", "//g": "http://g",
		"..": "http://a/b/", "../../../g": "http://a/g", "/./g/.": "http://a/g/", "g?y/../x": "http://a/b/c/g?y/../x", "g:h": "g:h",
	} {
		if got := resolve("http://a/b/c/d?q", iri); got != want {
			t.Errorf("%q gave %q, want %q", iri, got, want)
		}
	}
}

// FuzzRDF checks that whatever is accepted reads the same once it is written out in full.
func FuzzRDF(f *testing.F) {
	f.Add(quads)
	f.Add(awkward)
	f.Add("PREFIX : <a:\\U00010020>\n:a\\.b :%41 ( \"\"^^:t \"\"\"\\t\"\"\"@en-GB true [] ) . # end")
	f.Fuzz(func(t *testing.T, text string) {
		for _, syntax := range []format{nQuads, anyRDF} {
			read, err := triplesOf([]byte(text), syntax, defaultBase)
			if err != nil && !mistake.Is(err) {
				t.Error(err)
			}
			written := writeOut(read, func(string) string { return "b" })
			again, err := triplesOf([]byte(strings.Join(written, "\n")), turtle, defaultBase)
			if diff := cmp.Diff(written, writeOut(again, func(string) string { return "b" })); err != nil || diff != "" {
				t.Errorf("%v\n%s", err, diff)
			}
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, text := range []string{dump, page, columns, "a,\"b\",c\n", zipped(archived("a.json", page))} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if edges, err := readText(t, "g", text); !mistake.Is(err) && (err != nil || len(edges) == 0) {
			t.Errorf("%d edges, and the error %v", len(edges), err)
		}
	})
}
