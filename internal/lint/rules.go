//go:build ruleguard

// Package lint holds Warren's own rules for gocritic's ruleguard checker.
package lint

import "github.com/quasilyte/go-ruleguard/dsl"

// hiddenStatement finds an if or a switch whose header does more than declare a variable.
func hiddenStatement(m dsl.Matcher) {
	m.Match(
		`if $init; $_ { $*_ }`,
		`if $init; $_ { $*_ } else { $*_ }`,
		`if $init; $_ { $*_ } else if $*_ { $*_ }`,
		`if $init; $_ { $*_ } else if $*_ { $*_ } else { $*_ }`, // ifElseChain refuses longer chains
		`switch $init; $_ { $*_ }`,
		`switch $init; { $*_ }`,
	).
		Where(!m["init"].Text.Matches(`^[\w, ]+:=`)).
		Report(`put "$init" on a line of its own: a header may only declare variables`)
}
