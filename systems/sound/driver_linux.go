//go:build cgo

package sound

/*
#cgo pkg-config: alsa
#include <alsa/asoundlib.h>

static void ignoreMessage(const char *file, int line, const char *function, int err, const char *format, ...) {}

static void ignoreMessages(void) { snd_lib_error_set_handler(ignoreMessage); }
*/
import "C"

// silenceDriverMessages keeps ALSA from printing several lines for each device that it fails to open.
func silenceDriverMessages() { C.ignoreMessages() }
