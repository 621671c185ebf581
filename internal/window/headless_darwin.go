//go:build cgo

package window

/*
#cgo CFLAGS: -DGL_SILENCE_DEPRECATION
#cgo LDFLAGS: -framework OpenGL
#include <dlfcn.h>
#include <stdlib.h>
#include <OpenGL/OpenGL.h>

// createContext leaves *context NULL if no renderer has a core profile.
static CGLError createContext(CGLContextObj *context) {
	// Asking for 3.2 gives the newest core profile that there is: 3.3 or 4.1.
	// A renderer with no display is allowed, as on a build machine.
	const CGLPixelFormatAttribute wanted[] = {
		kCGLPFAOpenGLProfile, (CGLPixelFormatAttribute)kCGLOGLPVersion_3_2_Core,
		kCGLPFAAllowOfflineRenderers,
		(CGLPixelFormatAttribute)0,
	};
	CGLPixelFormatObj format = NULL;
	GLint screens = 0;
	CGLError status = CGLChoosePixelFormat(wanted, &format, &screens);
	if (status != kCGLNoError || format == NULL) return status;
	status = CGLCreateContext(format, NULL, context);
	CGLReleasePixelFormat(format);
	return status;
}

static void activate(CGLContextObj context) {
	if (CGLGetCurrentContext() != context) CGLSetCurrentContext(context);
}

static void destroy(CGLContextObj context) {
	if (CGLGetCurrentContext() == context) CGLSetCurrentContext(NULL);
	CGLReleaseContext(context);
}

// The OpenGL framework is linked in, and exports every function that it has.
static void *procAddress(const char *name) { return dlsym(RTLD_DEFAULT, name); }
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"
)

// Headless is an OpenGL context with no window. It belongs to the goroutine that made it.
//
// It comes from CGL, which any thread may call. A hidden GLFW window would need
// Cocoa, and so the main thread, on which no Go test runs.
type Headless struct{ context C.CGLContextObj }

// OpenHeadless makes a context. It has no default framebuffer.
func OpenHeadless() (*Headless, error) {
	var context C.CGLContextObj
	if status := C.createContext(&context); status != C.kCGLNoError {
		return nil, fmt.Errorf("cannot make an OpenGL context: %s", C.GoString(C.CGLErrorString(status)))
	}
	if context == nil {
		return nil, errors.New("no renderer of this Mac gives OpenGL 3.3")
	}
	runtime.LockOSThread() // a context is current on one thread
	C.activate(context)
	return &Headless{context}, nil
}

// Activate makes the context the current one.
func (h *Headless) Activate() { C.activate(h.context) }

// ProcAddress finds an OpenGL function.
func (*Headless) ProcAddress(name string) unsafe.Pointer {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	return C.procAddress(text)
}

// Close destroys the context.
func (h *Headless) Close() {
	C.destroy(h.context)
	runtime.UnlockOSThread()
}
