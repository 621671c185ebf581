// Package replay shows a test that plays a recording, then checks the state and
// the picture. Record your own with
//
//	go run ./cmd/warren walk examples/effects/portal.txt --record examples/replay/testdata/walk.txt
//
// and run the test once with WARREN_UPDATE=1 to keep its picture.
package replay
