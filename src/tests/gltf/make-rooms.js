// Usage: node make-rooms.js OUTPUT.gltf
// Four closed rooms in a row, crossed by carpets that are stored in each way that glTF allows.
import { writeFileSync } from 'node:fs';

const gltf = { asset: { version: '2.0' }, buffers: [], bufferViews: [], accessors: [] };

/** Each accessor has a buffer of its own. */
function accessor(array, componentType, type, more = {}) {
    const { byteLength } = array;
    const base64 = Buffer.from(array.buffer).toString('base64');
    const buffer =
        gltf.buffers.push({ byteLength, uri: `data:application/gltf-buffer;base64,${base64}` }) - 1;
    const bufferView = gltf.bufferViews.push({ buffer, byteLength }) - 1;
    const count = array.length / (type === 'VEC3' ? 3 : 1);
    return gltf.accessors.push({ bufferView, componentType, type, count, ...more }) - 1;
}

function positions(points) {
    const bound = (pick) => [0, 1, 2].map((axis) => pick(...points.map((point) => point[axis])));
    const bounds = { min: bound(Math.min), max: bound(Math.max) };
    return { POSITION: accessor(new Float32Array(points.flat()), 5126, 'VEC3', bounds) };
}

const range = (count) => Array.from({ length: count }, (_, i) => i);
const bytes = (list) => accessor(new Uint8Array(list), 5121, 'SCALAR');

const ribbon = (y, z) => range(82).map((i) => [(i >> 1) - 0.5, y, z + (i & 1)]);
const ribbonList = range(80).flatMap((i) => (i % 2 ? [i + 1, i, i + 2] : [i, i + 1, i + 2]));
const shared = bytes(ribbonList);
const inward = [
    0, 4, 1, 1, 4, 5, 2, 3, 6, 3, 7, 6, 0, 1, 2, 1, 3, 2, 4, 6, 5, 5, 6, 7, 0, 2, 4, 2, 6, 4, 1, 5,
    3, 3, 5, 7,
];
const corners = range(32).map((i) => [10 * (i >> 3) + 8 * (i & 1), 2 * (i & 2), 2 * (i & 4)]);
const fan = [[0, 0.5, 7], ...range(41).map((i) => [i, 0.5, 7.5])];

gltf.meshes = [
    [
        {
            attributes: positions(corners),
            indices: bytes(range(4).flatMap((room) => inward.map((i) => 8 * room + i))),
        },
    ],
    [
        { attributes: positions(ribbon(0.125, 0)), mode: 5 },
        { attributes: positions(ribbonList.map((i) => ribbon(0.25, 1)[i])) },
        { attributes: positions(ribbon(0.375, 2)), mode: 3 },
        { attributes: positions(fan), mode: 6 },
    ],
    [{ attributes: positions(ribbon(0.125, 3)), indices: shared }],
    [{ attributes: positions(ribbon(0.25, -5)), indices: shared }],
].map((primitives, material) => ({
    primitives: primitives.map((primitive) => ({ ...primitive, material })),
}));
gltf.materials = range(4).map((i) => ({
    pbrMetallicRoughness: { baseColorFactor: [i / 3, 1 - i / 3, i % 2, 1], metallicFactor: 0 },
    doubleSided: i === 2,
}));
gltf.nodes = [
    { name: 'Rooms', mesh: 0, children: [1], extras: { floor: 1 } },
    { name: 'Carpets', mesh: 1 },
    { name: 'Runner', mesh: 2 },
    { name: 'Mirrored', mesh: 3, scale: [1, 1, -1] },
];
gltf.scenes = [{ nodes: [0, 2, 3] }];
writeFileSync(process.argv[2], JSON.stringify(gltf));
