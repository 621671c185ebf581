//go:build cgo

package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestCommands(t *testing.T) { testscript.Run(t, testscript.Params{Dir: "testdata"}) }
