// The 3D view: keeps its canvases and legend up to date, and turns a click into a selection.

import { dot, subtract } from '#geometry';
import { Camera } from '#camera';
import { css, theme } from '#colours';
import { byId, element, fill } from '#dom';
import { drawMarks } from '#overlay';
import { pictureOf } from '#picture';
import { pick } from '#queries';
import { HIDDEN, Renderer } from '#renderer';
import { keyOfFace, keyOfPart } from '#selection';

/** @import {Colour} from '#colours' */
/** @import {Model} from '#model' */

/** How near an entity's marker a click must be, in pixels. */
const MARKER_REACH = 8;

/** @type {(colour: Colour) => HTMLElement} */
export function swatch(colour) {
    const made = element('i', { className: 'swatch' });
    made.style.background = css(colour);
    return made;
}

export class View {
    /** @param {Model} model */
    constructor(model) {
        this.model = model;
        this.area = byId('view', HTMLElement);
        this.scene = byId('scene', HTMLCanvasElement);
        this.overlay = byId('overlay', HTMLCanvasElement);
        this.frameRequest = 0;
        this.picture = pictureOf(model);
        this.renderer = this.makeRenderer();

        const { store } = model;
        store.watch(
            [
                'view',
                'cut',
                'colour',
                'layers',
                'tab',
                'select',
                'test',
                'eye',
                'fov',
                'painted',
                'step',
                'candidate',
            ],
            () => this.recolour(),
        );
        store.watch(['at', 'yaw', 'pitch', 'distance'], () => this.requestFrame());
        new ResizeObserver(() => this.fitCanvases() && this.requestFrame()).observe(this.area);
        matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () =>
            this.recolour(),
        );
        // A browser restores a lost context only if the default is prevented.
        this.scene.addEventListener('webglcontextlost', (event) => event.preventDefault());
        this.scene.addEventListener('webglcontextrestored', () => {
            this.renderer = this.makeRenderer();
            this.requestFrame();
        });
    }

    /** @returns {Renderer | null} */
    makeRenderer() {
        const gl = this.scene.getContext('webgl2');
        byId('no-webgl', HTMLElement).hidden = gl !== null;
        byId('legend', HTMLElement).hidden = gl === null;
        return gl && new Renderer(gl, this.model.level);
    }

    /** @returns {Camera} */
    get camera() {
        const { clientWidth, clientHeight } = this.area;
        return new Camera(this.model.level, this.model.state, {
            width: clientWidth || 1,
            height: clientHeight || 1,
        });
    }

    recolour() {
        this.picture = pictureOf(this.model);
        const entries = this.picture.legend.map(({ colours, text }) =>
            element('li', {}, element('span', {}, ...colours.map(swatch)), text),
        );
        fill(byId('legend', HTMLElement), ...entries);
        this.requestFrame();
    }

    requestFrame() {
        this.area.ariaBusy = 'true';
        this.frameRequest ||= requestAnimationFrame(() => {
            this.frameRequest = 0;
            this.draw();
            this.area.ariaBusy = 'false';
        });
    }

    /** @returns {boolean} Whether their size changed, which clears them. */
    fitCanvases() {
        const width = Math.round(this.area.clientWidth * devicePixelRatio);
        const height = Math.round(this.area.clientHeight * devicePixelRatio);
        if (this.scene.width === width && this.scene.height === height) return false;
        for (const canvas of [this.scene, this.overlay]) Object.assign(canvas, { width, height });
        return true;
    }

    draw() {
        const { camera, picture, renderer } = this;
        const context = this.overlay.getContext('2d');
        if (!renderer || !context) return;
        this.fitCanvases();
        renderer.draw(picture, camera, this.model.state.cut);
        context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
        drawMarks(context, camera, picture.marks, theme());
    }

    /**
     * The key of what is under a pixel; empty if nothing is.
     * @type {(x: number, y: number) => string}
     */
    keyAt(x, y) {
        const { camera, model } = this;
        const { level, state } = model;
        const entity = level.header.entities.findIndex(({ origin }) => {
            if (!model.shows('entities') || !origin || dot(origin, level.up) > state.cut)
                return false;
            const [left, top] = camera.project(origin);
            return (
                dot(subtract(origin, camera.eye), camera.forward) > camera.near &&
                Math.hypot(left - x, top - y) < MARKER_REACH
            );
        });
        if (entity >= 0) return `entity:${entity}`;

        const hit = pick(
            level,
            camera.rayThrough(x, y),
            (face, point) =>
                this.picture.colours[4 * face.index + 3] !== HIDDEN &&
                dot(point, level.up) <= state.cut,
        );
        if (!hit) return '';
        return hit.face.number < 0
            ? keyOfPart(level, hit.face.holder)
            : keyOfFace(hit.face, hit.point);
    }
}
