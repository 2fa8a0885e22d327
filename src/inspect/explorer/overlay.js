// Draws outlines, markers and labels over the picture. Nothing hides them, so they show through walls.

import { add, clip, heightOver, lerp, planeThrough } from '#geometry';
import { css } from '#colours';

/** @import {Camera} from '#camera' */
/** @import {Colour} from '#colours' */
/** @import {Polygon, Vec} from '#geometry' */

/**
 * @typedef {object} Mark
 * @property {Colour} colour
 * @property {Polygon[]} [polygons]
 * @property {Vec[][]} [lines] Each runs through its points.
 * @property {{at: Vec, label?: string}[]} [points]
 * @property {number} [width] Of the lines, or the radius of the points, in pixels.
 * @property {number} [fill] The opacity of the polygons.
 * @property {boolean} [dashed]
 */

/** @type {(context: CanvasRenderingContext2D, camera: Camera, marks: Mark[], theme: {paper: Colour, ink: Colour}) => void} */
export function drawMarks(context, camera, marks, { paper, ink }) {
    const near = planeThrough(camera.forward, add(camera.eye, camera.forward, camera.near));

    /** @type {(points: Vec[]) => void} */
    const trace = (points) =>
        points.forEach((point, i) => context[i ? 'lineTo' : 'moveTo'](...camera.project(point)));

    /** @type {(a: Vec, b: Vec) => void} */
    function traceSegment(a, b) {
        const [from, to] = [heightOver(near, a), heightOver(near, b)];
        const crossing = () => lerp(a, b, from / (from - to));
        if (from >= 0 || to >= 0) trace([from < 0 ? crossing() : a, to < 0 ? crossing() : b]);
    }

    /** @type {(at: Vec, label: string | undefined, radius: number) => void} */
    function drawPoint(at, label, radius) {
        const [x, y] = camera.project(at);
        context.beginPath();
        context.arc(x, y, radius, 0, 2 * Math.PI);
        context.stroke();
        context.fill();
        if (!label) return;
        context.textAlign = radius ? 'left' : 'center';
        const left = x + (radius && radius + 5);
        context.strokeText(label, left, y);
        context.save();
        context.fillStyle = css(ink);
        context.fillText(label, left, y);
        context.restore();
    }

    context.clearRect(0, 0, camera.size.width, camera.size.height);
    Object.assign(context, {
        lineJoin: 'round',
        lineCap: 'round',
        textBaseline: 'middle',
        font: '600 13px system-ui, sans-serif',
    });
    for (const {
        colour,
        polygons = [],
        lines = [],
        points = [],
        width = 1.5,
        fill = 0,
        dashed,
    } of marks) {
        Object.assign(context, {
            strokeStyle: css(colour),
            fillStyle: css(colour, fill),
            lineWidth: width,
        });
        context.setLineDash(dashed ? [5, 5] : []);
        for (const polygon of polygons) {
            context.beginPath();
            trace(clip(polygon, near, 0));
            context.closePath();
            if (fill) context.fill();
            context.stroke();
        }
        context.beginPath();
        for (const line of lines) line.slice(1).forEach((point, i) => traceSegment(line[i], point));
        context.stroke();

        Object.assign(context, { strokeStyle: css(paper), fillStyle: css(colour), lineWidth: 3 });
        context.setLineDash([]);
        for (const { at, label } of points)
            if (heightOver(near, at) > 0) drawPoint(at, label, width);
    }
}
