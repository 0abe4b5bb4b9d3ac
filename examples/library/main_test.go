package main

import (
	"path/filepath"
	"testing"
)

func TestMain(m *testing.M) {
	bundle.ServeIfAsked()
	m.Run()
}

func TestLearnsFromTotalsAlone(t *testing.T) {
	result, _, err := learn(t.Context(), readings(500), filepath.Join(t.TempDir(), "run"))
	if err != nil {
		t.Fatal(err)
	}
	if *result.Test.Perception < 0.95 || *result.Test.Reasoning < 0.95 {
		t.Errorf("perception %v, reasoning %v", *result.Test.Perception, *result.Test.Reasoning)
	}
}
