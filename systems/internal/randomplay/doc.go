// Package randomplay is only a test. It changes a world at random while that is
// played and drawn, to find the faults that no one has thought of.
//
// Two games are given the same actions. Every so often one of them, the judge,
// is replaced by a fresh app that loads a save of the other and culls nothing.
// After every action both must be in the same state, bit for bit, and show the
// same picture.
//
// WARREN_SEEDS=1000 runs that many seeds, and -run 'Random/seed=17$' one of them.
package randomplay
