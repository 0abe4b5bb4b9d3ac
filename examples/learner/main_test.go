package main

import (
	"testing"

	"example.com/abl/sdk/sdktest"
)

func TestConformance(t *testing.T) { sdktest.Test(t, sdktest.InProcess(newGreedy, nil)) }
