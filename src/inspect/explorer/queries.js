// Locating, ordering and culling, by the same rules as bsp-query; and picking.

import {
    add,
    axisVector,
    cross,
    dot,
    heightOver,
    length,
    planeThrough,
    scale,
    subtract,
    unit,
} from '#geometry';
import { isOpen } from '#level';

/** @import {Plane, Vec} from '#geometry' */
/** @import {Face, Level, Part} from '#level' */

/**
 * @typedef {object} Test One comparison of a point with a plane.
 * @property {Part} part A node, or the leaf whose wall the plane is.
 * @property {Plane} plane
 * @property {number} height
 * @property {boolean} inFront
 *
 * @typedef {{leaf: Part, cluster: number, contents: string, tests: Test[]}} Location
 * @typedef {{eye: Vec, forward: Vec, right: Vec, up: Vec, spread: number}} Frustum A square one.
 * @typedef {'drawn' | 'pvs' | 'frustum' | 'back'} Fate Why a face is drawn or not.
 *
 * @typedef {object} Sight
 * @property {Frustum} frustum
 * @property {Location} location Of the eye.
 * @property {(cluster: number) => boolean} sees
 * @property {Map<Face, Fate>} fates For each face of the world.
 * @property {Face[]} order The drawn faces, far to near.
 */

/** @type {(level: Level, point: Vec, model?: number) => Location} */
export function locate(level, point, model = 0) {
    /** @type {Test[]} */
    const tests = [];
    /** @type {(part: Part, plane: Plane) => boolean} */
    const isInFront = (part, plane) => {
        const height = heightOver(plane, point);
        const inFront = height >= -level.header.rounding;
        tests.push({ part, plane, height, inFront });
        return inFront;
    };

    let leaf = level.roots[model];
    while (leaf.plane) leaf = leaf.children[isInFront(leaf, leaf.plane) ? 0 : 1];
    const wall = leaf.walls.find(
        ({ plane, behind }) => behind !== leaf.contents && !isInFront(leaf, plane),
    );
    const { min, max } = level.frameOf(leaf);
    const inFrame = point.every((value, axis) => value >= min[axis] && value <= max[axis]);
    const hasCluster = inFrame && (!wall || isOpen(wall.behind));
    return {
        leaf,
        cluster: hasCluster ? leaf.cluster : -1,
        contents: wall?.behind ?? leaf.contents,
        tests,
    };
}

/**
 * Of an acute angle, rounded just as common/geometry/angle.c rounds it. Corners often lie exactly on
 * a frustum of 90 degrees, where the last bit decides whether their face is kept.
 * @type {(degrees: number) => number}
 */
function tangent(degrees) {
    const isSteep = degrees >= 45;
    const radians = (isSteep ? degrees - 90 : degrees) * (Math.PI / 180);
    const square = radians * radians;
    let [cosine, sine] = [1, 1];
    for (let power = 18; power > 0; power -= 2) {
        cosine = 1 - (cosine * square) / (power * (power - 1));
        sine = 1 - (sine * square) / (power * (power + 1));
    }
    return isSteep ? cosine / -(sine * radians) : (sine * radians) / cosine;
}

/** @type {(level: Level, eye: Vec, target: Vec, degrees: number) => Frustum} */
function frustumOf(level, eye, target, degrees) {
    const forward = unit(subtract(target, eye));
    const sideways = cross(forward, level.up);
    const right = unit(length(sideways) < 1e-6 ? cross(forward, axisVector(0)) : sideways);
    return {
        eye,
        forward,
        right,
        up: cross(right, forward),
        spread: tangent(degrees / 2),
    };
}

/** @type {(frustum: Frustum) => Plane[]} */
const frustumPlanes = ({ eye, forward, right, up, spread }) => [
    planeThrough(forward, eye),
    ...[right, scale(right, -1), up, scale(up, -1)].map((inward) =>
        planeThrough(unit(add(inward, forward, spread)), eye),
    ),
];

/**
 * All faces of the world, far to near: at each node the far side, the node, then the near side.
 * @type {(level: Level, eye: Vec) => Face[]}
 */
function backToFront(level, eye) {
    const { tree, rounding } = level.header;
    /** @type {Set<Face>} Quake 3 lists a face in each leaf that it touches; the first counts. */
    const order = new Set();
    /** @type {(Part | Face[])[]} */
    const pending = [level.roots[0]];
    for (let next; (next = pending.pop());) {
        if (Array.isArray(next)) {
            for (const face of next) order.add(face);
        } else if (next.plane) {
            const near = heightOver(next.plane, eye) < -rounding ? 1 : 0;
            pending.push(next.children[near], next.faces, next.children[1 - near]);
        } else if (tree === 'sector') {
            pending.push(next.faces);
        }
    }
    return [...order];
}

/** @type {(level: Level, eye: Vec, target: Vec, degrees: number) => Sight} */
export function look(level, eye, target, degrees) {
    const frustum = frustumOf(level, eye, target, degrees);
    const planes = frustumPlanes(frustum);
    const location = locate(level, eye);
    const row = level.seenFrom(isOpen(location.contents) ? location.cluster : -1);

    /** @type {(face: Face) => Fate} */
    const fateOf = (face) => {
        if (heightOver(face.plane, eye) <= level.header.rounding) return 'back';
        if (planes.some((plane) => face.points.every((point) => heightOver(plane, point) < 0)))
            return 'frustum';
        return !row || face.leaves.some((leaf) => row(leaf.cluster)) ? 'drawn' : 'pvs';
    };
    const all = backToFront(level, eye);
    const fates = new Map(all.map((face) => [face, fateOf(face)]));
    return {
        frustum,
        location,
        sees: row ?? (() => true),
        fates,
        order: all.filter((face) => fates.get(face) === 'drawn'),
    };
}

/**
 * The first face whose front a ray meets, among the hits that `counts` accepts.
 * @param {Level} level
 * @param {{from: Vec, along: Vec}} ray
 * @param {(face: Face, point: Vec) => boolean} counts
 * @returns {{face: Face, point: Vec} | null}
 */
export function pick(level, { from, along }, counts) {
    let nearest = Infinity;
    let hit = null;
    for (const face of level.faces) {
        const { plane, points } = face;
        const approach = -dot(plane.normal, along);
        const distance = heightOver(plane, from) / approach;
        if (approach <= 0 || distance < 0 || distance >= nearest) continue;
        const point = add(from, along, distance);
        const isInside = points.every((corner, i) => {
            const edge = subtract(points[(i + 1) % points.length], corner);
            return dot(cross(edge, subtract(point, corner)), plane.normal) >= 0;
        });
        if (isInside && counts(face, point)) [nearest, hit] = [distance, { face, point }];
    }
    return hit;
}
