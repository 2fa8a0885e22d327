// Usage: node rays.js FILE.glb RAYS [EYES.json]
// Casts rays at a .glb as an engine would draw it, and counts the first hits that lie in a culled
// chunk. Prints that as JSON, with the mean share of triangles culled at the given eyes, or else at
// eyes above the floors. With LEVEL set to a map's .bspz, no ray starts in its solid.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

import { openViewCells } from '../../example/culling.js';
import { along, cross, dot, Model, sub } from './model.js';

const RAYS_AN_EYE = 100;
const LEAF_SIZE = 4;

const [path, rayCount, eyesPath] = process.argv.slice(2);
const model = new Model(path);
const bsp = model.json.extras.bsp;
const viewFrom = openViewCells(bsp);
const triangles = model.triangles().map((triangle) => {
    const [a, b, c] = triangle.corners;
    const [u, v] = [sub(b, a), sub(c, a)];
    const { alphaMode = 'OPAQUE', doubleSided = false } = triangle.material;
    const normal = cross(u, v);
    const { corners, chunk } = triangle;
    return { corners, chunk, a, u, v, normal, doubleSided, opaque: alphaMode === 'OPAQUE' };
});

let state = 1;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
const pick = (list) => list[Math.floor(random() * list.length)];

function boxOf(list) {
    const box = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
    for (const { corners } of list) {
        for (const corner of corners) {
            for (let i = 0; i < 3; i++) {
                box.min[i] = Math.min(box.min[i], corner[i]);
                box.max[i] = Math.max(box.max[i], corner[i]);
            }
        }
    }
    return box;
}

function bvhOf(list) {
    const { min, max } = boxOf(list);
    if (list.length <= LEAF_SIZE) return { min, max, list, halves: null, axis: 0 };
    const size = sub(max, min);
    const axis = size.indexOf(Math.max(...size));
    const centre = ({ corners: [a, b, c] }) => a[axis] + b[axis] + c[axis];
    const sorted = list.toSorted((a, b) => centre(a) - centre(b));
    const half = list.length >> 1;
    const halves = [bvhOf(sorted.slice(0, half)), bvhOf(sorted.slice(half))];
    return { min, max, list: null, halves, axis };
}

const bvh = bvhOf(triangles);
const extent = Math.max(...sub(bvh.max, bvh.min));

/** Written out in scalars, since a million rays spend their time here. */
function distanceTo({ a, u, v, normal, doubleSided }, eye, way) {
    const facing = -dot(normal, way);
    if (facing === 0 || (facing < 0 && !doubleSided)) return Infinity;
    const x = eye[0] - a[0];
    const y = eye[1] - a[1];
    const z = eye[2] - a[2];
    const p = y * way[2] - z * way[1];
    const q = z * way[0] - x * way[2];
    const r = x * way[1] - y * way[0];
    const s = (v[0] * p + v[1] * q + v[2] * r) / facing;
    const t = -(u[0] * p + u[1] * q + u[2] * r) / facing;
    const distance = (x * normal[0] + y * normal[1] + z * normal[2]) / facing;
    return s >= 0 && t >= 0 && s + t <= 1 && distance > 0 ? distance : Infinity;
}

/** The triangles that a ray meets, up to the first opaque one. */
function cast(eye, way) {
    let end = Infinity;
    const hits = [];
    for (const pending = [bvh]; pending.length > 0;) {
        const { min, max, list, halves, axis } = pending.pop();
        let enters = 0;
        let leaves = end;
        for (let i = 0; i < 3; i++) {
            const low = (min[i] - eye[i]) / way[i];
            const high = (max[i] - eye[i]) / way[i];
            enters = Math.max(enters, Math.min(low, high));
            leaves = Math.min(leaves, Math.max(low, high));
        }
        if (enters > leaves * (1 + 1e-12)) continue;
        if (halves) {
            pending.push(halves[+(way[axis] > 0)], halves[+(way[axis] <= 0)]);
            continue;
        }
        for (const triangle of list) {
            const distance = distanceTo(triangle, eye, way);
            if (distance === Infinity || distance > end) continue;
            hits.push({ triangle, distance });
            if (triangle.opaque) end = distance;
        }
    }
    return hits.filter(({ distance }) => distance <= end);
}

function pointOn({ a, u, v }) {
    const [s, t] = [random(), random()];
    return s + t <= 1 ? along(along(a, u, s), v, t) : along(along(a, u, 1 - s), v, 1 - t);
}

let floorArea = 0;
const floors = triangles
    .filter(({ normal }) => normal[1] > 0.7 * Math.hypot(...normal))
    .map((triangle) => ({ triangle, upTo: (floorArea += Math.hypot(...triangle.normal)) }));

function eyeAboveFloor() {
    const area = random() * floorArea;
    const floor = floors.find(({ upTo }) => upTo >= area)?.triangle ?? pick(triangles);
    return along(pointOn(floor), [0, extent, 0], 0.005 + 0.025 * random());
}

const eyeAnywhere = () => bsp.min.map((low, i) => low + random() * (bsp.max[i] - low));

function outsideSolid(eyes) {
    if (!process.env.LEVEL) return eyes;
    const input = eyes.map(([x, y, z]) => `locate ${x} ${-z} ${y}\n`).join('');
    const places = execFileSync('bsp-query', [process.env.LEVEL], {
        input,
        encoding: 'utf8',
    }).split('\n');
    return eyes.filter((_, i) => JSON.parse(places[i]).contents !== 'solid');
}

/** Half the eyes are above floors, and half anywhere. Half the rays are aimed at some triangle. */
function castAll() {
    const counts = { rays: 0, hits: 0, lost: 0 };
    const length = rayCount / RAYS_AN_EYE;
    const eyes = Array.from({ length }, (_, i) => (i % 2 ? eyeAboveFloor() : eyeAnywhere()));
    for (const eye of outsideSolid(eyes)) {
        const sees = viewFrom(eye);
        for (let j = 0; j < RAYS_AN_EYE; j++, counts.rays++) {
            const way = j % 2 ? sub(pointOn(pick(triangles)), eye) : eye.map(() => random() - 0.5);
            const hits = cast(eye, way);
            counts.hits += hits.length > 0;
            counts.lost += hits.some(({ triangle: { chunk } }) => chunk >= 0 && !sees(chunk));
        }
    }
    return counts;
}

function shareCulled(eyes) {
    const sizes = new Map();
    for (const { chunk } of triangles)
        if (chunk >= 0) sizes.set(chunk, (sizes.get(chunk) ?? 0) + 1);
    let culled = 0;
    for (const sees of eyes.map(viewFrom))
        for (const [chunk, size] of sizes) culled += sees(chunk) ? 0 : size;
    return culled / eyes.length / triangles.length;
}

const eyes = eyesPath
    ? JSON.parse(readFileSync(eyesPath, 'utf8'))
    : Array.from({ length: 1000 }, eyeAboveFloor);
console.log(
    JSON.stringify({ triangles: triangles.length, culled: shareCulled(eyes), ...castAll() }),
);
