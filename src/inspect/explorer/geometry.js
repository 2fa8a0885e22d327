// Vectors, planes and convex polygons, in doubles and in the level's own units.

/** @typedef {readonly [number, number, number]} Vec */
/** @typedef {{normal: Vec, distance: number}} Plane Its front is where the normal points. */
/** @typedef {{min: Vec, max: Vec}} Box */
/** @typedef {Vec[]} Polygon Convex, and counter-clockwise from its front. */

/** @type {(component: (axis: number) => number) => Vec} */
export const vec = (component) => [component(0), component(1), component(2)];

/** @type {(numbers: ArrayLike<number>, first?: number) => Vec} */
export const vecAt = (numbers, first = 0) => [
    numbers[first],
    numbers[first + 1],
    numbers[first + 2],
];

/** @type {(a: Vec, b: Vec, times?: number) => Vec} */
export const add = (a, b, times = 1) => [
    a[0] + b[0] * times,
    a[1] + b[1] * times,
    a[2] + b[2] * times,
];

/** @type {(a: Vec, b: Vec) => Vec} */
export const subtract = (a, b) => add(a, b, -1);

/** @type {(a: Vec, factor: number) => Vec} */
export const scale = (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor];

/** @type {(a: Vec, b: Vec, share: number) => Vec} */
export const lerp = (a, b, share) => add(a, subtract(b, a), share);

/** @type {(a: Vec, b: Vec) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vec, b: Vec) => Vec} */
export const cross = (a, b) => [
    a[1] * b[2] - a[2] * b[1],
    a[2] * b[0] - a[0] * b[2],
    a[0] * b[1] - a[1] * b[0],
];

/** @type {(a: Vec) => number} */
export const length = (a) => Math.sqrt(dot(a, a));

/** @type {(a: Vec) => Vec} */
export function unit(a) {
    const size = length(a) || 1;
    return [a[0] / size, a[1] / size, a[2] / size];
}

/** @type {(axis: number) => Vec} */
export const axisVector = (axis) => vec((i) => (i === axis ? 1 : 0));

/** @type {(points: readonly Vec[]) => Vec} */
export const centreOf = (points) =>
    scale(
        points.reduce((sum, point) => add(sum, point)),
        1 / points.length,
    );

/**
 * How far a point is in front of a plane. The sums are grouped as libbspz groups them.
 * @type {(plane: Plane, point: Vec) => number}
 */
export const heightOver = ({ normal, distance }, point) =>
    normal[0] * point[0] + normal[1] * point[1] + (normal[2] * point[2] - distance);

/** @type {(plane: Plane) => Plane} */
export const flip = ({ normal, distance }) => ({ normal: scale(normal, -1), distance: -distance });

/** @type {(normal: Vec, point: Vec) => Plane} */
export const planeThrough = (normal, point) => ({ normal, distance: dot(normal, point) });

/** @type {(points: readonly Vec[]) => Box} */
export const boxAround = (points) => ({
    min: vec((axis) => points.reduce((least, point) => Math.min(least, point[axis]), Infinity)),
    max: vec((axis) => points.reduce((most, point) => Math.max(most, point[axis]), -Infinity)),
});

/** @type {(box: Box) => number} */
export const diagonal = (box) => length(subtract(box.max, box.min));

/** @type {(box: Box) => Vec} */
export const middle = (box) => lerp(box.min, box.max, 0.5);

/**
 * The six planes of a box, facing inward.
 * @type {(box: Box) => Plane[]}
 */
export const boxPlanes = (box) =>
    [0, 1, 2].flatMap((axis) => [
        planeThrough(axisVector(axis), box.min),
        flip(planeThrough(axisVector(axis), box.max)),
    ]);

/**
 * Along the polygon's normal, and twice as long as its area.
 * @type {(polygon: Polygon) => Vec}
 */
export function areaVector(polygon) {
    /** @type {Vec} */
    let sum = [0, 0, 0];
    for (let i = 2; i < polygon.length; i++)
        sum = add(
            sum,
            cross(subtract(polygon[i - 1], polygon[0]), subtract(polygon[i], polygon[0])),
        );
    return sum;
}

/**
 * The part of a polygon in front of a plane; empty if there is none. A corner within `slack` of the
 * plane counts as on it, and a polygon that lies in the plane is kept.
 * @type {(polygon: Polygon, plane: Plane, slack: number) => Polygon}
 */
export function clip(polygon, plane, slack) {
    const heights = polygon
        .map((point) => heightOver(plane, point))
        .map((height) => (Math.abs(height) > slack ? height : 0));
    if (heights.every((height) => height >= 0)) return polygon;
    if (heights.every((height) => height <= 0)) return [];
    /** @type {Polygon} */
    const kept = [];
    polygon.forEach((point, i) => {
        const next = (i + 1) % polygon.length;
        if (heights[i] >= 0) kept.push(point);
        if (heights[i] * heights[next] < 0)
            kept.push(lerp(point, polygon[next], heights[i] / (heights[i] - heights[next])));
    });
    return kept;
}

/**
 * How near a plane a corner must be to count as on it, among shapes that fill this box.
 * @type {(box: Box) => number}
 */
export const slackFor = (box) => diagonal(box) * 1e-8;

/**
 * The part of a plane that lies within a box and in front of all the limits.
 * @type {(plane: Plane, limits: Plane[], box: Box) => Polygon}
 */
export function section(plane, limits, box) {
    const centre = add(middle(box), plane.normal, -heightOver(plane, middle(box)));
    const across = axisVector(Math.abs(plane.normal[0]) < 0.5 ? 0 : 1);
    const u = scale(unit(cross(plane.normal, across)), diagonal(box));
    const v = cross(plane.normal, u);
    const huge = [add(centre, u), add(centre, v), subtract(centre, u), subtract(centre, v)];
    const slack = slackFor(box);
    return [...limits, ...boxPlanes(box)].reduce((part, limit) => clip(part, limit, slack), huge);
}

/**
 * The sides of the space that is within a box and in front of all the planes. They face inward.
 * @type {(planes: Plane[], box: Box) => Polygon[]}
 */
export const polyhedron = (planes, box) =>
    [...planes, ...boxPlanes(box)]
        .map((plane) => section(plane, planes, box))
        .filter((side) => side.length > 0);
