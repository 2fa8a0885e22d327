// The page's data: the level, the state of the interface, and what is derived from them.
// Every part of the page reads this one object.

import { boxAround, dot, subtract, unit, vecAt } from '#geometry';
import { framing, openingCut, overview, overviewFromAbove, poseAt } from '#camera';
import { colouringsOf } from '#colours';
import { layersOf } from '#layers';
import { look } from '#queries';
import { resolve } from '#selection';
import { cellOf, sidesOf } from '#shapes';
import { Store } from '#state';

/** @import {Vec} from '#geometry' */
/** @import {Level, Part} from '#level' */
/** @import {Sight} from '#queries' */
/** @import {State} from '#state' */

/** @type {(level: Level) => State} */
function openingState(level) {
    const { header } = level;
    const hasFaults = header.faults !== undefined || header.leak.length > 0;
    return {
        view: 'orbit',
        ...overview(level),
        cut: openingCut(level),
        colour: header.textures && header.atlas ? 'lit' : 'sector',
        layers: `edges,models${header.leak.length > 0 ? ',leak' : ''}`,
        tab: hasFaults ? 'faults' : 'selection',
        select: '',
        test: -1,
        eye: [],
        fov: 90,
        painted: -1,
        step: 0,
        candidate: -1,
    };
}

/**
 * The world's nodes, from the root down, one depth after another.
 * @type {(level: Level) => Part[]}
 */
function splitsOf(level) {
    const splits = level.roots.slice(0, 1).filter((root) => root.plane);
    for (const node of splits) splits.push(...node.children.filter((child) => child.plane));
    return splits;
}

export class Model {
    /** @param {Level} level */
    constructor(level) {
        this.level = level;
        this.colourings = colouringsOf(level);
        this.layers = layersOf(level);
        this.splits = splitsOf(level);
        /** By part: the step of the build that splits it. */
        this.stepOf = new Float64Array(level.parts.length).fill(Infinity);
        this.splits.forEach((node, step) => (this.stepOf[node.index] = step));

        this.store = new Store(openingState(level));
        this.selection = resolve(level, '');
        /** @type {Sight | null} From the frozen eye. */
        this.sight = null;
        // These watchers come first, so that all others find their results up to date.
        this.store.watch(['select'], ({ select }) => (this.selection = resolve(level, select)));
        this.store.watch(['eye', 'fov'], ({ eye, fov }) => {
            const isValid = eye.length > 0 && fov > 0 && fov < 180;
            this.sight = isValid ? look(level, vecAt(eye), vecAt(eye, 3), fov) : null;
        });
    }

    /** @returns {State} */
    get state() {
        return this.store.state;
    }

    /** @returns {number} The step of the build, within its range. */
    get step() {
        return Math.max(0, Math.min(Math.floor(this.state.step), this.splits.length));
    }

    /** @type {(layer: string) => boolean} */
    shows(layer) {
        return this.state.layers.split(',').includes(layer);
    }

    /** @param {string} key */
    select(key) {
        const staysInList = this.state.tab === 'faults' && key.startsWith('fault:');
        this.store.set({ select: key, test: -1, tab: staysInList ? 'faults' : 'selection' });
    }

    /** Moves the camera to the selection, and cuts away what is above it. */
    goToSelection() {
        const { level, selection } = this;
        const { kind, part, point, brush, faces } = selection;
        let points = faces.flatMap((face) => face.points);
        if (part && (kind === 'node' || kind === 'leaf')) points = cellOf(level, part).flat();
        else if (brush && kind === 'brush') points = sidesOf(level, brush).flat();
        else if (point && points.length === 0) points = [point];
        if (points.length > 0) this.goTo(points);
    }

    /** @param {Vec[]} points */
    goTo(points) {
        const { level, state } = this;
        const box = boxAround(points);
        const above = dot(box.max, level.up) + level.size / 60;
        const cut = above < dot(level.box.max, level.up) ? above : Infinity;
        this.store.set({
            ...framing(box, level.size / (level.faces.length > 100 ? 6 : 1)),
            view: state.view === 'top' ? 'top' : 'orbit',
            pitch: Math.min(state.pitch, -35),
            cut: level.header.isPlan ? this.store.defaults.cut : cut,
        });
    }

    /** @type {(eye: Vec, forward: Vec) => void} */
    standAt(eye, forward) {
        this.store.set({ view: 'fly', cut: Infinity, ...poseAt(this.level, eye, forward) });
    }

    /** @type {(eye: Vec, target: Vec) => void} */
    freezeEye(eye, target) {
        this.store.set({
            eye: [...eye, ...target].map((value) => Number(value.toPrecision(9))),
            painted: -1,
            tab: 'sight',
        });
    }

    lookThroughEye() {
        const { eye } = this.state;
        this.standAt(vecAt(eye), unit(subtract(vecAt(eye, 3), vecAt(eye))));
    }

    /** @param {string} view */
    showAll(view = this.state.view) {
        const { at, yaw, pitch, distance, cut } = this.store.defaults;
        const pose = { view: 'orbit', at, yaw, pitch, distance, cut };
        this.store.set(view === 'top' ? { ...pose, view, ...overviewFromAbove(this.level) } : pose);
    }
}
