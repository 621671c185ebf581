// Package lightmap works out diffuse light on the processor while a game runs, and keeps it on surfaces, so that a
// pixel costs one more texture read however many lamps reach it. It needs no OpenGL, and keeps nothing on disk.
//
// # From triangles to texels
//
//	block     up to 1,024 neighboring triangles of a mesh (chart.go)
//	chart     the triangles of a block that lie in one plane and touch
//	side      one side of one object's chart, at one level of detail (side.go)
//	surface   a part of a side with a rectangle of texels of its own (surface.go)
//
// A side is cut into surfaces along the walls that stand on it (cut.go), or filtering would carry light under them.
// Meshes of small triangles get no texels, but a probe: the light from six directions (probe.go).
//
// # Light
//
// Direct light is ready in the frame that first shows a surface. For each lamp, the triangles between it and the
// surface are projected onto a grid of 16 samples to a texel (shadow.go). What is left lit is kept, so a lamp can
// flicker without that work, and a thing that moves redoes only the texels under its shadow (refresh.go).
//
// Shaders light what a lightmap would show badly, such as a glossy floor. They are told where no lamp reaches (reach.go).
//
// Bounced light, sky light and ambient occlusion come from paths that are traced from every few texels (gather.go).
// That takes longer, so it has a budget in each frame, and fades in (background.go).
//
// Once it has settled, the light depends only on the scene and the eye, and not on what came before.
//
// A frame calls SetMesh and SetLight for what has changed, Commit, BeginFrame, Split for each view, and EndFrame.
package lightmap
