package kernel

// Every arm64 processor has NEON.
var neon = &assembly{name: "neon", tiles: tilesNEON, narrow: sparseNEON, rows: []*rowKernels{rowsNEON}}

// Available lists the sets that this processor can run, fastest first.
func Available() []Set { return []Set{neon, Plain{}} }
