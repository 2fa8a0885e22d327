// Draws the level's faces and the layers' polygons with WebGL 2.

import { areaVector, dot, middle, subtract, unit } from '#geometry';

/** @import {Camera} from '#camera' */
/** @import {Polygon} from '#geometry' */
/** @import {Level} from '#level' */
/** @import {Picture} from '#picture' */

/** @typedef {{array: WebGLVertexArrayObject, triangles: number, lines: number, starts: number[]}} Mesh */

/** What the fourth byte of a face's colour means. */
export const HIDDEN = 0;
export const FLAT = 128;
export const TEXTURED = 255;

/** The faces' colours are in a texture of this width. */
const ROW = 2048;

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec4 position; // w is the face.
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 mapping; // In repeats of the texture, then in luxels of the atlas.
uniform mat4 matrix;
uniform vec4 eye; // w is 0 if it is infinitely far.
uniform vec3 up;
uniform vec4 tint; // If its alpha is above 0, it replaces the faces' colours.
uniform bool bothSides;
uniform sampler2D colours;
flat out vec4 colour;
flat out float shade;
out float height;
out vec4 place;

void main() {
    int face = int(position.w);
    colour = tint.a > 0.0 ? tint : texelFetch(colours, ivec2(face % ${ROW}, face / ${ROW}), 0);
    bool facesEye = bothSides || dot(normal, eye.xyz - position.xyz * eye.w) >= 0.0;
    gl_Position = colour.a > 0.0 && facesEye ? matrix * vec4(position.xyz, 1) : vec4(2, 2, 2, 1);
    shade = 0.8 + 0.2 * abs(dot(normal, up)) + 0.1 * dot(normal, vec3(0.9, 0.4, 0.4) * (1.0 - up));
    height = dot(position.xyz, up);
    place = mapping;
}`;

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform vec4 tint;
uniform vec2 heights; // The cut, and the level's extent.
uniform bool isEdge, useTexture, useLight;
uniform sampler2D image, lightmaps;
flat in vec4 colour;
flat in float shade;
in float height;
in vec4 place;
out vec4 pixel;

void main() {
    vec4 texel = useTexture ? texture(image, place.xy) : vec4(0.6, 0.6, 0.6, 1);
    if (height > heights.x) discard;
    if (tint.a > 0.0) {
        pixel = vec4(colour.rgb * (isEdge ? 1.0 : shade), isEdge ? 0.7 : colour.a);
    } else if (isEdge) {
        pixel = vec4(colour.rgb * 0.45, 0.4);
    } else if (colour.a < 0.75) {
        pixel = vec4(colour.rgb * shade * (1.0 + 0.1 * height / heights.y), 1);
    } else {
        if (texel.a < 0.5) discard;
        vec2 luxel = place.zw / vec2(textureSize(lightmaps, 0));
        vec3 light = useLight ? 2.0 * textureLod(lightmaps, luxel, 0.0).rgb : vec3(1.25 * shade);
        // Brighter than an engine, so that unlit corners can be made out.
        pixel = vec4(pow(texel.rgb * (0.06 + light), vec3(0.62)), 1);
    }
}`;

export class Renderer {
    /**
     * @param {WebGL2RenderingContext} gl
     * @param {Level} level
     */
    constructor(gl, level) {
        this.gl = gl;
        this.level = level;
        // Single precision is enough only near the origin.
        this.origin = middle(level.box);
        this.program = this.link();

        // Faces of one material are drawn together. The floors of a plan, of material -1, come first.
        this.faces = [...level.faces].sort((a, b) => a.material - b.material);
        const mappings = level.payload.table('mappings', Float32Array);
        this.mesh = this.upload(
            this.faces.map((face) => face.points),
            (i, corner) => {
                const { index, firstCorner } = this.faces[i];
                const first = 4 * (firstCorner + corner);
                return {
                    index,
                    mapping: firstCorner < 0 ? [] : mappings.subarray(first, first + 4),
                };
            },
            this.faces.filter((face) => face.material < 0).length,
        );

        /** @type {WeakMap<Polygon[], Mesh>} */
        this.meshes = new WeakMap();
        /** @type {Map<number, WebGLTexture>} By material. */
        this.images = new Map();
        /** @type {Picture | null} The one whose colours are in their texture. */
        this.coloured = null;

        const [width, height] = level.header.atlas ?? [1, 1];
        this.texture(
            2,
            width,
            height,
            gl.RGB,
            level.header.atlas ? level.payload.table('lightmaps', Uint8Array) : new Uint8Array(3),
        );
        this.blank = this.texture(1, 1, 1, gl.RGBA, new Uint8Array([150, 150, 150, 255]));
        this.colours = this.texture(0, 1, 1, gl.RGBA, new Uint8Array(4));
        ['colours', 'image', 'lightmaps'].forEach((name, slot) =>
            gl.uniform1i(this.uniform(name), slot),
        );
    }

