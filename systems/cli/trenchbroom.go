package cli

import (
	_ "embed" // for Quake's own classes
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/systems"
)

type trenchbroomCommand struct {
	Folder string `arg:"" help:"A new folder in TrenchBroom's games folder, for GameConfig.cfg and Entities.fgd."`
	Force  bool   `help:"Replace an earlier configuration."`
}

var (
	//go:embed templates/quake.fgd
	quakeClasses string
	//go:embed templates/GameConfig.cfg
	gameConfig string
)

func (t *trenchbroomCommand) Run(s *session) error {
	app, err := engine.New(systems.Simulation(append(slices.Clone(s.Plugins), problemsPlugin{s})...)...)
	if err != nil {
		return err
	}
	name, _ := json.Marshal(s.Name) // any string can be
	config := newFile{name: "GameConfig.cfg", content: strings.Replace(gameConfig, `"NAME"`, string(name), 1)}
	classes := newFile{name: "Entities.fgd", content: fgd(*c.Classes.Get(app.World))}
	if err := app.Close(); err != nil {
		return err
	}
	if t.Force {
		config.kind = &gameConfigKind
		classes.kind = &fgdKind
	}
	err = writeFiles(t.Folder, []newFile{config, classes})
	if errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%w; --force replaces it", err)
	}
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(s.out, "wrote", inFolder(t.Folder, config.name), "and", classes.name)
	return err
}

// fgd describes entity classes in Forge's format. That has no escapes, so what
// would end a string or a name is replaced.
func fgd(classes c.ClassList) string {
	quoted := func(s string) string {
		return `"` + strings.NewReplacer(`"`, "'", "\n", " ", "\r", " ", `\`, "/").Replace(s) + `"`
	}
	word := func(s string) string {
		return strings.Map(func(r rune) rune {
			if r <= ' ' || strings.ContainsRune(`"()[]{}=:,@/+`, r) {
				return '_'
			}
			return r
		}, s)
	}
	var b strings.Builder
	b.WriteString(quakeClasses)
	for _, class := range classes {
		kind := "@PointClass size(-8 -8 -8, 8 8 8)"
		if class.Brush {
			kind = "@SolidClass"
		}
		fmt.Fprintf(&b, "\n%s base(Named) = %s : %s\n[\n", kind, word(class.Name), quoted(class.Help))
		for _, key := range class.Keys {
			fmt.Fprintf(&b, "\t%s(string) : %s : %s : %s\n",
				word(key.Name), quoted(key.Name), quoted(key.Default), quoted(key.Help))
		}
		b.WriteString("]\n")
	}
	return b.String()
}
