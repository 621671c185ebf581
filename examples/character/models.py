"""Makes house.glb and robot.glb. Run it in this folder with: blender --background --python models.py"""

import math

import bpy

FRAMES_PER_SECOND = 24


def start_afresh():
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = FRAMES_PER_SECOND


def export(name):
    bpy.ops.export_scene.gltf(filepath=name, export_extras=True, export_lights=True, export_apply=True)


def material(name, color, metallic=0, roughness=1, glow=0):
    result = bpy.data.materials.new(name)
    result.use_nodes = True
    inputs = result.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*color, 1)
    inputs["Metallic"].default_value = metallic
    inputs["Roughness"].default_value = roughness
    if glow:
        emission = inputs.get("Emission Color") or inputs["Emission"]  # its name before Blender 4
        emission.default_value = (*color, 1)
        inputs["Emission Strength"].default_value = glow
    return result


def finish(name, surface):
    """Names the object that was just added, and gives it a material."""
    shape = bpy.context.object
    shape.name = name
    shape.data.materials.append(surface)
    return shape


def box(name, center, size, surface):
    bpy.ops.mesh.primitive_cube_add(size=1, location=center, scale=size)
    return finish(name, surface)


def ball(name, center, size, surface):
    bpy.ops.mesh.primitive_uv_sphere_add(segments=20, ring_count=10, radius=0.5, location=center, scale=size)
    bpy.ops.object.shade_smooth()
    return finish(name, surface)


def lamp(name, location, watts, color):
    bpy.ops.object.light_add(type="POINT", location=location)
    light = bpy.context.object
    light.name = name
    light.data.energy = watts
    light.data.color = color
    light.data.shadow_soft_size = 0.05


def marker(name, location, entity_class):
    bpy.ops.object.empty_add(location=location)
    bpy.context.object.name = name
    bpy.context.object["class"] = entity_class


def make_house():
    """Two rooms, with a sliding door between them."""
    start_afresh()
    plaster = material("plaster", (0.75, 0.7, 0.6))
    paint = material("paint", (0.15, 0.3, 0.4))
    boards = material("boards", (0.35, 0.2, 0.1))
    box("floor", (0, 0, -0.1), (8.4, 14.4, 0.2), boards)
    box("ceiling", (0, 0, 3.1), (8.4, 14.4, 0.2), plaster)
    for side in (-1, 1):
        box("side wall", (4.1 * side, 0, 1.5), (0.2, 14.4, 3), plaster)
        box("end wall", (0, 7.1 * side, 1.5), (8, 0.2, 3), plaster)
        box("inner wall", (2.35 * side, 1, 1.5), (3.3, 0.2, 3), paint)
    box("lintel", (0, 1, 2.6), (1.4, 0.2, 0.8), paint)

    door = box("door", (0, 1, 1.1), (1.4, 0.08, 2.2), material("steel", (0.6, 0.25, 0.15), 0.5, 0.5))
    door["class"] = "door"
    door["move"] = "1.3,0,0"
    box("plinth", (-2.2, -0.8, 0.45), (0.6, 0.6, 0.9), plaster)
    ball("globe", (-2.2, -0.8, 1.2), (0.6, 0.6, 0.6), material("brass", (0.9, 0.65, 0.3), 1, 0.35))
    lamp("hall lamp", (-1.2, -4.2, 2.3), 260, (1, 0.85, 0.65))
    lamp("back lamp", (-1, 4, 2.4), 180, (0.6, 0.8, 1))
    marker("start", (0, -5.5, 0), "player")
    export("house.glb")


# Each bone's parent, head and tail. The robot faces -Y, which is glTF's +Z.
BONES = {"hips": (None, (0, 0, 0.7), (0, 0, 1.25)), "head": ("hips", (0, 0, 1.25), (0, 0, 1.6))}
for suffix, x in (("left", 1), ("right", -1)):
    BONES["arm." + suffix] = ("hips", (0.33 * x, 0, 1.17), (0.33 * x, 0, 0.65))
    BONES["leg." + suffix] = ("hips", (0.13 * x, 0, 0.7), (0.13 * x, 0, 0))


def make_skeleton():
    bpy.ops.object.armature_add(enter_editmode=True)
    skeleton = bpy.context.object
    skeleton.name = "skeleton"
    bones = skeleton.data.edit_bones
    bones.remove(bones[0])
    for name, (parent, head, tail) in BONES.items():
        bone = bones.new(name)
        bone.head = head
        bone.tail = tail
        bone.parent = bones[parent] if parent else None
    bpy.ops.object.mode_set(mode="OBJECT")
    return skeleton


def make_body(skeleton):
    shell = material("shell", (0.85, 0.4, 0.08), roughness=0.4)
    limb = material("limb", (0.25, 0.27, 0.3), roughness=0.5)
    eye = material("eye", (0.3, 0.9, 1), glow=4)
    parts = [
        ("hips", ball("body", (0, 0, 0.95), (0.55, 0.42, 0.7), shell)),
        ("head", ball("head", (0, 0, 1.45), (0.42, 0.38, 0.34), shell)),
    ]
    for suffix, x in (("left", 1), ("right", -1)):
        parts.append(("head", ball("eye", (0.08 * x, -0.17, 1.48), (0.08, 0.05, 0.08), eye)))
        parts.append(("arm." + suffix, ball("arm", (0.33 * x, 0, 0.92), (0.13, 0.13, 0.6), limb)))
        parts.append(("leg." + suffix, ball("leg", (0.13 * x, 0, 0.38), (0.17, 0.17, 0.72), limb)))
        parts.append(("leg." + suffix, box("foot", (0.13 * x, -0.05, 0.04), (0.16, 0.28, 0.08), shell)))
    for bone, part in parts:
        part.vertex_groups.new(name=bone).add(range(len(part.data.vertices)), 1, "REPLACE")
        part.select_set(True)
    bpy.ops.object.join()
    body = bpy.context.object
    body.name = "body"
    body.parent = skeleton
    body.modifiers.new("skin", "ARMATURE").object = skeleton


def make_clip(skeleton, name, seconds, angles_at):
    """angles_at gives some bones' Euler angles, in radians, for a wave that goes once from 0 to 1, -1 and 0."""
    animation = skeleton.animation_data_create()
    animation.action = bpy.data.actions.new(name)
    frames = round(seconds * FRAMES_PER_SECOND)
    for frame in range(frames + 1):
        angles = angles_at(math.sin(2 * math.pi * frame / frames))
        for bone in skeleton.pose.bones:
            bone.rotation_mode = "XYZ"
            bone.rotation_euler = angles.get(bone.name, (0, 0, 0))
            bone.keyframe_insert("rotation_euler", frame=frame)
    track = animation.nla_tracks.new()
    track.name = name
    track.strips.new(name, 0, animation.action)
    animation.action = None


def make_robot():
    start_afresh()
    skeleton = make_skeleton()
    make_body(skeleton)
    make_clip(skeleton, "idle", 3, lambda wave: {"hips": (0.02 * wave, 0, 0), "head": (0, 0.15 * wave, 0)})
    make_clip(skeleton, "walk", 1, lambda wave: {
        "leg.left": (0.5 * wave, 0, 0), "leg.right": (-0.5 * wave, 0, 0),
        "arm.left": (-0.4 * wave, 0, 0), "arm.right": (0.4 * wave, 0, 0),
    })
    make_clip(skeleton, "wave", 0.75, lambda wave: {"arm.right": (0, 0, 2.6 + 0.3 * wave)})
    export("robot.glb")


if __name__ == "__main__":
    make_house()
    make_robot()