    /** @returns {WebGLProgram} */
    link() {
        const { gl } = this;
        const program = gl.createProgram();
        for (const [kind, source] of new Map([
            [gl.VERTEX_SHADER, VERTEX_SHADER],
            [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
        ])) {
            const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
            gl.shaderSource(shader, source);
            gl.compileShader(shader);
            gl.attachShader(program, shader);
        }
        gl.linkProgram(program);
        if (!gl.getProgramParameter(program, gl.LINK_STATUS))
            throw new Error(`the shaders did not link: ${gl.getProgramInfoLog(program)}`);
        gl.useProgram(program);
        return program;
    }

    /** @type {(name: string) => WebGLUniformLocation | null} */
    uniform(name) {
        return this.gl.getUniformLocation(this.program, name);
    }

    /** @type {(slot: number, width: number, height: number, format: number, pixels: Uint8Array) => WebGLTexture} */
    texture(slot, width, height, format, pixels) {
        const { gl } = this;
        const texture = gl.createTexture();
        gl.activeTexture(gl.TEXTURE0 + slot);
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
        gl.texImage2D(gl.TEXTURE_2D, 0, format, width, height, 0, format, gl.UNSIGNED_BYTE, pixels);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
        return texture;
    }

    /**
     * A material's texture. The page holds a palette of 256 RGBA colours, then a byte for each texel.
     * @type {(material: number) => WebGLTexture}
     */
    imageOf(material) {
        const { gl, level } = this;
        const stored = level.header.textures?.[material];
        const known = this.images.get(material);
        if (!stored || known) return known ?? this.blank;
        const { width, height, first } = stored;
        const bytes = level.payload.table('texels', Uint8Array).subarray(first);
        const palette = new Uint32Array(bytes.slice(0, 1024).buffer);
        const texels = Uint32Array.from(
            bytes.subarray(1024, 1024 + width * height),
            (i) => palette[i],
        );
        const image = this.texture(1, width, height, gl.RGBA, new Uint8Array(texels.buffer));
        gl.generateMipmap(gl.TEXTURE_2D);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
        this.images.set(material, image);
        return image;
    }

    /**
     * Puts polygons in buffers: the indices of all triangles, and then those of all edges.
     * @param {Polygon[]} polygons
     * @param {(polygon: number, corner: number) => {index: number, mapping: ArrayLike<number>}} [describe]
     * @param {number} [firstOutlined] Polygons before this one get no edges.
     * @returns {Mesh}
     */
    upload(polygons, describe, firstOutlined = 0) {
        const STRIDE = 11;
        const vertices = new Float32Array(
            STRIDE * polygons.reduce((sum, { length }) => sum + length, 0),
        );
        /** @type {number[][]} */
        const [triangles, lines, starts] = [[], [], []];
        let next = 0;
        polygons.forEach((polygon, i) => {
            const normal = unit(areaVector(polygon));
            const first = next;
            starts.push(triangles.length);
            polygon.forEach((point, corner) => {
                const { index, mapping } = describe?.(i, corner) ?? { index: 0, mapping: [] };
                vertices.set([...subtract(point, this.origin), index, ...normal], STRIDE * next);
                vertices.set(mapping, STRIDE * next + 7);
                if (corner >= 2) triangles.push(first, next - 1, next);
                if (i >= firstOutlined) lines.push(next, first + ((corner + 1) % polygon.length));
                next++;
            });
        });
        starts.push(triangles.length);

        const { gl } = this;
        const array = gl.createVertexArray();
        gl.bindVertexArray(array);
        gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
        gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
        gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
        gl.bufferData(
            gl.ELEMENT_ARRAY_BUFFER,
            new Uint32Array(triangles.concat(lines)),
            gl.STATIC_DRAW,
        );
        [
            [4, 0],
            [3, 4],
            [4, 7],
        ].forEach(([count, offset], slot) => {
            gl.enableVertexAttribArray(slot);
            gl.vertexAttribPointer(slot, count, gl.FLOAT, false, 4 * STRIDE, 4 * offset);
        });
        return { array, triangles: triangles.length, lines: lines.length, starts };
    }

    /** @type {(flags: Record<string, boolean>) => void} */
    setFlags(flags) {
        for (const [name, value] of Object.entries(flags))
            this.gl.uniform1i(this.uniform(name), Number(value));
    }

    /** @type {(mode: number, first: number, count: number) => void} */
    drawIndices(mode, first, count) {
        const isEdge = mode === this.gl.LINES;
        this.setFlags({ isEdge });
        // Some drivers apply the offset to lines too, though they should not.
        this.gl[isEdge ? 'disable' : 'enable'](this.gl.POLYGON_OFFSET_FILL);
        this.gl.drawElements(mode, count, this.gl.UNSIGNED_INT, 4 * first);
    }

    /** @param {Picture} picture */
    drawFaces(picture) {
        const { gl, mesh, faces } = this;
        if (picture !== this.coloured) {
            const rows = Math.floor(faces.length / ROW) + 1;
            const padded = new Uint8Array(4 * ROW * rows);
            padded.set(picture.colours);
            gl.deleteTexture(this.colours);
            this.colours = this.texture(0, ROW, rows, gl.RGBA, padded);
            this.coloured = picture;
        }
        gl.bindVertexArray(mesh.array);
        gl.uniform4f(this.uniform('tint'), 0, 0, 0, 0);
        gl.depthMask(true);
        gl.polygonOffset(1, 2);
        this.setFlags({ bothSides: false, useTexture: picture.textures, useLight: picture.light });
        if (picture.textures) {
            for (let first = 0, end = 0; first < faces.length; first = end) {
                while (faces[end]?.material === faces[first].material) end++;
                gl.activeTexture(gl.TEXTURE1);
                gl.bindTexture(gl.TEXTURE_2D, this.imageOf(faces[first].material));
                this.drawIndices(
                    gl.TRIANGLES,
                    mesh.starts[first],
                    mesh.starts[end] - mesh.starts[first],
                );
            }
        } else {
            this.drawIndices(gl.TRIANGLES, 0, mesh.triangles);
        }
        // The near walls of a plan are seen from behind, and only their edges show.
        this.setFlags({ bothSides: this.level.header.isPlan });
        if (picture.edges) this.drawIndices(gl.LINES, mesh.triangles, mesh.lines);
    }

    /** @param {Picture['layers'][number]} layer */
    drawLayer({ polygons, colour, opacity, bothSides }) {
        const { gl } = this;
        const mesh = this.meshes.get(polygons) ?? this.upload(polygons);
        this.meshes.set(polygons, mesh);
        gl.bindVertexArray(mesh.array);
        gl.uniform4f(
            this.uniform('tint'),
            colour[0] / 255,
            colour[1] / 255,
            colour[2] / 255,
            opacity,
        );
        gl.depthMask(false);
        gl.polygonOffset(0, 0);
        this.setFlags({ bothSides });
        this.drawIndices(gl.TRIANGLES, 0, mesh.triangles);
        this.drawIndices(gl.LINES, mesh.triangles, mesh.lines);
    }

    /** @type {(picture: Picture, camera: Camera, cut: number) => void} */
    draw(picture, camera, cut) {
        const { gl, level, origin } = this;
        gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
        gl.depthMask(true);
        gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
        gl.enable(gl.DEPTH_TEST);
        gl.enable(gl.BLEND);
        gl.depthFunc(gl.LEQUAL);
        gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA);

        const eye = camera.isParallel ? [...level.up, 0] : [...subtract(camera.eye, origin), 1];
        const extent = dot(subtract(level.box.max, level.box.min), level.up) || 1;
        gl.uniformMatrix4fv(this.uniform('matrix'), true, camera.matrix(origin));
        gl.uniform4fv(this.uniform('eye'), eye);
        gl.uniform3fv(this.uniform('up'), [...level.up]);
        gl.uniform2f(this.uniform('heights'), Math.min(cut - dot(origin, level.up), 1e30), extent);
        this.drawFaces(picture);
        for (const layer of picture.layers) this.drawLayer(layer);
    }
}
