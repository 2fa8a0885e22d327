// The camera: where it stands for a state, how it projects, and the states that frame things.

import {
    add,
    areaVector,
    axisVector,
    boxAround,
    cross,
    diagonal,
    dot,
    length,
    middle,
    scale,
    subtract,
    unit,
    vecAt,
} from '#geometry';
import { isOpen } from '#level';
import { locate } from '#queries';

/** @import {Box, Vec} from '#geometry' */
/** @import {Level} from '#level' */
/** @import {State} from '#state' */

/** @typedef {Pick<State, 'at' | 'yaw' | 'pitch' | 'distance'>} Pose */

const RADIANS = Math.PI / 180;

/** The tangent of half the vertical field of view. It is wider indoors. */
const SPREAD = { outside: 0.36, inside: 0.75 };

/** How far above a Quake player's origin the eye is. */
const EYE_HEIGHT = 22;

/** @type {(level: Level, yaw: number, pitch: number) => Vec} */
export function direction(level, yaw, pitch) {
    const east = axisVector(0);
    const ahead = add(
        scale(east, Math.cos(yaw * RADIANS)),
        cross(level.up, east),
        Math.sin(yaw * RADIANS),
    );
    return add(scale(ahead, Math.cos(pitch * RADIANS)), level.up, Math.sin(pitch * RADIANS));
}

export class Camera {
    /**
     * @param {Level} level
     * @param {State} state
     * @param {{width: number, height: number}} size Of the picture.
     */
    constructor(level, state, size) {
        this.isParallel = state.view === 'top';
        const [yaw, pitch] = this.isParallel ? [90, -90] : [state.yaw, state.pitch];
        this.size = size;
        this.forward = direction(level, yaw, pitch);
        this.right = direction(level, yaw - 90, 0);
        this.up = cross(this.right, this.forward);

        const at = vecAt(state.at);
        const room = length(subtract(at, middle(level.box))) + 2 * level.size;
        this.eye = add(at, this.forward, this.isParallel ? -room : -state.distance);
        this.near = state.view === 'orbit' ? state.distance / 100 : level.size / 5000;
        this.far = 2 * room + state.distance;

        // The field of view spans the shorter side of the picture.
        const spread = state.view === 'fly' ? SPREAD.inside : SPREAD.outside;
        const half = Math.min(size.width, size.height) / 2;
        /** Pixels for each unit at the point in the middle. */
        this.zoom = half / (spread * state.distance);
        this.focus = this.isParallel ? this.zoom : half / spread;
    }

    /**
     * In pixels from the top left. The point must be beyond the near plane.
     * @type {(point: Vec) => [number, number]}
     */
    project(point) {
        const offset = subtract(point, this.eye);
        const factor = this.focus / (this.isParallel ? 1 : dot(offset, this.forward));
        return [
            this.size.width / 2 + dot(offset, this.right) * factor,
            this.size.height / 2 - dot(offset, this.up) * factor,
        ];
    }

    /** @type {(x: number, y: number) => {from: Vec, along: Vec}} */
    rayThrough(x, y) {
        const sideways = add(
            scale(this.right, (x - this.size.width / 2) / this.focus),
            this.up,
            (this.size.height / 2 - y) / this.focus,
        );
        return this.isParallel
            ? { from: add(this.eye, sideways), along: this.forward }
            : { from: this.eye, along: unit(add(this.forward, sideways)) };
    }

    /**
     * The matrix, by rows, from points relative to `origin` to clip space.
     * @type {(origin: Vec) => number[]}
     */
    matrix(origin) {
        const { near, far, focus, size } = this;
        /** @type {(axis: Vec, factor: number, offset?: number) => number[]} */
        const row = (axis, factor, offset = 0) => [
            ...scale(axis, factor),
            dot(axis, subtract(origin, this.eye)) * factor + offset,
        ];
        const depth = this.isParallel
            ? [...row(this.forward, 2 / far, -1), 0, 0, 0, 1]
            : [
                  ...row(
                      this.forward,
                      (far + near) / (far - near),
                      (2 * far * near) / (near - far),
                  ),
                  ...row(this.forward, 1),
              ];
        return [
            ...row(this.right, (2 * focus) / size.width),
            ...row(this.up, (2 * focus) / size.height),
            ...depth,
        ];
    }
}

/**
 * The centre and distance from which a box fills the picture.
 * @type {(box: Box, leastSize: number) => Pick<State, 'at' | 'distance'>}
 */
export const framing = (box, leastSize) => ({
    at: [...middle(box)],
    distance: (0.5 * Math.max(diagonal(box), leastSize)) / SPREAD.outside,
});

/**
 * A view from above at a slant, as near as shows all the level in a square picture.
 * @type {(level: Level) => Pose}
 */
