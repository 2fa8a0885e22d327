# mypy: allow-untyped-defs, allow-untyped-calls, no-check-untyped-defs
"""Tests of bsp-light on small rooms, with values worked out from bsp-lighting(7).

The room spans -256 to 256 in x and y, and 0 to 256 in z. Samples lie one unit off their faces, so
a lamp at z = 101 is 100 units above those of the floor. Stored values are half the light.
"""

import json
import math
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from lightmaps import SOLID, LitLevel

UP = (0, 0, 1)
GREY, WHITE, RED, CLEAR = 8, 254, 251, 255  # 123 123 123, 255 255 255 and 255 0 0 in the palette.
TEXTURES = {"wall": [GREY], "floor": [GREY], "roof": [GREY], "red": [RED], "glow": [WHITE]}
TEXTURES |= {"sky1": [GREY], "sky2": [GREY], "*water": [GREY], "{bars": [GREY] * 32 + [CLEAR] * 32}


def wad():
    body = directory = b""
    for name, row in TEXTURES.items():
        pixels = bytes(row * (64 * 64 // len(row))) + bytes(1344)
        lump = struct.pack("<16s6I", name.encode(), 64, 64, 40, 4136, 5160, 5416) + pixels
        entry = 12 + len(body), len(lump), len(lump), 0x44, name.encode()
        directory += struct.pack("<3IB3x16s", *entry)
        body += lump
    return b"WAD2" + struct.pack("<2I", len(TEXTURES), 12 + len(body)) + body + directory


def side(texture, *points, shift=0):
    return "".join("( %g %g %g ) " % p for p in points) + f"{texture} {shift} 0 0 1 1\n"


def box(x0, y0, z0, x1, y1, z1, texture="wall", cut="", shift=0):
    corners = [
        [(x0, 0, 0), (x0, 1, 0), (x0, 0, 1)],
        [(x1, 0, 0), (x1, 0, 1), (x1, 1, 0)],
        [(0, y0, 0), (0, y0, 1), (1, y0, 0)],
        [(0, y1, 0), (1, y1, 0), (0, y1, 1)],
        [(0, 0, z0), (1, 0, z0), (0, 1, z0)],
        [(0, 0, z1), (0, 1, z1), (1, 0, z1)],
    ]
    return "{\n" + "".join(side(texture, *c, shift=shift) for c in corners) + cut + "}\n"


def room(roof="roof", walls="wall", floor="floor"):
    return (
        box(-272, -272, -16, 272, 272, 0, floor)
        + box(-272, -272, 256, 272, 272, 272, roof)
        + box(-272, -272, 0, -256, 272, 256, walls)
        + box(256, -272, 0, 272, 272, 256, walls)
        + box(-256, -272, 0, 256, -256, 256, walls)
        + box(-256, 256, 0, 256, 272, 256, walls)
    )


def entity(classname, brushes="", **keys):
    pairs = "".join(f'"{k}" "{v}"\n' for k, v in {"classname": classname, **keys}.items())
    return "{\n" + pairs + brushes + "}\n"


def lamp(origin="0 0 101", **keys):
    return entity("light", origin=origin, **keys)


def slab(classname="func_wall", texture="wall", **keys):
    """Between the usual lamp and the middle of the floor."""
    return entity(classname, box(-40, -40, 48, 40, 40, 56, texture), **keys)


OPEN_AIR = room("sky1", "sky1")
SLANT = math.hypot(100, 96)  # From the usual lamp to (96 0 0).
AT_SLANT = (300 - SLANT) * (0.5 + 50 / SLANT) / 2

# A square from 16 to 112 is cut at the multiples of a spacing. These are its pieces' middles.
DICED = (256, [64]), (64, [40, 88]), (16, [24, 40, 56, 72, 88, 104])


def facing_share(middles, height):
    """The mean of both cosines over d^2, from those pieces to a sample opposite (64 64)."""
    squares = [height**2 + (x - 64) ** 2 + (y - 64) ** 2 for x in middles for y in middles]
    return sum(height**2 / square**2 for square in squares) / len(squares)


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)
        Path("t.wad").write_bytes(wad())

    def run_light(self, flags="", status=0):
        command = ["bsp-light", "-nolog", *flags.split(), "t.bsp"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.output = done.stdout + done.stderr
        self.assertEqual(done.returncode, status, self.output)
        if status == 0:
            self.level = LitLevel(Path("t.bsp"))

    def build(self, *entities, brushes=room(), flags="", status=0, **world):
        player = entity("info_player_start", origin="-200 -200 200")
        text = entity("worldspawn", brushes, wad="t.wad", **world) + player + "".join(entities)
        Path("t.map").write_text(text)
        subprocess.run(["bsp-qbsp", "-nolog", "-noclip", "t.map"], capture_output=True, check=True)
        self.run_light(flags, status)

    def at(self, point=(0, 0, 0), normal=UP, style=0):
        face = self.level.faces_at(point, normal)[-1]
        return self.level.light(face, point).get(style, [0, 0, 0])

    def expect(self, value, *place, within=1.0, **where):
        wanted = value if isinstance(value, tuple) else (value,) * 3
        for got, part in zip(self.at(*place, **where), wanted):
            self.assertAlmostEqual(got, part, delta=within)

    def gives(self, value, *entities, **settings):
        """At the middle of the floor."""
        with self.subTest(entities=entities, settings=settings):
            self.build(*entities, **settings)
            self.expect(value)


class Lamps(Case):
    def test_falloff(self):
        self.gives((300 - 100) / 2, lamp())
        self.gives((400 - 200) / 2, lamp(light=400, wait=2))
        self.gives((300 - 50) / 2, lamp(), _dist=0.5)
        self.gives(300 * (1 - 100 / 400) / 2, lamp(_falloff=400))
        self.gives(300 * 1.28 / 2, lamp(delay=1))
        self.gives(300 * 1.28**2 / 2, lamp(delay="inverse2"))
        self.gives(300 / 2, lamp(delay=3))
        self.gives(300 * (128 / 228) ** 2 / 2, lamp(delay=5.3))
        self.gives(0, lamp(light=104), flags="-gate 5")
        self.gives(0, lamp(_nostaticlight=1))
        self.gives(0, lamp(), flags="-nolights")

    def test_angle_of_incidence(self):
        self.build(lamp())
        self.expect(AT_SLANT, (96, 0, 0))
        for lamp_keys, world in ({"_anglescale": 1}, {}), ({}, {"_anglesense": 1}):
            self.build(lamp(**lamp_keys), **world)
            self.expect((300 - SLANT) * 100 / SLANT / 2, (96, 0, 0))

    def test_colour(self):
        self.gives((100, 50, 0), lamp(_color="1 0.5 0"))
        self.assertEqual(max(self.level.grey), 100)
        self.gives((0, 0, 50), lamp(light="0 0 255 200"))
        self.gives(100, lamp())
        self.assertFalse(Path("t.lit").exists())

    def test_negative_light_follows_minlight(self):
        self.gives((200 - 50) / 2, lamp(), lamp(light=-150))
        self.gives((80 - 50) / 2, lamp(light=-150), _minlight=80, flags="-extra")

    def test_spotlights(self):
        target = entity("info_null", origin="0 0 1", targetname="spot")
        for entities in [lamp(mangle="0 -90 0")], [lamp(target="SPOT"), target]:
            self.gives(100, *entities)
            self.assertGreater(self.at((32, 0, 0))[0], 90)  # At 17.7 degrees.
            self.expect(0, (48, 0, 0))  # At 25.6.
        self.build(lamp(mangle="0 -90 0", _cone=60, _softangle=60))
        self.expect(AT_SLANT * (100 / SLANT - 0.5) / (math.sqrt(0.75) - 0.5), (96, 0, 0))
        self.gives(75, lamp(target="spot", angle=90), target, _spotlightautofalloff=1)

    def test_deviance(self):
        self.gives(150, lamp(delay=3, _anglescale=0, _deviance=16))
        self.gives(4 * 50 / 2, lamp(light=150, _deviance=0.1, _samples=4))
        self.build(lamp(delay=3, _anglescale=0, _deviance=32), slab(_shadow=1))
        self.assertTrue(20 < self.at((80, 0, 0))[0] < 130)

    def test_projected_texture(self):
        self.gives((200, 0, 0), lamp(_project_texture="red", _project_mangle="0 -90 0"),
                   brushes=room("red"))
        self.expect(0, (112, 0, 0))
        for aim in {"_project_mangle": "0 -90 0"}, {"angles": "90 0 0"}:
            self.build(lamp(_project_texture="red", _project_fov=60, **aim), brushes=room("red"))
            slant = math.hypot(100, 48)  # The picture ends at 100 tan 30, or 57.7.
            self.expect(((300 - slant) * (0.5 + 50 / slant), 0, 0), (48, 0, 0))
            self.expect(0, (64, 0, 0))

    def test_a_lamp_in_solid_is_nudged(self):
        for keys, value in ({}, (400 - 254) / 2), ({"_nonudge": 1}, 0):
            self.build(lamp("0 0 -1", light=400, **keys))
            self.expect(value, (0, 0, 256), (0, 0, -1))

    def test_many_faint_lamps_add_up(self):
        """Each gives a tenth, so only a share of them are traced."""
        each = lamp(delay=2, light=0.1 * (100 / 128) ** 2)
        self.gives(1100 * 0.1 / 2, *[each] * 1100)

    def test_light_from_behind(self):
        beneath = 0, 0, 48
        self.build(lamp(), slab())
        self.expect(0, beneath, (0, 0, -1))
        for entities in [lamp(_bleed=1), slab()], [lamp(), slab(_light_twosided=1)]:
            self.build(*entities)
            self.expect((300 - 54) / 2, beneath, (0, 0, -1))

    def test_liquids_are_lit_and_cast_no_shadow(self):
        self.gives(100, lamp(), brushes=room() + box(-256, -256, 0, 256, 256, 32, "*water"))
        self.expect((300 - 68) / 2, (0, 0, 32))
        self.expect((300 - 70) / 2, (0, 0, 32), (0, 0, -1))

    def test_light_enters_water_whether_or_not_vis_sees_into_it(self):
        self.build(lamp(), brushes=room() + box(-256, -256, 0, 256, 256, 32, "*water"))
        for flag in "-transwater", "-notranswater":
            for command in ["bsp-qbsp", flag, "t.map"], ["bsp-qvis", "t.bsp"]:
                subprocess.run(command, capture_output=True, check=True)
            self.run_light()
            self.expect(100)

    def test_surface_lights(self):
        panel = room() + box(16, 16, 103, 48, 48, 256, "glow")
        self.build(lamp("0 0 -999", _surface="glow", _surface_spotlight=1), brushes=panel)
        self.expect(100, (32, 32, 0))
        self.expect(0, (96, 32, 0))
        self.build(lamp(_surface="glow", _surface_spotlight=1, _surface_offset=52), brushes=panel)
        self.expect(125, (32, 32, 0))
        self.gives(0, lamp(_surface="glow", _surflight_group=2), brushes=panel)

    def test_radiosity_surface_lights(self):
        def panel(**keys):
            return entity("func_detail", box(-16, -16, 102, 16, 16, 102.02, "glow"), **keys)

        glow = {"_surface": "glow", "light": 1000}
        full = 1000 * 32 * 32 / 100**2 / 2
        self.gives(full, lamp(**glow), panel(), _surflight_radiosity=1)
        self.expect(full * (100 / SLANT) ** 2 * (0.5 + 50 / SLANT) ** 2, (96, 0, 0))
        self.expect(255, (0, 0, 102), (0, 0, -1))
        glow["_surface_radiosity"] = 1
        self.gives(full, lamp(**glow), panel(_surflight_rescale=0, _surflight_minlight_scale=0.1))
        self.expect(full * (100 / SLANT) ** 4, (96, 0, 0))
        self.expect(50, (0, 0, 102), (0, 0, -1))
        self.gives(full, lamp(**glow, _surface_is_sky=1), panel())
        self.expect(full * (100 / SLANT) ** 4, (96, 0, 0))
        self.gives((full, 0, 0), lamp(**glow, _surface_is_sky=1), panel(), _sky_surface="1 0 0")
        self.gives(full, lamp(**glow), panel(), _sky_surface="1 0 0")
        self.gives(full / 2, lamp(**glow), panel(), _surflightscale=0.5)
        self.gives(full / 4, lamp(**glow), panel(_surflight_atten=2))
        self.gives((full, 0, 0), lamp(**glow), panel(_surflight_color="255 0 0"))
        self.gives(full / 4, lamp(**glow, _surface_spotlight=0), panel(), _surflightskyscale=2,
                   _surflightskydist=100)
        for keys, style in ({"_surflight_style": 5}, 5), ({"_surflight_targetname": "a"}, 32):
            self.build(lamp(**glow), panel(**keys))
            self.expect(full, style=style)
        for quality in "medium", "HIGH":
            self.build(lamp(**glow), panel(), flags=f"-emissivequality {quality}")
            self.expect(0.96 * full, within=2)

    def test_subdivision_of_a_glowing_face(self):
        panel = entity("func_detail", box(16, 16, 102, 112, 112, 102.02, "glow"))
        glow = lamp(_surface="glow", _surface_radiosity=1, _surface_is_sky=1, light=400)
        for spacing, middles in DICED:
            self.build(glow, panel, flags="-emissivequality high", _surflightsubdivision=spacing)
            self.expect(400 * 96 * 96 * facing_share(middles, 100) / 2, (64, 64, 0))


class Sky(Case):
    def test_suns(self):
        self.gives(100, brushes=OPEN_AIR, _sunlight=200)
        self.gives(0, _sunlight=200)
        self.gives(75, brushes=OPEN_AIR, _sunlight=200, _sun_mangle="0 -30 0")
        self.gives(75, brushes=OPEN_AIR, _sunlight=200, _sunlight_mangle="0 -30 0")
        self.gives((100, 0, 50), brushes=OPEN_AIR, _sunlight=200, _sunlight_color="255 0 0",
                   _sun2=100, _sun2_color="0 0 1", _sun2_mangle="0 -90 0")
        self.gives((0, 100, 0), brushes=OPEN_AIR, _sunlight=9,
                   flags="-sunlight 200 -sunlight_color 0 1 0")
        self.gives(50, lamp(_sun=1, light=200, mangle="0 -30 0", _anglescale=1), brushes=OPEN_AIR)
        for texture, value in ("sky1", 150), ("sky2", 0):
            sun = lamp(_sun=1, mangle="0 -90 0", _suntexture=texture)
            self.gives(value, sun, brushes=room("sky1", "sky2"))

    def test_penumbra(self):
        awning = box(0, -256, 128, 256, 256, 129)
        self.build(brushes=OPEN_AIR + awning, _sunlight=200, _sunlight_penumbra=10, _anglescale=0, flags="-sunsamples 512")
        self.expect(50, within=4)
        self.expect(100, (-32, 0, 0))
        self.expect(0, (32, 0, 0))

    def test_domes(self):
        rings = sum(math.sin(math.radians(18 * ring + 9)) for ring in range(4))
        value = 100 * (0.5 + 0.5 * (16 * rings + 1) / 65)
        self.gives((value, 0, 0), brushes=OPEN_AIR, _sunlight2=200, _sunlight2_color="1 0 0")
        self.gives(value, lamp(_sunlight2=1, light=200), brushes=OPEN_AIR, flags="-extra4")
        self.build(slab(), brushes=room("sky1", "sky1", "sky1"), _sunlight3=200)
        self.expect(value, (0, 0, 48), (0, 0, -1))
        self.expect(0, (0, 0, 56))
        self.build(slab(), brushes=room("sky1", "sky1", "sky1"), _sunlight3=200,
                   _sunlight3_color="0 1 0.5")
        self.expect((0, value, value / 2), (0, 0, 48), (0, 0, -1))


class Finishing(Case):
    def test_minlight(self):
        self.gives(20, light=40)
        self.gives((20, 0, 0), _minlight=40, _minlight_color="255 0 0")
        self.gives(100, lamp(), _minlight=40)
        self.gives(120, lamp(), _minlight=40, flags="-addmin")
        self.gives(100, lamp(), lamp(delay=4, light=60), flags="-extra")
        self.expect(30, (240, 240, 0))
        self.gives(0, lamp(delay=4, light=60), slab(_shadow=1))
        self.build(_minlight=40, _minlight_mottle=1)
        self.assertTrue(20 <= min(self.level.grey) < max(self.level.grey) <= 44)

    def test_keys_of_models_and_groups(self):
        for kind in "func_wall", "func_group", "func_detail":
            for keys, value in (
                ({"_minlight": 300, "_mincolor": "0 0 1"}, (128, 0, 150)),
                ({"_minlight": 300, "_minlight_exclude": "wall"}, (128, 0, 0)),
                ({"_lightignore": 1, "_minlight": 20}, 10),
                ({"_maxlight": 60}, (60, 0, 0)),
                ({"_lightcolorscale": 0.5}, (128, 64, 64)),
            ):
                with self.subTest(kind=kind, keys=keys):
                    self.build(lamp(_color="1 0 0"), slab(kind, **keys))
                    self.expect(value, (0, 0, 56))

    def test_range_and_gamma(self):
        self.gives(200, lamp(), _range=1)
        self.gives(255 * math.sqrt(100 / 255), lamp(), flags="-gamma 2")
        self.gives(70, lamp(), _maxlight=70)
        self.gives((255, 127, 0), lamp(light=900, _color="1 0.5 0"))

    def test_supersampling_and_blur(self):
        awning = box(4, -256, 128, 256, 256, 136)  # It shades a quarter of the luxel at x = 0.
        for flags, value in ("", 100), ("-extra4", 75), ("-soft 1", 200 / 3), ("-extra4 -soft", 70):
            self.gives(value, brushes=OPEN_AIR + awning, _sunlight=200, flags=flags)

    def test_dirt(self):
        lack = 0.0  # Of the rays from 32 units off a wall.
        for spoke in range(16):
            for ring in range(3):
                out = math.sin(math.radians(88 * (ring + 0.5) / 3)) * math.cos(spoke * math.pi / 8)
                lack += max(1 - 32 / out / 128, 0) / 48 if out > 1e-6 else 0
        flat = {"delay": 3, "_anglescale": 0, "light": 400}
        for entities, world, dirt in (
            ([lamp(**flat)], {"_dirt": 1}, lack),
            ([lamp(**flat)], {"_dirt": 1, "_dirtscale": 2, "_dirtgain": 0.5}, 2 * lack**0.5),
            ([lamp(**flat)], {"_dirt": 1, "_dirtdepth": 30}, 0),
            ([lamp(**flat)], {"_dirt": 1, "_dirtangle": 10}, 0),
            ([lamp(**flat, _dirt=1, _dirtscale=3, _dirtgain=2)], {}, 3 * lack**2),
            ([lamp(**flat, _dirt=1)], {"flags": "-dirt 0"}, 0),
            ([lamp(**flat, _dirt=-1)], {"_dirt": 1}, 0),
            ([lamp("224 0 101", **flat, _dirt_off_radius=0, _dirt_on_radius=200)], {"_dirt": 1},
             lack / 2),
            ([], {"_minlight": 400, "_minlight_dirt": 1}, lack),
            ([], {"_minlight": 400, "_dirt": 1, "_minlight_dirt": -1}, 0),
            ([], {"_sunlight": 400, "_sunlight_dirt": 1, "brushes": room("sky1")}, lack),
        ):
            with self.subTest(entities=entities, world=world):
                self.build(*entities, **world)
                self.expect(200 * (1 - dirt), (224, 0, 0))

        self.build(lamp(**flat), _dirt=1, _dirtmode=1, _dirtscale=3)
        along = [self.at((224, y, 0))[0] for y in range(-96, 97, 16)]
        self.assertAlmostEqual(sum(along) / len(along), 200 * (1 - 3 * lack), delta=2)
        self.assertGreater(len(set(along)), 1)

        for world, dirt in ({"_sunlight2_dirt": 1}, lack), ({"_dirt": 1, "_sunlight2_dirt": -1}, 0):
            self.build(brushes=room("sky1"), _sunlight2=800)
            clean = self.at((224, 0, 0))[0]
            self.assertGreater(clean, 100)
            self.build(brushes=room("sky1"), _sunlight2=800, **world)
            self.expect(clean * (1 - dirt), (224, 0, 0))

        for kind in "func_wall", "func_detail":
            for keys, dirt in ({}, lack), ({"_dirt": -1}, 0):
                self.build(lamp(**flat), entity(kind, box(192, -32, 0, 256, 32, 8), **keys), _dirt=1)
                self.expect(200 * (1 - dirt), (224, 0, 8))

    def test_bounce(self):
        """The sun lights only a tile. Its light comes back to the underside of a model."""

        def build(style=0, tile_keys=None, **settings):
            sun = lamp(_sun=1, mangle="0 -90 0", light=4000, style=style)
            tile = entity("func_detail", box(-32, -32, 0, 32, 32, 0.5, "red"), **(tile_keys or {}))
            above = entity("func_wall", box(-16, -16, 202.5, 16, 16, 210))
            self.build(sun, tile, above, brushes=room("sky1", "sky1", "sky1"), **settings)

        value = 4000 * (127 / 255) * 64 * 64 * 0.5 / 200**2 / 2
        under = (0, 0, 202.5), (0, 0, -1)
        for settings, wanted in (
            ({"flags": "-bounce"}, value),
            ({"_bounce": 1, "_bouncescale": 2}, 2 * value),
            ({"_bounce": 1, "_bouncecolorscale": 1}, (value * 255 / 127, 0, 0)),
            ({"_bounce": 1, "tile_keys": {"_bounce": -1}}, 0),
            ({"_bounce": 1, "flags": "-bounce 0"}, 0),
        ):
            with self.subTest(settings=settings):
                build(**settings)
                self.expect(wanted, *under, within=2)
        for styled in 0, 1:
            build(style=3, _bounce=1, _bouncestyled=styled)
            self.expect(styled * value, *under, style=3, within=2)

    def test_subdivision_of_a_bouncing_face(self):
        sun = lamp(_sun=1, mangle="0 -90 0", light=2000)
        tile = entity("func_detail", box(16, 16, 0, 112, 112, 0.5, "red"))
        above = entity("func_wall", box(48, 48, 132.5, 80, 80, 140))
        for spacing, middles in DICED:
            self.build(sun, tile, above, brushes=room("sky1", "sky1", "sky1"), _bounce=1,
                       _bouncelightsubdivision=spacing, flags="-emissivequality high")
            value = 2000 * (127 / 255) * 96 * 96 * 0.5 * facing_share(middles, 130) / 2
            self.expect(value, (64, 64, 132.5), (0, 0, -1))

    def test_further_bounces_add_light(self):
        sums = []
        for keys, count in ({"_bouncescale": 0}, 1), ({}, 0), ({}, 1), ({}, 3):
            self.build(lamp(**keys), _bounce=count)
            sums.append(sum(self.level.grey))
        self.assertTrue(sums[0] == sums[1] < sums[2] < sums[3])

    def test_smooth_shading(self):
        """Two faces of one area meet at 45 degrees, and the normal at their edge lies midway."""
        cut = side("wall", (0, 0, 128), (0, 1, 128), (64, 0, 64))
        block = box(-64 * 2**0.5, -512, 32, 64, 512, 128, cut=cut)
        for keys, world, degrees in (
            ({}, {}, 0),
            ({"_phong": 1}, {}, 22.5),
            ({"_phong_group": 7}, {}, 22.5),
            ({"_phong_angle": 50, "_phong_angle_concave": 1}, {}, 22.5),
            ({"_phong_angle": 40}, {}, 0),
            ({"_phong": 1}, {"flags": "-phong 0"}, 0),
        ):
            with self.subTest(keys=keys, world=world):
                model = entity("func_wall", block.replace("512", "64"), **keys)
                self.build(model, brushes=OPEN_AIR, _sunlight=400, _anglescale=1, **world)
                self.expect(200 * math.cos(math.radians(degrees)), (0, 64, 128), within=2)


class Shadows(Case):
    def test_models(self):
        self.gives(100, lamp(), slab())
        self.gives(0, lamp(), slab(_shadow=1))
        self.gives(0, lamp(), slab(texture="skip", _shadow=1))
        self.gives(100, lamp(), slab(_shadow=1, origin="200 0 0"))
        self.gives(0, lamp(), slab("func_detail"))
        self.gives(100, lamp(), slab("func_detail", _shadow=-1))
        two = box(-40, -40, 48, 40, 40, 56) + box(-16, -16, 16, 16, 16, 24)
        for key, floor, own in ("_shadowself", 100, 0), ("_shadowworldonly", 0, 112):
            self.gives(floor, lamp(), entity("func_wall", two, **{key: 1}))
            self.expect(own, (0, 0, 24))

    def test_fences_and_glass(self):
        bars = entity("func_wall", box(-128, -128, 64, 128, 128, 65, "{bars"), _shadow=1)
        self.build(bars, brushes=OPEN_AIR, _sunlight=200)
        self.expect(0, (16, 0, 0))
        self.expect(100, (48, 0, 0))
        tinted = 100, 50, 50
        self.gives(tinted, lamp(), slab(texture="red", _shadow=1, alpha=0.5))
        self.gives(tinted, lamp(), slab("func_detail", "red", _light_alpha=0.5))

    def test_the_content_file_tells_fences_from_walls(self):
        """A lamp lies in a solid leaf, and is in the open only if that is a fence."""
        self.build(lamp("0 0 52"), slab("func_detail", _shadow=-1))
        self.assertIn("is inside solid", self.output)
        for name, is_solid in ("WINDOW", False), ("DETAIL_WALL", True):
            leaves = [[name] if contents == SOLID else [] for (contents,) in self.level.leaves]
            Path("t.content.json").write_text(json.dumps(leaves))
            self.run_light()
            self.assertEqual("is inside solid" in self.output, is_solid)
        for text, cause in (json.dumps(leaves[1:]), "of another build"), ("[[", "damaged"):
            Path("t.content.json").write_text(text)
            self.run_light(status=1)
            self.assertIn(f".content.json is {cause}", self.output)

    def test_channels(self):
        self.gives(0, lamp(_light_channel_mask=2), slab(_object_channel_mask=2))
        self.expect(128, (0, 0, 56))
        self.gives(100, lamp(), slab(_object_channel_mask=2))
        self.expect(0, (0, 0, 56))
        self.gives(0, lamp(_shadow_channel_mask=3), slab(_object_channel_mask=2))

    def test_switchable_shadows(self):
        switch = lamp(targetname="a", _switchableshadow_target="door")
        for entities in [slab(_switchableshadow=1)], [slab(targetname="door"), switch]:
            self.gives(0, lamp(), *entities)
            self.expect(100, style=32)
            self.assertRegex(self.level.entities, b'style" "32"')

    def test_autominlight(self):
        buried = box(-16, -16, -8, 16, 16, 10)  # Its centre is where the floor's sample is.
        mark = entity("info_null", origin="0 0 51", targetname="here")
        for keys, value in ({}, 50), ({"_autominlight": -1}, 0), ({"_autominlight_target": "here"}, 62):
            self.build(lamp(), mark, entity("func_door", buried, **keys))
            self.expect(value, (0, 0, -8), (0, 0, -1))
        self.build(lamp(), slab(_autominlight=1))
        self.expect((300 - 49) / 4, (0, 0, 48), (0, 0, -1))


class Complaints(Case):
    """What users of other tools report."""

    def test_no_seam_between_coplanar_faces(self):
        walls = room().split("}\n", 1)[1]
        halves = box(-272, -272, -16, 8, 272, 0, "floor") + box(8, -272, -16, 272, 272, 0, "red")
        for brushes in walls + halves, halves:
            for flags in "", "-extra4 -soft -dirt -bounce", "-soft 2":
                self.build(lamp("-20 9 30"), slab(_shadow=1), brushes=brushes, flags=flags)
                for y in range(-256, 257, 8):
                    faces = self.level.faces_at((8, y, 0), UP)
                    values = [self.level.light(f, (8, y, 0)).get(0, [0])[0] for f in faces]
                    self.assertGreater(len(values), 1)
                    self.assertLessEqual(max(values) - min(values), 1, (flags, y))

    def test_no_light_through_a_wall(self):
        thin = box(3, -256, 0, 5, 256, 256)
        lid = box(3, -256, 250, 256, 256, 256)
        for flags in "", "-extra4 -soft -bounce":
            self.build(lamp("-9 0 9", light=900), entity("info_null", origin="99 0 99"),
                       brushes=room("sky1") + thin + lid, flags=flags, _sunlight=900,
                       _sun_mangle="0 -45 0", _sunlight2=900)
            for face, ring in enumerate(self.level.corners):
                if all(x >= 5 for x, _, _ in ring):
                    self.assertEqual(self.level.faces[face][-1], -1, ring)

    def test_no_black_patch_where_brushes_touch(self):
        for gap in 0, 0.01, 0.3:
            block = entity("func_wall", box(-41, -41, gap, 41, 41, 32), _shadow=1)
            self.build(block, brushes=OPEN_AIR, _sunlight=200)
            for x in range(42, 64, 2):
                self.expect(100, (x, 0, 0))

    def test_no_bright_dot_at_a_corner(self):
        for flags in "", "-extra4":
            self.build(lamp("300 300 300", light=5000), flags=flags)  # Outside, where it leaks.
            for face, ring in enumerate(self.level.corners):
                if all(max(map(abs, corner)) <= 256 and corner[2] >= 0 for corner in ring):
                    self.assertEqual(self.level.faces[face][-1], -1, ring)
            self.assertEqual(max(self.level.grey), 255)

    def test_no_light_wraps_inside_two_sided_faces(self):
        cut = side("wall", (-64, 0, 128), (-64, 1, 128), (64, 0, 64))
        shell = entity("func_detail_illusionary", box(-64, -64, 64, 64, 64, 128, cut=cut),
                       _mirrorinside=1, _phong=1, _shadow=1)
        self.build(lamp("150 0 100", delay=3), shell, flags="-extra")
        self.assertGreater(self.at((0, 0, 96), (1, 0, 2))[0], 50)
        self.expect(0, (48, 0, 64))
        self.expect(0, (48, 0, 72), (-1, 0, -2))

    def test_a_hot_spot_does_not_swamp_its_luxel(self):
        self.build(lamp("2 2 1.5", delay=2, light=0.05, _anglescale=1), flags="-extra4")
        self.expect(4 * 255 / 16, within=3)

    def test_a_long_run_shows_the_time_left(self):
        """The run would take many seconds, so it is ended once it has shown that."""
        crates = (box(x, y, 0, x + 8, y + 8, 64) for x in range(-200, 200, 40) for y in (-99, 0, 99))
        self.build(lamp(delay=3, _deviance=64, _samples=1024), brushes=room() + "".join(crates),
                   flags="-onlyents")
        screen, terminal = os.openpty()
        command = "bsp-light -nolog -threads 1 -world_units_per_luxel 4 -extra4 t.bsp".split()
        with subprocess.Popen(command, stdout=terminal, stderr=terminal) as running:
            os.close(terminal)
            with open(screen, "rb", buffering=0) as shown:
                text = b""
                while b"left" not in text:
                    text += shown.read(200)  # Fails if the run ends first.
                running.kill()
        self.assertRegex(text, rb"light \[#* *\] +\d+% +\d+:\d\d left")


class Files(Case):
    def test_styles(self):
        self.build(lamp(style=5), lamp(targetname="a", light=200), lamp(targetname="b", light=150),
                   lamp(targetname="a", light=200))
        for style, value in (0, 0), (5, 100), (32, 100), (33, 25):
            self.expect(value, style=style)
        self.build(lamp(targetname="a"), _compilerstyle_start=40)
        self.expect(100, style=40)
        self.build(lamp(targetname="a"), lamp(targetname="b"), _compilerstyle_max=33, status=1)
        self.assertIn('no light style is left for "b"', self.output)

    def test_only_entities(self):
        self.build(lamp(targetname="a"), message=r"a\bb\bc", flags="-onlyents")
        self.assertIn(b'"style" "32"', self.level.entities)
        self.assertIn(b'"a\xe2c"', self.level.entities)
        self.assertEqual(self.level.grey, b"")

    def test_only_lit(self):
        self.build(brushes=OPEN_AIR, _sunlight=200)
        before = Path("t.bsp").read_bytes()
        self.run_light("-litonly -sunlight_color 1 0 0")
        self.expect((100, 0, 0))
        self.assertEqual(Path("t.bsp").read_bytes(), before)

    def test_directions_and_bspx(self):
        self.build(brushes=OPEN_AIR, _sunlight=200, _sun_mangle="180 -45 0", flags="-lit -lux -bspx")
        directions = Path("t.lux").read_bytes()[8:]
        self.assertEqual(directions[:3], bytes([218, 128, 218]))
        self.assertEqual(self.level.bspx, {"RGBLIGHTING": self.level.colours, "LIGHTINGDIR": directions})
        self.run_light("-bspxonly")
        self.assertEqual((self.level.grey, len(self.level.bspx)), (b"", 2))
        self.run_light()
        self.assertEqual(self.level.bspx, {})
        self.assertFalse(Path("t.lux").exists())

    def test_world_units_per_luxel(self):
        self.gives(100, lamp(), slab(_world_units_per_luxel=2), flags="-world_units_per_luxel 8")
        for point, units, value in ((96, 0, 0), 8, AT_SLANT), ((0, 0, 56), 2, 128):
            face = self.level.faces_at(point, UP)[0]
            lump = self.level.bspx["DECOUPLED_LM"]
            width, _, offset, *rows = struct.unpack_from("<2Hi8f", lump, 40 * face)
            x, y = (round(sum(a * b for a, b in zip(rows[i:], (*point, 1)))) for i in (0, 4))
            self.assertEqual(math.hypot(*rows[:3]), 1 / units)
            self.assertAlmostEqual(self.level.grey[offset + y * width + x], value, delta=1)

    def test_faces_of_many_tiles(self):
        """With luxels of 2 units, a face is lit in some thirty parts."""
        flags = "-world_units_per_luxel 2 -extra -lux"
        self.build(lamp(), lamp(light=-120), flags=flags)
        for x, y in (0, 0), (96, 0), (-64, -32), (32, -160), (-200, 16):
            slant = math.hypot(x, y, 100)
            self.expect(min(300 - slant, 180) * (0.5 + 50 / slant) / 2, (x, y, 0))

    def test_light_grid(self):
        self.build(lamp("0 0 164", style=2), flags="-lightgrid -lightgrid_dist 32 32 16")
        lump = self.level.bspx["LIGHTGRID_OCTREE"]
        *header, styles, child, nodes = struct.unpack_from("<3f3i3fB2I", lump)
        self.assertEqual((header, styles), ([32, 32, 16, 16, 16, 16, -256, -256, 0], 1))
        cell = 8, 8, 4  # (0 0 64)
        while not child >> 31:
            node = struct.unpack_from("<3i8I", lump, 45 + 44 * child)
            child = node[3 + sum((c >= n) << (2 - i) for i, (c, n) in enumerate(zip(cell, node)))]
        at = 49 + 44 * nodes
        for _ in range((child & 0xFFFFFF) + 1):
            x, y, z, width, depth, height = struct.unpack_from("<6i", lump, at)
            at, samples = at + 24, []
            for _ in range(width * depth * height):
                size = 1 + 4 * (lump[at] % 255)
                samples.append(list(lump[at : at + size]))
                at += size
        self.assertEqual(samples[((4 - z) * depth + 8 - y) * width + 8 - x], [1, 2, 100, 100, 100])

    def test_light_grid_hints(self):
        hints = [entity("info_null", origin=at, _lightgrid_hint=1) for at in ("-64 0 8", "64 96 300")]
        self.build(lamp(), *hints, flags="-lightgrid")
        header = struct.unpack_from("<3f3i3f", self.level.bspx["LIGHTGRID_OCTREE"])
        self.assertEqual(header, (32, 32, 32, 4, 3, 10, -64, 0, 8))
        self.assertFalse(Path("t.pts").exists())  # A hint may lie outside.

    def test_warnings(self):
        many = [lamp(style=style, light=200 + 10 * style) for style in range(5)]
        self.build(lamp("0 0 -8"), lamp("1 2 3", target="gone", wait="x", delay=9),
                   lamp("4 5 6", _surface="none"), *many, _lightmap_scale=8, flags="-hdr")
        for text in (
            "light at (0 0 -8) is inside solid",
            'light at (1 2 3) aims at "gone"',
            'ignoring "wait" "x" of light at (1 2 3)',
            'there is no "delay" 9',
            "no face has the texture none",
            "light styles reach the face at (",
            'ignoring "_lightmap_scale" of worldspawn',
            "ignoring -hdr",
        ):
            self.assertIn(text, self.output)
        self.expect(70, style=4)

    def test_refusals_lose_nothing(self):
        self.build(lamp(_color="1 0 0"))
        whole, lit = Path("t.bsp").read_bytes(), Path("t.lit").read_bytes()
        for bsp, flags, cause in (
            (whole, json.dumps({"999": {}}), "of another build"),
            (whole, json.dumps({"0": {"is_special": True}}), "of another build"),
            (whole, '{"0": {', "damaged"),
            (whole[:-99], "{}", "error"),
        ):
            Path("t.bsp").write_bytes(bsp)
            Path("t.texinfo.json").write_text(flags)
            self.run_light(status=1)
            self.assertIn(cause, self.output)
            self.assertEqual((Path("t.bsp").read_bytes(), Path("t.lit").read_bytes()), (bsp, lit))


if __name__ == "__main__":
    unittest.main()
