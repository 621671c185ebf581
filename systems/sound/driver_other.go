//go:build cgo && !linux

package sound

// silenceDriverMessages does nothing: only ALSA prints of its own accord.
func silenceDriverMessages() {}
