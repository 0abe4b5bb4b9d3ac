package task

import "math"

// This file declares every key of a grid, as keys.go does for a task.

var gridKeys = keys{
	{"format", aWhole(gridFormat, gridFormat), "The version of this format."},
	{"tasks", oneOrMore(either(aText, gridPathKeys.mapping("path"), gridExampleKeys.mapping("example"))), "Task folders, symbolic tasks or bundled examples. Paths are relative to this file."},
	{"seeds", oneOrMore(aWhole(0, math.MaxInt)), "Each combination is run with each."},
	{"set", named(anything), "Settings for every run."},
	{"vary", named(listOf(anything)), "Lists of values, by the dotted key of a setting. Every combination is run."},
	{"variants", named(named(anything)), "Named sets of settings, each of which is run with every combination."},
	{"pool", oneOrMore(aText), "Keys of vary whose values the tables average over."},
	{"exclude", oneOrMore(named(anything)), "Runs to leave out, by task, seed, variant or a key of vary."},
	{"baseline", anything, "The variant or varied value that the others are compared with."},
	{"show", oneOrMore(aText), "The figures that the tables show."},
	{"budget", budgetKeys.mapping(), "Bounds on one run."},
	{"slurm", slurmKeys.mapping(), "What to ask of Slurm for each run."},
}

var (
	gridNameKey    = key{"name", aWord, "What the tables call the task."}
	gridSetKey     = key{"set", named(anything), "Settings for this task's runs."}
	gridExampleKey = key{"example", aText, "A bundled example, which is generated for each seed."}
	gridPathKeys   = keys{gridNameKey, {"path", aText, "The task's folder or file."}, gridSetKey}
)

var gridExampleKeys = keys{
	gridNameKey, gridExampleKey,
	{"data", aText, "As --data of abl init."},
	{"options", named(oneOrMore(aWord)), "As --set of abl init. The seeds take the values of a list in turn."},
	gridSetKey,
}

var budgetKeys = keys{
	{"time", aWord, "A duration such as 10m, or seconds."},
	{"memory", aText, "A size with its unit, such as 4GB."},
}

// sbatchKeys become options of sbatch.
var sbatchKeys = keys{
	{"partition", aWord, "As sbatch's --partition."},
	{"account", aWord, "As sbatch's --account."},
	{"qos", aWord, "As sbatch's --qos."},
	{"constraint", aWord, "As sbatch's --constraint."},
	{"time", aWord, "As in budget, or in Slurm's notation."},
	{"memory", aWord, "As in budget, or in Slurm's notation."},
	{"gpus", aWord, "As sbatch's --gpus."},
	{"gres", aWord, "As sbatch's --gres."},
}

const mostCPUs = 4096

var slurmKeys = append(keys{
	{"cpus", aWhole(1, mostCPUs), "Processors for a run."},
	{"sbatch", oneOrMore(aText), "Further options of sbatch. Needs --trust."},
}, sbatchKeys...)
