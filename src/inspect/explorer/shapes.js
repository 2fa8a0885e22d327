// The polygons of things that the file stores only as planes: cells, splitters, brushes and hulls.

import { add, clip, flip, lerp, polyhedron, section, slackFor, vecAt } from '#geometry';
import { cellPlanes } from '#level';

/** @import {Box, Plane, Polygon, Vec} from '#geometry' */
/** @import {Brush, Level, Part} from '#level' */
/** @import {Frustum} from '#queries' */

/** @type {(box: Box, margin: number) => Box} */
const grown = ({ min, max }, margin) => ({
    min: add(min, [1, 1, 1], -margin),
    max: add(max, [1, 1, 1], margin),
});

/**
 * Where cells are cut off in pictures. The world's frame has more room than a picture needs.
 * @type {(level: Level, part: Part) => Box}
 */
function limitOf(level, part) {
    if (part.model > 0) return level.frameOf(part);
    return level.header.isPlan ? level.box : grown(level.box, level.size / 100);
}

/** @type {(level: Level, part: Part) => Polygon[]} */
export const cellOf = (level, part) => polyhedron(cellPlanes(part), limitOf(level, part));

/**
 * The part of a plane that lies within a node's or a leaf's cell.
 * @type {(level: Level, part: Part, plane: Plane) => Polygon}
 */
export const sectionOf = (level, part, plane) =>
    section(plane, cellPlanes(part), limitOf(level, part));

/**
 * A brush's sides, facing outward.
 * @type {(level: Level, brush: Brush) => Polygon[]}
 */
export const sidesOf = (level, brush) =>
    polyhedron(brush.planes, grown(level.box, level.size)).map((side) => [...side].reverse());

/** @type {(level: Level) => Polygon[]} */
export const portalsOf = (level) =>
    level.payload.records('portals', 2, ([first, count]) => level.polygon(first, count));

/**
 * The edges of a frustum out to a given distance, as four triangles.
 * @type {(frustum: Frustum, reach: number) => Polygon[]}
 */
export function pyramidOf({ eye, forward, right, up, spread }, reach) {
    const side = reach * spread;
    const rim = [
        [1, 1],
        [-1, 1],
        [-1, -1],
        [1, -1],
    ].map(([x, y]) => add(add(add(eye, forward, reach), right, x * side), up, y * side));
    return rim.map((corner, i) => [eye, corner, rim[(i + 1) % 4]]);
}

/**
 * The line along which a polygon crosses a height, or no points if it does not.
 * @type {(polygon: Polygon, axis: number, height: number) => Vec[]}
 */
export function contourOf(polygon, axis, height) {
    /** @type {Vec[]} */
    const ends = [];
    polygon.forEach((a, i) => {
        const b = polygon[(i + 1) % polygon.length];
        if (a[axis] < height !== b[axis] < height)
            ends.push(lerp(a, b, (height - a[axis]) / (b[axis] - a[axis])));
    });
    return ends;
}

/** A link of a clipnode to solid space. Any other negative link is to open space. */
const SOLID = -2;

/** Clipnodes may be shared, so a small hull can have very many paths. */
const MOST_HULL_STEPS = 5e6;

/**
 * The boundary of a clip hull's solid, facing the open space.
 * @type {(level: Level, roots: number[]) => Polygon[]}
 */
export function hullSurface(level, roots) {
    const box = grown(level.box, level.size / 4 + 128);
    const slack = 100 * slackFor(box);
    const planes = level.payload.table('hullPlanes', Float32Array);
    const clipnodes = level.payload.records('clipnodes', 3, ([i, front, back]) => ({
        plane: { normal: vecAt(planes, 4 * i), distance: planes[4 * i + 3] },
        front,
        back,
    }));
    let steps = 0;

    /**
     * Cuts a polygon into the parts that reach each leaf below a link.
     * @type {(polygon: Polygon, root: number) => [Polygon, boolean][]} Each, and whether it is in solid.
     */
    function filter(polygon, root) {
        /** @type {[Polygon, boolean][]} */
        const parts = [];
        /** @type {[Polygon, number][]} */
        const pending = [[polygon, root]];
        for (let next; steps++ < MOST_HULL_STEPS && (next = pending.pop());) {
            const [part, link] = next;
            if (part.length === 0) continue;
            if (link < 0) {
                parts.push([part, link === SOLID]);
                continue;
            }
            const { plane, front, back } = clipnodes[link];
            const ahead = clip(part, plane, slack);
            pending.push([ahead, front]);
            if (ahead !== part) pending.push([clip(part, flip(plane), slack), back]);
        }
        return parts;
    }

    /** @type {Polygon[]} */
    const surface = [];
    /** @type {[number, Plane[]][]} */
    const pending = roots.map((root) => [root, []]);
    for (let next; steps++ < MOST_HULL_STEPS && (next = pending.pop());) {
        const [link, limits] = next;
        if (link < 0) continue;
        const { plane, front, back } = clipnodes[link];
        for (const [part, solidInFront] of filter(section(plane, limits, box), front))
            for (const [piece, solidBehind] of filter(part, back))
                if (solidInFront !== solidBehind)
                    surface.push(solidBehind ? piece : [...piece].reverse());
        pending.push([front, [plane, ...limits]], [back, [flip(plane), ...limits]]);
    }
    return surface;
}
