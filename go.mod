module github.com/warren/warren

go 1.26.0

require (
	github.com/agnivade/levenshtein v1.2.2
	github.com/go-gl/mathgl v1.2.0
	golang.org/x/image v0.49.0
	golang.org/x/text v0.45.0
	pgregory.net/rapid v1.3.0
)
