package pretrained

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"example.com/abl/plugins/internal/mapped"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/onnx"
	"example.com/abl/sdk/vectors"
)

// ClassifierFile is where a classifier is saved.
const ClassifierFile = "classifier.onnx"

// A classifier is a frozen model whose outputs are the classes of the heads, in order.
type classifier struct {
	sdk.Backend
	holder
	probabilities mapped.Items
	doubted       bool
	untried       *sdk.CreateRequest // until the first labels have come
}

// NewClassifier returns a perceiver that never learns, on behalf of a backend.
func NewClassifier(env *Env, backend sdk.Backend) sdk.Exporter {
	return &classifier{Backend: backend, holder: holder{env: env}}
}

func (c *classifier) Create(ctx context.Context, req *sdk.CreateRequest) error {
	c.untried = req
	return c.create(ctx, req, func(sample glimpse) (ending, error) { return probabilities(sample, req.Heads) })
}

// probabilities takes scores for probabilities if they behave as such, and otherwise for logits.
// A model may give a yes/no head one score, that of yes.
func probabilities(sample glimpse, heads []int) (ending, error) {
	scores := sdk.Matrix{Columns: len(sample.Floats) / sample.Shape[0], Values: sample.Floats}
	classes := vectors.Sum(heads)
	inRange := slices.Min(scores.Values) >= 0 && slices.Max(scores.Values) <= 1
	switch {
	case scores.Columns == classes && inRange && sumToOne(scores.Values, heads):
		return ending{classes, flatten}, nil
	case scores.Columns == classes && inRange && sample.last.squashed: // each class against the rest
		return ending{classes, func(g *onnx.Graph, x onnx.Value) onnx.Value {
			return g.Softmax(g.Op("Log", g.Op("Add", flatten(g, x), g.Scalar(leastProbability))), heads)
		}}, nil
	case scores.Columns == classes:
		return ending{classes, func(g *onnx.Graph, x onnx.Value) onnx.Value { return g.Softmax(flatten(g, x), heads) }}, nil
	case scores.Columns == len(heads) && areYesOrNo(heads):
		isProbability := inRange && !sample.last.givesLogits()
		return ending{classes, func(g *onnx.Graph, x onnx.Value) onnx.Value { return noAndYes(g, x, isProbability) }}, nil
	}
	return ending{}, fmt.Errorf("it gives %d scores for an item, but the task has %d classes; "+
		"name another tensor as output, or set use to backbone, to train a head on it", scores.Columns, classes)
}

const leastProbability = 1e-12

func areYesOrNo(heads []int) bool { return slices.Min(heads) == 2 && slices.Max(heads) == 2 }

func sumToOne(values []float32, heads []int) bool {
	const tolerance = 0.01 // enough for floats of 16 bits
	for head := 0; len(values) > 0; head = (head + 1) % len(heads) {
		sum := 0.0
		for _, value := range values[:heads[head]] {
			sum += float64(value)
		}
		if values = values[heads[head]:]; math.Abs(sum-1) > tolerance {
			return false
		}
	}
	return true
}

func noAndYes(g *onnx.Graph, yes onnx.Value, isProbability bool) onnx.Value {
	if !isProbability {
		yes = g.Op("Sigmoid", yes)
	}
	yes = g.Reshape(yes, 0, onnx.Any, 1)
	return flatten(g, g.Join(2, g.Op("Sub", g.Scalar(1), yes), yes))
}

func (c *classifier) Grow(context.Context, *sdk.GrowRequest) error {
	return mistake.Errorf("a classifier cannot take on new classes; set perception.use to backbone")
}

// Train changes no weight. It reports the loss, and warns once if the classes seem to be in another order.
func (c *classifier) Train(ctx context.Context, req *sdk.TrainRequest) (*sdk.TrainResponse, error) {
	if want := len(req.Rows) * c.frozen.width; len(req.Targets.Values) != want || req.Targets.Columns != c.frozen.width {
		return nil, fmt.Errorf("expected %d targets, but got %d", want, len(req.Targets.Values))
	}
	if err := c.tryScalings(ctx, req); err != nil {
		return nil, err
	}
	loss, seen, err := c.loss(ctx, req)
	if err != nil {
		return nil, err
	}
	if !c.doubted && missesAClass(seen, req.Targets) {
		c.doubted = true
		c.env.Log.Warn("the classifier misses most items of some class; check preprocess, and that the task lists the classes in the order of its outputs")
	}
	return &sdk.TrainResponse{Loss: loss / float64(max(len(req.Rows), 1))}, nil
}

// loss returns the total cross-entropy of a lesson, and the probabilities that it was found from.
func (c *classifier) loss(ctx context.Context, lesson *sdk.TrainRequest) (total float64, _ sdk.Matrix, _ error) {
	seen, err := c.Predict(ctx, &sdk.PredictRequest{Items: lesson.Items, Rows: lesson.Rows})
	if err != nil {
		return 0, sdk.Matrix{}, err
	}
	for i, target := range lesson.Targets.Values {
		total -= float64(target) * math.Log(max(float64(seen.Probabilities.Values[i]), leastProbability))
	}
	return total, seen.Probabilities, nil
}

func missesAClass(probabilities, targets sdk.Matrix) bool {
	const enough, seldom = 10, 0.2
	weight, found := make([]float32, probabilities.Columns), make([]float32, probabilities.Columns)
	for i, target := range targets.Values {
		weight[i%len(weight)] += target
		found[i%len(weight)] += target * probabilities.Values[i]
	}
	for class := range weight {
		if weight[class] >= enough && found[class] < seldom*weight[class] {
			return true
		}
	}
	return false
}

// Predict gives the probabilities as the embeddings too.
func (c *classifier) Predict(ctx context.Context, req *sdk.PredictRequest) (*sdk.PredictResponse, error) {
	set, err := c.frozen.outputs(ctx, req.Items, req.Rows)
	if err != nil {
		return nil, err
	}
	file, err := c.probabilities.Open(set, nil, set.Shape)
	if err != nil {
		return nil, err
	}
	response := &sdk.PredictResponse{Probabilities: sdk.NewMatrix(len(req.Rows), set.Shape.Channels)}
	for i, row := range req.Rows {
		copy(response.Probabilities.Row(i), file.Floats(int(row)))
	}
	if req.Embed {
		response.Embeddings = response.Probabilities
	}
	return response, nil
}

func (c *classifier) Save(_ context.Context, folder string) error {
	return c.frozen.save(filepath.Join(folder, ClassifierFile))
}

func (c *classifier) Load(_ context.Context, folder string) error {
	c.untried = nil
	return c.load(filepath.Join(folder, ClassifierFile))
}

func (c *classifier) Export(_ context.Context, file string) error {
	return onnx.Write(file, c.frozen.model)
}
