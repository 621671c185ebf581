//go:build cgo

package window

/*
#cgo LDFLAGS: -lEGL
#define EGL_NO_X11
#include <stdlib.h>
#include <string.h>
#include <EGL/egl.h>
#include <EGL/eglext.h>

static int hasExtension(const char *name) {
	const char *all = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
	return all && strstr(all, name);
}

// The nth display that needs no window system: each device, then Mesa's own.
static void *nthDisplay(int n) {
	EGLDeviceEXT devices[16];
	EGLint count = 0;
	if (!hasExtension("EGL_EXT_platform_base")) return NULL;
	if (hasExtension("EGL_EXT_platform_device"))
		((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(16, devices, &count);
	PFNEGLGETPLATFORMDISPLAYEXTPROC display =
		(PFNEGLGETPLATFORMDISPLAYEXTPROC)eglGetProcAddress("eglGetPlatformDisplayEXT");
	if (n < count) return display(EGL_PLATFORM_DEVICE_EXT, devices[n], NULL);
	if (n == count && hasExtension("EGL_MESA_platform_surfaceless"))
		return display(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
	return NULL;
}

typedef struct { void *display, *surface, *context; } headless;

static int activate(headless h) {
	eglBindAPI(EGL_OPENGL_API);
	return eglGetCurrentContext() == h.context || eglMakeCurrent(h.display, h.surface, h.surface, h.context);
}

// The display stays initialised, since other contexts may share it.
static void destroy(headless h) {
	if (eglGetCurrentContext() == h.context) eglMakeCurrent(h.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
	if (h.context) eglDestroyContext(h.display, h.context);
	if (h.surface) eglDestroySurface(h.display, h.surface);
}

static headless create(void) {
	const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
	const EGLint size[] = {EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE};
	const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
		EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
	headless h;
	for (int n = 0; (h.display = nthDisplay(n)); n++) {
		EGLConfig config;
		EGLint configs = 0;
		if (!eglInitialize(h.display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) continue;
		if (!eglChooseConfig(h.display, wanted, &config, 1, &configs) || configs == 0) continue;
		h.surface = eglCreatePbufferSurface(h.display, config, size);
		h.context = eglCreateContext(h.display, config, EGL_NO_CONTEXT, version);
		if (h.surface && h.context && activate(h)) return h;
		destroy(h);
	}
	return (headless){0};
}

static void *procAddress(const char *name) { return (void *)eglGetProcAddress(name); }
*/
import "C"

import (
	"errors"
	"runtime"
	"unsafe"
)

// Headless is an OpenGL context with no window. It belongs to the goroutine that made it.
type Headless struct{ egl C.headless }

// OpenHeadless makes a context on the first EGL device that has OpenGL 3.3.
func OpenHeadless() (*Headless, error) {
	runtime.LockOSThread()
	h := &Headless{C.create()}
	if h.egl.context == nil {
		runtime.UnlockOSThread()
		return nil, errors.New("no EGL device gives OpenGL 3.3; " +
			"install a graphics driver, or Mesa (libegl-mesa0 and libgl1-mesa-dri on Debian)")
	}
	return h, nil
}

// Activate makes the context the current one.
func (h *Headless) Activate() { C.activate(h.egl) }

// ProcAddress finds an OpenGL function.
func (*Headless) ProcAddress(name string) unsafe.Pointer {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	return C.procAddress(text)
}

// Close destroys the context.
func (h *Headless) Close() {
	C.destroy(h.egl)
	runtime.UnlockOSThread()
}
