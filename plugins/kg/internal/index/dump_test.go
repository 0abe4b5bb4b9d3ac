package index

import (
	"bufio"
	"cmp"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/shirou/gopsutil/v4/process"
)

var (
	dumpLines = flag.Int("lines", 500_000, "the size of the generated dump; ConceptNet 5.7 has 34000000 lines")
	dumpPath  = flag.String("dump", "", "a gzipped dump to time, which is generated if it is missing")
)

// BenchmarkDump indexes a dump, and has gzip decompress the same file.
func BenchmarkDump(b *testing.B) {
	path := cmp.Or(*dumpPath, filepath.Join(b.TempDir(), "dump.csv.gz"))
	if _, err := os.Stat(path); err != nil {
		generateDump(b, path, *dumpLines)
	}
	cpu := cpuSeconds(b)
	for b.Loop() {
		emptyCache(b)
		g := open(b, path)
		b.ReportMetric(float64(g.Edges()), "edges")
		b.ReportMetric(float64(g.Nodes()), "nodes")
		check(b, g.Close())
	}
	wall, cpu := b.Elapsed().Seconds()/float64(b.N), (cpuSeconds(b)-cpu)/float64(b.N)
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
	b.ReportMetric(cpu, "cpu-s")

	start := time.Now()
	open(b, path)
	b.ReportMetric(time.Since(start).Seconds()*1e3, "reopen-ms")

	peer, start := exec.CommandContext(b.Context(), "gzip", "-dc", path), time.Now()
	check(b, peer.Run())
	b.ReportMetric(wall/time.Since(start).Seconds(), "wall/gzip")
	b.ReportMetric(cpu/(peer.ProcessState.UserTime()+peer.ProcessState.SystemTime()).Seconds(), "cpu/gzip")
}

func cpuSeconds(b *testing.B) float64 {
	times, err := (&process.Process{Pid: int32(os.Getpid())}).Times()
	check(b, err)
	return times.User + times.System
}

var (
	dumpRelations = []string{
		"Antonym", "AtLocation", "CapableOf", "DerivedFrom", "EtymologicallyRelatedTo", "FormOf",
		"HasContext", "IsA", "PartOf", "RelatedTo", "Synonym", "UsedFor", "dbpedia/genre",
	}
	dumpLanguages = []string{"de", "en", "es", "fi", "fr", "it", "ja", "la", "pt", "ru"}
	dumpSenses    = []string{"", "", "/n", "/n", "/v", "/a", "/n/wn/artifact", "/n/wikt/en_1"}
)

// generateDump writes lines grouped and ordered as ConceptNet's are, a tenth of them English at both
// ends. Starts run through a language's terms, and ends favour a few hubs.
func generateDump(tb testing.TB, path string, lines int) {
	file, err := os.Create(path)
	check(tb, err)
	packed := gzip.NewWriter(file)
	out, random := bufio.NewWriterSize(packed, 1<<20), rand.New(rand.NewPCG(1, 2))
	terms, run := max(lines/24, 1), lines/len(dumpRelations)/len(dumpLanguages)+1
	for i := range lines {
		from := dumpLanguages[i/run%len(dumpLanguages)]
		to := from
		if from != "en" && random.IntN(3) == 0 {
			to = "en"
		}
		start := dumpTerm(from, (i%run*terms+random.IntN(terms))/run, random)
		end := dumpTerm(to, int(math.Pow(float64(terms), math.Sqrt(random.Float64())))*7919%terms, random)
		writeAssertion(out, "/r/"+dumpRelations[i/run/len(dumpLanguages)], start, end, random)
	}
	check(tb, cmp.Or(out.Flush(), packed.Close(), file.Close()))
}

func dumpTerm(language string, number int, random *rand.Rand) string {
	const consonants, vowels = "bcdfghlmnprstvwz", "aeio"
	word := make([]byte, 0, 32)
	for shift := 18; shift >= 0; shift -= 6 {
		syllable := number >> shift & 63
		word = append(word, consonants[syllable>>2], vowels[syllable&3])
	}
	ending := []string{"", "s", "ing", "_de", "ción", "_of_the_world", "er", "ness"}[number%11%8]
	return "/c/" + language + "/" + string(word) + ending + dumpSenses[random.IntN(len(dumpSenses))]
}

func writeAssertion(out *bufio.Writer, relation, start, end string, random *rand.Rand) {
	write := func(parts ...string) {
		for _, part := range parts {
			_, _ = out.WriteString(part) // Flush reports the error
		}
	}
	write("/a/[", relation, "/,", start, "/,", end, "/]\t", relation, "\t", start, "\t", end, "\t")
	if random.IntN(10) > 0 {
		edition := dumpLanguages[random.IntN(2)]
		write(`{"dataset": "/d/wiktionary/`, edition, `", "license": "cc:by-sa/4.0", "sources": [{"contributor": "/s/resource/wiktionary/`,
			edition, `", "process": "/s/process/wikiparsec/2"}], "weight": 1.0}`, "\n")
		return
	}
	write(`{"dataset": "/d/conceptnet/4", "license": "cc:by/4.0", "sources": [{"activity": "/s/activity/omcs/vote", `,
		`"contributor": "/s/contributor/omcs/user`, strconv.Itoa(random.IntN(20_000)), `"}], "surfaceEnd": "`, end[6:],
		`", "surfaceStart": "`, start[6:], `", "surfaceText": "You are likely to find [[`, start[6:], `]] in [[`, end[6:],
		`]]", "weight": `, strconv.FormatFloat(0.1+3*random.Float64(), 'f', 3, 64), "}\n")
}
