package task

import (
	"slices"
	"time"

	"example.com/abl/sdk"
)

// This file declares every key of task.yaml. The readers allow these alone, and Schema publishes them.

const (
	mostEpochs       = 100_000
	mostRemembered   = 100_000
	mostFolds        = 1_000_000
	defaultMaxNew    = 5
	defaultMemory    = 500
	defaultTimeout   = 10 * time.Minute
	separateNetworks = "separate"
)

// The words that some keys choose among. The first is the default.
var (
	efforts    = []sdk.Effort{sdk.Default, sdk.Fast, sdk.Thorough}
	methods    = []Method{Full, CNN, CNNNew, ABL}
	selections = []Selection{Posterior, Confidence, Hamming, Similarity}
	sharings   = []string{"shared", separateNetworks}
)

var taskKeys = keys{
	{"format", aWhole(specFormat, specFormat), "The version of this format."},
	{"knowledge", oneOrMore(aText), "The files of the logic program, in clingo's language. Paths are relative to this file, or absolute."},
	{"concepts", named(conceptKeys.mapping()), "What perception tells the logic about an item, by the name of its predicate."},
	{"kinds", named(kindKeys.mapping("concepts")), "Several kinds of item, each with its own network."},
	{"targets", oneOrMore(aText), "The predicates that examples observe, as name/arity."},
	{"exclusive", aBoolean, "At most one target atom holds. Only then are conflicts between rules found and resolved."},
	{"bias", aText, "The file that says which rules may be learned, in ILASP's notation."},
	{"reference", aText, "The true program, for experiments. Only scoring reads it."},
	{"data", dataKeys.mapping("train"), "The items, and the tables that name them."},
	ignoreKey,
	{columnsKey, named(oneOrMore(aWord)), "Your tables' own headers for columns, as in {target: Total, left: Left photo, item: File}."},
	{"perception", aSection(sdk.Perception), "The network's backend and its options."},
	{"novelty", aSection(sdk.Novelty), "The detector of new classes and its options."},
	{"abduction", aSection(sdk.Abduction), "The reasoner and its options."},
	{"induction", aSection(sdk.Induction), "The rule learner and its options."},
	{"loop", loopKeys.mapping(), "How long and how a run learns."},
	{FromKey, aText, "A finished run to carry on from."},
	{DefineKey, defineKeys.mapping("examples", "head"), "A definition to learn, whose body gives the concepts."},
	{FrequenciesKey, named(either(oneOrMore(aWord), named(aWord))), "How common the classes of each concept are: uniform, a list of shares, or a share by class."},
	{"graph", aSection(sdk.Graph), "The knowledge graph in which to find names for new concepts."},
	{GlossesKey, named(oneOrMore(aWord)), "What predicates and constants mean in words, for naming."},
}

var (
	ignoreKey = key{"ignore", oneOrMore(aWord), "Columns to skip, in every table."}
	sizeKey   = key{"size", oneOrMore(aWhole(2, longestChosenSide)), "The size to scale images to: a side, or [height, width]."}
	folderKey = key{"concept", aText, "The concept whose classes the subfolders are, if their names fit several."}
	itemsKey  = key{"items", either(someItems, named(someItems)), "A folder of images or an array file; with several kinds, one for each."}
	someItems = either(aText, itemsKeys.mapping("path"))
)

var conceptKeys = keys{
	{"classes", listOf(aWord), "The known classes, of which an item has exactly one. A yes/no concept has none."},
	{"new", either(aChoice("none", "auto"), aWhole(0, mostNewClasses)), "How many classes the data has that the list lacks. They get the names new1, new2, ..."},
}

var kindKeys = keys{
	{"slots", oneOrMore(aWord), "The slots that hold this kind. One kind may leave it out, and takes the rest."},
	{"concepts", oneOrMore(aText), "The concepts that its network perceives."},
	{"perception", defined(kindSection), "Adds to the task's perception, unless it chooses another plugin."},
	sizeKey,
}

