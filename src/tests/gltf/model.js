// A glTF reader for the tests, written from the specification and sharing nothing with the tools.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 };
const COMPONENTS = {
    5120: ['getInt8', 1, 127],
    5121: ['getUint8', 1, 255],
    5122: ['getInt16', 2, 32767],
    5123: ['getUint16', 2, 65535],
    5125: ['getUint32', 4, 1],
    5126: ['getFloat32', 4, 1],
};
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export const sub = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const along = (a, b, t) => [a[0] + b[0] * t, a[1] + b[1] * t, a[2] + b[2] * t];
export const cross = (a, b) => [
    a[1] * b[2] - a[2] * b[1],
    a[2] * b[0] - a[0] * b[2],
    a[0] * b[1] - a[1] * b[0],
];

const multiply = (a, b) =>
    a.map((_, i) =>
        [0, 1, 2, 3].reduce((sum, k) => sum + a[4 * k + (i % 4)] * b[i - (i % 4) + k], 0),
    );

function matrixOf({ matrix, translation = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] }) {
    const turn = (v) => along(v, cross(rotation, along(cross(rotation, v), v, rotation[3])), 2);
    const axis = (i) => [...turn([0, 1, 2].map((j) => (i === j ? scale[i] : 0))), 0];
    return matrix ?? [...axis(0), ...axis(1), ...axis(2), ...translation, 1];
}

export class Model {
    constructor(path) {
        this.path = path;
        this.file = readFileSync(path);
        const isBinary = this.file.toString('latin1', 0, 4) === 'glTF';
        const end = isBinary ? 20 + this.file.readUInt32LE(12) : this.file.length;
        this.json = JSON.parse(
            new TextDecoder().decode(this.file.subarray(isBinary ? 20 : 0, end)),
        );
        this.linked = new Map();
        this.binary = this.file.subarray(end + 8);
        this.accessors = [];
    }

    load(uri) {
        if (uri.startsWith('data:')) return Buffer.from(uri.split(',')[1], 'base64');
        if (!this.linked.has(uri))
            this.linked.set(uri, readFileSync(join(dirname(this.path), decodeURIComponent(uri))));
        return this.linked.get(uri);
    }

    view(index) {
        const { buffer, byteOffset = 0, byteLength } = this.json.bufferViews[index];
        const { uri } = this.json.buffers[buffer];
        this.buffers ??= [];
        this.buffers[buffer] ??= uri ? this.load(uri) : this.binary;
        return this.buffers[buffer].subarray(byteOffset, byteOffset + byteLength);
    }

    image({ uri, bufferView }) {
        return uri ? this.load(uri) : this.view(bufferView);
    }

    read({ bufferView, byteOffset = 0 }, { componentType, normalized }, width, count) {
        const [get, size, one] = COMPONENTS[componentType];
        if (bufferView === undefined)
            return Array.from({ length: count }, () => Array(width).fill(0));
        const bytes = this.view(bufferView);
        const data = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
        const stride = this.json.bufferViews[bufferView].byteStride ?? size * width;
        const number = (at) => data[get](byteOffset + at, true) / (normalized ? one : 1);
        return Array.from({ length: count }, (_, i) =>
            Array.from({ length: width }, (__, j) => number(i * stride + j * size)),
        );
    }

    /** An accessor's elements, each an array of numbers. */
    elements(index) {
        if (this.accessors[index]) return this.accessors[index];
        const accessor = this.json.accessors[index];
        const { type, count, sparse } = accessor;
        const elements = this.read(accessor, accessor, WIDTHS[type], count);
        if (sparse) {
            const values = this.read(sparse.values, accessor, WIDTHS[type], sparse.count);
            const places = this.read(sparse.indices, sparse.indices, 1, sparse.count);
            places.forEach(([place], i) => (elements[place] = values[i]));
        }
        return (this.accessors[index] = elements);
    }

    /** A primitive's triangles as vertex numbers. Lines and points are one entry with them all. */
    faces({ attributes, indices, mode = 4 }) {
        const list =
            indices === undefined
                ? this.elements(attributes.POSITION).map((_, i) => i)
                : this.elements(indices).flat();
        if (mode < 4) return [[`mode ${mode}`, ...list]];
        return Array.from({ length: mode === 4 ? list.length / 3 : list.length - 2 }, (_, i) => {
            if (mode === 4) return list.slice(3 * i, 3 * i + 3);
            if (mode === 6) return [list[0], list[i + 1], list[i + 2]];
            return [list[i], list[i + 1 + (i % 2)], list[i + 2 - (i % 2)]];
        });
    }

    /** Each primitive of the default scene, with its node and that node's matrix. */
    drawCalls() {
        const calls = [];
        const visit = (index, above) => {
            const node = this.json.nodes[index];
            if (node.extensions?.KHR_node_visibility?.visible === false) return;
            const matrix = multiply(above, matrixOf(node));
            for (const primitive of this.json.meshes?.[node.mesh]?.primitives ?? [])
                calls.push({ node, primitive, matrix: 'skin' in node ? IDENTITY : matrix });
            node.children?.forEach((child) => visit(child, matrix));
        };
        this.json.scenes[this.json.scene ?? 0].nodes.forEach((index) => visit(index, IDENTITY));
        return calls;
    }

    /** Every triangle in world space, counter-clockwise from its front. */
    triangles() {
        return this.drawCalls().flatMap(({ node, primitive, matrix }) => {
            if ((primitive.mode ?? 4) < 4) return [];
            const [x, y, z, origin] = [0, 4, 8, 12].map((i) => matrix.slice(i, i + 3));
            const points = this.elements(primitive.attributes.POSITION).map((p) =>
                along(along(along(origin, x, p[0]), y, p[1]), z, p[2]),
            );
            const material = this.json.materials?.[primitive.material] ?? {};
            const chunk = node.extras?.bsp_chunk;
            const order = dot(cross(x, y), z) < 0 ? [0, 2, 1] : [0, 1, 2];
            return this.faces(primitive).map((face) => ({
                corners: order.map((i) => points[face[i]]),
                material,
                chunk,
            }));
        });
    }
}
