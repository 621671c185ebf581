// Package render draws a scene of meshes, lights, mirrors and portals with OpenGL 3.3.
// It knows nothing of entities or windows. One frame is:
//
//	scene.Begin(seconds, scale)
//	scene.SetMesh(handle, mesh, &transform) // and so on, for whatever has changed
//	scene.Commit(frame.Settings)
//	scene.Cull(&frame)
//	renderer.Draw(&frame)
//
// The Scene and its culling need no OpenGL and no cgo. The Renderer needs both.
// Renderer.Draw lists the passes of a frame in order.
package render
