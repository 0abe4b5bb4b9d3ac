// Package abduction measures the compiled abducer, alone and beside clingo:
//
//	ABL_PYTHON=python3 go test -run '^$' -bench . ./bench/abduction
//
// The comparison needs a Python with the clingo module. Both sides use one thread, and are timed
// by the CPU.
package abduction
