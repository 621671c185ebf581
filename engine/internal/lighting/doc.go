// Package lighting plans how a frame is lit: which lights reach what is
// visible, which shadow maps must be drawn, and which lights each part of space
// needs. It leaves the drawing to a renderer.
//
// The method is clustered forward shading with cached shadow maps:
//
//   - A lamp, which is a point light or a spot, has a cube shadow map. For each
//     face the planner culls the scene from the lamp, and keeps the shadow casters
//     and the voxels that the light reaches, until a caster changes among those voxels.
//   - A lamp counts in a view if one of its voxels is visible. The voxels of those
//     lamps are written into a Grid, so that a pixel visits only the lamps that can light it.
//   - The cube maps share a shadow Atlas, which keeps the most recently used.
//   - A Sun has cascaded shadow maps, of which only the parts that changed are drawn again.
//
// A frame calls Set for each light that changed, Begin, Look for each view,
// Finish, and Fill for each view. The renderer then draws the Jobs and calls JobsDone.
//
// What is cached only saves time. The size of a shadow map depends on the lights
// and the eye alone, and never on earlier frames or on what the culler found hidden.
package lighting
