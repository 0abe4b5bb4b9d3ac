package nn

import (
	"math"
	"slices"
)

// softmax writes the distribution for some logits, and returns the log of its normaliser.
func softmax(probabilities, logits []float32) float64 {
	const lowest = -60 // keeps every probability positive and no denormal
	top, sum := slices.Max(logits), 0.0
	for i, logit := range logits {
		share := math.Exp(float64(max(logit-top, lowest)))
		probabilities[i] = float32(share)
		sum += share
	}
	for i := range logits {
		probabilities[i] /= float32(sum)
	}
	return float64(top) + math.Log(sum)
}

// crossEntropy returns the loss of one head against a weighted target, and writes its gradient.
func crossEntropy(gradients, logits, targets []float32) float64 {
	const negligible = 1e-12 // smaller gradients would end as denormals in earlier layers
	normaliser := softmax(gradients, logits)
	loss, weight := 0.0, float32(0)
	for i, target := range targets {
		weight += target
		loss += float64(target) * (normaliser - float64(logits[i]))
	}
	for i, target := range targets {
		gradients[i] = weight*gradients[i] - target
		if -negligible < gradients[i] && gradients[i] < negligible {
			gradients[i] = 0
		}
	}
	return loss
}