export function overview(level) {
    const [yaw, pitch] = [70, -55];
    const forward = direction(level, yaw, pitch);
    const right = direction(level, yaw - 90, 0);
    const up = cross(right, forward);
    const spread = 0.9 * SPREAD.outside;
    const points =
        level.faces.length > 0
            ? level.faces.flatMap((face) => face.points)
            : [level.box.min, level.box.max];
    /** @type {(sideways: Vec) => number} How far out a side of the frustum must be. */
    const reach = (sideways) => {
        const outward = add(sideways, forward, -spread);
        return points.reduce((most, point) => Math.max(most, dot(outward, point)), -Infinity);
    };
    const [east, west, north, south] = [right, scale(right, -1), up, scale(up, -1)].map(reach);
    const depth = dot(middle(level.box), forward);
    return {
        at: [...add(add(scale(right, (east - west) / 2), up, (north - south) / 2), forward, depth)],
        yaw,
        pitch,
        distance: depth + Math.max(east + west, north + south) / (2 * spread) || 1,
    };
}

/** @type {(level: Level) => Pick<State, 'at' | 'distance'>} */
export function overviewFromAbove({ box, header }) {
    const sides = subtract(box.max, box.min).filter((_, axis) => axis !== header.up);
    return { at: [...middle(box)], distance: (0.55 * Math.max(...sides)) / SPREAD.outside || 1 };
}

/** @type {(level: Level, eye: Vec, forward: Vec) => Pose} */
export function poseAt(level, eye, forward) {
    const distance = level.size / 50;
    const north = direction(level, 90, 0);
    return {
        at: [...add(eye, forward, distance)],
        yaw: Math.atan2(dot(forward, north), forward[0]) / RADIANS,
        pitch: Math.asin(Math.max(-1, Math.min(1, dot(forward, level.up)))) / RADIANS,
        distance,
    };
}

/**
 * A good place to stand: a player's start, or else above the middle of the widest open floor.
 * @type {(level: Level) => {eye: Vec, forward: Vec}}
 */
export function startOf(level) {
    const { entities } = level.header;
    const single = entities.findIndex(
        (entity, i) => entity.origin && level.entityValue(i, 'classname') === 'info_player_start',
    );
    const player = single >= 0 ? single : entities.findIndex((entity) => entity.isPlayer);
    const origin = entities[player]?.origin;
    if (origin) {
        const raised = add(origin, level.up, EYE_HEIGHT);
        const yaw = parseFloat(level.entityValue(player, 'angle') ?? '') || 0;
        return {
            eye: isOpen(locate(level, raised).contents) ? raised : origin,
            forward: direction(level, yaw, 0),
        };
    }
    let widest = { area: 0, point: middle(level.box) };
    for (const { points } of level.faces) {
        const area = dot(areaVector(points), level.up);
        if (area > widest.area) widest = { area, point: middle(boxAround(points)) };
    }
    return { eye: eyeAbove(level, widest.point, level.up), forward: direction(level, 90, 0) };
}

/**
 * Where an eye would be for someone at a point of a surface.
 * @type {(level: Level, point: Vec, normal: Vec) => Vec}
 */
export function eyeAbove(level, point, normal) {
    const { min, max } = level.box;
    const tallest = level.header.entities.length > 0 ? 2 * EYE_HEIGHT : level.size / 20;
    let height = Math.min(tallest, dot(subtract(max, min), level.up) / 2 || tallest);
    for (
        let tries = 0;
        tries < 8 && !isOpen(locate(level, add(point, normal, height)).contents);
        tries++
    )
        height /= 2;
    return add(point, normal, height);
}

/**
 * A Doom level's walls reach from its lowest floor to its highest ceiling, and would hide the floor.
 * @type {(level: Level) => number}
 */
function lowWalls({ box, up, size, faces }) {
    const cut = Math.ceil(dot(box.min, up) + size / Math.sqrt(faces.length) / 2);
    return faces.length > 100 && cut < dot(box.max, up) ? cut : Infinity;
}

/**
 * A height cut that takes the roof off. A hollow level needs none, since only the fronts of faces
 * are drawn and its ceilings face down.
 * @type {(level: Level) => number}
 */
export function openingCut(level) {
    if (level.header.isPlan) return lowWalls(level);
    if (level.header.isHollow) return Infinity;
    const flats = level.faces
        .map(({ points }) => ({
            area: dot(areaVector(points), level.up),
            height: dot(middle(boxAround(points)), level.up),
        }))
        .sort((a, b) => a.height - b.height);

    /** @type {(sign: number, share: number) => {total: number, height: number}} */
    const quantile = (sign, share) => {
        const chosen = flats.filter(({ area }) => area * sign > 0);
        const total = chosen.reduce((sum, { area }) => sum + area * sign, 0);
        let sum = 0;
        return {
            total,
            height: chosen.find(({ area }) => (sum += area * sign) >= total * share)?.height ?? 0,
        };
    };
    const floors = quantile(1, 0.25);
    const ceilings = quantile(-1, 0.75);
    const isRoofed = ceilings.total > floors.total / 4 && ceilings.height > floors.height;
    return isRoofed ? floors.height + 0.8 * (ceilings.height - floors.height) : Infinity;
}