var dataKeys = keys{
	{"labelled", oneOrMore(either(aText, labelledKeys.mapping("items"))), "Items of known class: a folder with a subfolder for each class, or items and a table."},
	{"train", partKeys.mapping("items"), "The examples to learn from."},
	{"test", partKeys.mapping("items"), "The examples to score on. Learning never sees them."},
	{"split", splitKeys.mapping(), "In place of test: training rows to hold out, drawn from the seed."},
	ignoreKey, sizeKey,
}

var partKeys = keys{
	itemsKey,
	{"table", aText, "The examples: a column for each slot, and target. A file of bags needs none."},
	{"truth", aText, "The true classes of the test items, for scoring: a table of labels, or the folder of the items."},
	folderKey, ignoreKey,
}

var labelledKeys = keys{
	itemsKey,
	{"table", aText, "The labels: the column item, and one for each concept. Without it, the subfolders of the items are the classes."},
	folderKey, ignoreKey,
}

var itemsKeys = keys{
	{"path", aText, "The array file."},
	{"array", aWord, "Which array of a .npz file holds the items."},
	{"header", aBoolean, "Whether the first row of a CSV file names its columns."},
	{"features", oneOrMore(aWord), `Of a file of bags: the columns of the features, by name, number or range, such as "2:".`},
	{"group", aWord, "Of a file of bags: the column that names a row's bag."},
	{"target", aWord, "Of a file of bags: the column of the bag's target."},
}

var splitKeys = keys{
	{"test", aNumber(0, 1), "The share of the rows to hold out."},
	{"folds", aWhole(2, mostFolds), "How many folds to divide the rows into."},
	{"fold", aWhole(0, mostFolds-1), "The fold to hold out, from 0."},
}

var defineKeys = keys{
	{"examples", aText, "What to learn the definition from: a .las file or a Popper folder."},
	{"head", aText, `The atom to define, with a constant for each part, such as "whole(a,b)".`},
	{"also", oneOrMore(aText), "Further atoms to make yes/no concepts of."},
}

var loopKeys = keys{
	{"effort", aChoice(efforts...), "Trades time for accuracy."},
	{"method", aChoice(methods...), "The full method, or a baseline."},
	{"epochs", aNumber(0, mostEpochs), "Passes over the training items. By default the effort decides."},
	{"max-new", byDefault(aWhole(1, mostNewClasses), defaultMaxNew), "The most classes that new: auto may find in a concept."},
	{"memory", byDefault(aWhole(0, mostRemembered), defaultMemory), "The most items of each class that the run folder keeps, where classes may be new."},
}

// sectionKeys has the keys of a backend's section that are not the plugin's, but for plugin itself.
var sectionKeys = map[sdk.Service]keys{
	sdk.Perception: {{networksKey, aChoice(sharings...), "Whether the concepts of a kind share a network."}},
	sdk.Abduction:  {{"select", aChoice(selections...), "Which of an example's explanations are taught."}},
	sdk.Induction: {
		{"timeout", byDefault(aWord, defaultTimeout.String()), "The time for one search, as a duration or in seconds; 0 for no limit."},
		{"change-known", aBoolean, "Whether learned rules may change answers for known classes alone."},
		{"pin", oneOrMore(aText), "Rules that every hypothesis has."},
		{"forbid", oneOrMore(aText), "Rules that no hypothesis has."},
	},
	sdk.Graph: {
		{"path", oneOrMore(aText), "The graph's files: ConceptNet's dump, or RDF."},
		{"start", oneOrMore(aWord), "The entities near which to look for names."},
		{"triples", aText, "A file of your own triples about the new concepts."},
		{encoderKey, defined(encoderSection), "A perception backend that embeds text, with its options."},
	},
}

// hostKeys lists the keys of a section that are not the plugin's.
func hostKeys(service sdk.Service) []string {
	return slices.Insert(sectionKeys[service].names(), 0, pluginKey)
}
