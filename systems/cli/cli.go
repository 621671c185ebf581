// Package cli is Warren's command line, as a library. A game passes its plugins
// to Main, and gets walk, check, sim, shot and bench, all aware of its own
// entity classes and actions.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/warren/warren/engine"
	"github.com/warren/warren/internal/text"
)

// Game is what a program brings to the commands.
type Game struct {
	Name    string // of the program; "warren" by default
	Title   string // of its window
	Summary string // for --help
	// Plugins are added to the built-in ones, as by systems.Defaults. One of
	// a built-in type sets that plugin up, and a flag changes only what it names.
	Plugins []engine.Plugin
	// World is the files or folders of FS that are played when the command line names none.
	World []string
	FS    fs.FS
}

// Main runs the command line and exits. Call it from the main goroutine.
func Main(game Game) { os.Exit(Run(game, os.Args[1:], os.Stdout, os.Stderr)) }

// The exit statuses.
const (
	exitSuccess = iota
	exitFailure // a fault in the input or the machine
	exitUsage
)

// usageError is a wrong call, and not a fault.
type usageError struct{ error }

type commands struct {
	Version kong.VersionFlag `help:"Print the version and exit."`

	Walk  walkCommand  `cmd:"" help:"Open a window to walk in."`
	Check checkCommand `cmd:"" help:"Read worlds and report on them. Needs no OpenGL."`
	Sim   simCommand   `cmd:"" help:"Play an input script and print the player's state as JSON. Needs no OpenGL."`
	Shot  shotCommand  `cmd:"" help:"Draw a picture, or one for each pose of a path. Needs no display."`
	Bench benchCommand `cmd:"" help:"Time whole frames along a path. Needs no display."`

	New         newCommand         `cmd:"" help:"Write a small game of your own, ready to run."`
	Trenchbroom trenchbroomCommand `cmd:"" help:"Write a TrenchBroom configuration, with the game's entity classes."`
}

// session is what a command runs with.
type session struct {
	Game
	out, log io.Writer
	printed  map[text.Problem]bool
}

// Run runs a command line and returns its exit status: 0, 1 for a fault in the
// input or the machine, or 2 for a wrong call. A game with a World of its own
// walks if it is given no command.
func Run(game Game, args []string, stdout, stderr io.Writer) int {
	if game.Name == "" {
		game.Name = "warren"
	}
	isGame := game.World != nil || len(game.Plugins) > 0
	helped := false
	parser := kong.Must(&commands{Walk: walkCommand{inGame: isGame}},
		kong.Name(game.Name),
		kong.Description(game.Summary),
		kong.Vars{"version": game.Name + " " + version()},
		kong.Writers(stdout, stderr),
		kong.Exit(func(int) { helped = true }), // after --help or --version
		kong.WithHyphenPrefixedParameters(true),
	)
	if game.World != nil && !namesCommand(parser, args) {
		args = append([]string{"walk"}, args...)
	}
	call, err := parser.Parse(args)
	if helped {
		return exitSuccess
	}
	if err != nil {
		err = usageError{err}
	} else {
		err = call.Run(&session{Game: game, out: stdout, log: stderr, printed: map[text.Problem]bool{}})
	}
	return report(stderr, game.Name, err)
}

// namesCommand reports whether the arguments start with a command, or ask about the program as a whole.
func namesCommand(parser *kong.Kong, args []string) bool {
	if len(args) == 0 {
		return false
	}
	isCommand := slices.ContainsFunc(parser.Model.Children, func(n *kong.Node) bool { return n.Name == args[0] })
	return isCommand || slices.Contains([]string{"-h", "--help", "--version"}, args[0])
}

func report(log io.Writer, name string, err error) int {
	if err == nil {
		return exitSuccess
	}
	if _, wrongCall := errors.AsType[usageError](err); wrongCall {
		_, _ = fmt.Fprintf(log, "%s: %v\nTry %s --help.\n", name, err, name)
		return exitUsage
	}
	// Problems start with their file and line, in the form that editors follow.
	if problems, ok := errors.AsType[text.Problems](err); ok && strings.HasPrefix(err.Error(), problems.Error()) {
		_, _ = fmt.Fprintln(log, err)
	} else {
		_, _ = fmt.Fprintf(log, "%s: %v\n", name, err)
	}
	return exitFailure
}

// interruptible returns a context that ends on Ctrl-C, so that what is being written can be finished.
func interruptible() (context.Context, func()) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills
	return ctx, stop
}

// release is set by make dist, for builds that Go cannot name itself.
var release string

func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "(unknown)"
	}
	return fmt.Sprintf("%s, built with %s", cmp.Or(release, info.Main.Version, "(devel)"), info.GoVersion)
}
