// Decides what the view shows for a state: the colour of each face, the marks, and the legend.

import { centreOf, dot, vecAt } from '#geometry';
import { PALETTE, distinct, mix, theme } from '#colours';
import { holds } from '#level';
import { locate } from '#queries';
import { FLAT, HIDDEN, TEXTURED } from '#renderer';
import { cellOf, contourOf, pyramidOf, sectionOf, sidesOf } from '#shapes';

/** @import {Colour, Colouring, LegendEntry} from '#colours' */
/** @import {Plane, Polygon} from '#geometry' */
/** @import {Face, Level, Part} from '#level' */
/** @import {Model} from '#model' */
/** @import {Mark} from '#overlay' */
/** @import {Sight} from '#queries' */

/**
 * @typedef {object} Picture
 * @property {Uint8Array} colours Four bytes for each face.
 * @property {boolean} textures
 * @property {boolean} light
 * @property {boolean} edges
 * @property {{polygons: Polygon[], colour: Colour, opacity: number, bothSides: boolean}[]} layers
 * @property {Mark[]} marks
 * @property {LegendEntry[]} legend
 *
 * @typedef {object} Emphasis What the open tab adds to the plain picture.
 * @property {(face: Face) => Colour | 'hidden' | undefined} colourOf Undefined leaves it as it is.
 * @property {Mark[]} marks
 * @property {LegendEntry[]} legend
 * @property {boolean} [coloursAll] Whether no face is left as it is.
 */

/** Beyond these numbers, labels and earlier splitters would only be clutter. */
const MOST_LABELS = 40;
const MOST_EARLIER_SPLITS = 24;

/** @type {(colour: Colour, text: string) => LegendEntry} */
const entry = (colour, text) => ({ colours: [colour], text });

/** @type {(colour: Colour) => Colour} */
const soft = (colour) => mix(colour, [255, 255, 255], 0.4);

/** @type {(level: Level, part: Part, plane: Plane, colour: Colour) => Mark} */
const planeMark = (level, part, plane, colour) => ({
    colour,
    polygons: [sectionOf(level, part, plane)],
    fill: 0.22,
    width: 2.5,
});

/** @type {(level: Level, node: Part, splitter: Plane) => Emphasis} */
function splitEmphasis(level, node, splitter) {
    const [front, back] = node.children;
    const { faded } = theme();
    return {
        coloursAll: true,
        colourOf: ({ holder }) => {
            if (!holds(node, holder)) return faded;
            return holder === node
                ? PALETTE.chosen
                : soft(holds(front, holder) ? PALETTE.front : PALETTE.back);
        },
        marks: [
            { colour: PALETTE.front, polygons: cellOf(level, front) },
            { colour: PALETTE.back, polygons: cellOf(level, back) },
            planeMark(level, node, splitter, PALETTE.chosen),
        ],
        legend: [
            entry(PALETTE.chosen, 'Splitter, and faces in it'),
            entry(PALETTE.front, 'Cell in front'),
            entry(PALETTE.back, 'Cell behind'),
        ],
    };
}

/** @type {(model: Model) => Emphasis} */
function selectionEmphasis({ level, selection, state }) {
    const { kind, part, point, brush, faces, title } = selection;
    /** @type {Mark} */
    const dotMark = {
        colour: kind === 'fault' ? PALETTE.fault : PALETTE.chosen,
        points: point ? [{ at: point, label: title }] : [],
        width: 5,
    };
    const test = point && part && locate(level, point, part.model).tests[state.test];
    if (test?.part.plane) {
        const split = splitEmphasis(level, test.part, test.plane);
        return { ...split, marks: [...split.marks, dotMark] };
    }
    if (part?.plane) return splitEmphasis(level, part, part.plane);

    const chosen = new Set(faces);
    /** @type {Emphasis} */
    const emphasis = {
        colourOf: (face) => (chosen.has(face) ? soft(PALETTE.chosen) : undefined),
        marks: [],
        legend: [],
    };
    /** @type {(mark: Mark, text: string) => void} */
    const show = (mark, text) => {
        emphasis.marks.push(mark);
        emphasis.legend.push(entry(mark.colour, text));
    };
    if (part)
        show(
            { colour: PALETTE.front, polygons: cellOf(level, part), fill: 0.06 },
            `Cell of leaf ${part.number}`,
        );
    if (brush)
        show(
            { colour: PALETTE.back, polygons: sidesOf(level, brush), dashed: true },
            'Source brush',
        );
    if (test) show(planeMark(level, test.part, test.plane, PALETTE.chosen), 'Wall being tested');
    if (faces.length > 0)
        show(
            {
                colour: PALETTE.chosen,
                polygons: faces.length <= MOST_LABELS ? faces.map((face) => face.points) : [],
            },
            faces.length > 1 ? 'Its faces' : 'Face',
        );
    emphasis.marks.push(dotMark);
    return emphasis;
}

/** @type {(model: Model, sight: Sight) => Emphasis} */
function sightEmphasis({ level, state }, { frustum, fates, order, sees }) {
    const { faded } = theme();
    const colours = {
        drawn: soft(PALETTE.eye),
        pvs: soft(PALETTE.back),
        frustum: faded,
        back: faded,
    };
    const places = new Map(order.map((face, i) => [face, i]));
    const isPlaying = state.painted >= 0;
    const pyramid = {
        colour: PALETTE.eye,
        polygons: pyramidOf(frustum, level.size / (level.faces.length > 100 ? 12 : 4)),
        fill: 0.04,
    };
    return {
        coloursAll: !isPlaying,
        colourOf: (face) => {
            if (face.number < 0)
                return !isPlaying && !sees(face.holder.cluster) ? colours.pvs : faded;
            if (!isPlaying) return colours[fates.get(face) ?? 'back'];
            const place = places.get(face) ?? Infinity;
            if (place >= state.painted) return 'hidden';
            return place === state.painted - 1 ? PALETTE.chosen : undefined;
        },
        marks: [
            pyramid,
            { colour: PALETTE.eye, points: [{ at: frustum.eye, label: 'eye' }], width: 5 },
        ],
        legend: isPlaying
            ? [entry(PALETTE.chosen, 'Painted last')]
            : [
                  entry(colours.drawn, 'Drawn'),
                  entry(colours.pvs, 'Culled by the PVS'),
                  entry(faded, 'Outside the frustum, or facing away'),
              ],
    };
}

/** @type {(model: Model) => Emphasis} */
function buildEmphasis({ level, splits, step, stepOf, state }) {
    const { faded, ink } = theme();
    /** @type {Part[]} By part: the undivided cell that holds it at this step. */
    const cells = [];
    for (const part of level.parts)
        cells.push(
            !part.parent || stepOf[part.parent.index] < step ? part : cells[part.parent.index],
        );

    const node = splits.at(step);
    const split = node?.plane ? splitEmphasis(level, node, node.plane) : null;
    const earlier = splits
        .slice(0, Math.min(step, MOST_EARLIER_SPLITS))
        .map((done) => sectionOf(level, done, /** @type {Plane} */ (done.plane)));
    /** @type {Mark[]} */
    const marks = [
        { colour: mix(ink, faded, 0.45), polygons: earlier, dashed: true, width: 1 },
        ...(split?.marks ?? []),
    ];
    const legend = [
        ...(split?.legend ?? []),
        {
            colours: [0, 1, 2].map((i) => mix(distinct(i), faded, split ? 0.6 : 0)),
            text: split ? 'Other cells so far' : 'Leaves',
        },
    ];

    const candidate = node && level.header.choices?.nodes[node.number]?.best[state.candidate];
    if (node && candidate) {
        marks.push(
            planeMark(
                level,
                node,
                { normal: vecAt(candidate.plane), distance: candidate.plane[3] },
                PALETTE.eye,
            ),
        );
        legend.push(entry(PALETTE.eye, 'Candidate'));
    }
    return {
        coloursAll: true,
        colourOf: (face) => {
            const { holder } = face;
            if (holder.model > 0) return 'hidden';
            if (node && split && holds(node, holder)) return split.colourOf(face);
            const isPlaced = stepOf[holder.index] < step;
            const cell = cells[(isPlaced ? (face.leaves[0] ?? holder) : holder).index];
            return mix(distinct(cell.number), faded, split ? 0.6 : 0);
        },
        marks,
        legend,
    };
}

/**
 * Where the height cut, or the top of a plan, meets the walls. From above that is all that shows
 * of them, so the lines take the colours that the emphasis gives their faces.
 * @type {(model: Model, emphasis: Emphasis) => Mark[]}
 */
function contourMarks({ level, state }, emphasis) {
    const { header, faces } = level;
    const { ink, faded } = theme();
    const height = Math.min(state.cut, header.isPlan ? dot(level.box.max, level.up) : Infinity);
    /** @type {Map<string, Mark>} */
    const marks = new Map();
    for (const face of height < Infinity && state.view !== 'fly' ? faces : []) {
        const line = contourOf(face.points, header.up, height);
        const special = line.length > 0 ? emphasis.colourOf(face) : 'hidden';
        if (special === 'hidden') continue;
        const isPlain = !special || state.view !== 'top' || String(special) === String(faded);
        const colour = isPlain ? mix(ink, faded, 0.25) : mix(special, ink, 0.15);
        const mark = marks.get(String(colour)) ?? {
            colour,
            lines: [],
            width: (faces.length < 500 ? 2 : 1) + (isPlain ? 0 : 2),
        };
        marks.set(String(colour), mark);
        mark.lines?.push(line);
    }
    return [...marks.values()];
}

/**
 * The numbers of a small plan's leaves, entities, leak and faults.
 * @type {(model: Model) => Mark[]}
 */
function standingMarks(model) {
    const { level, state } = model;
    const { header, faces } = level;
    const { ink } = theme();
    /** @type {Mark[]} */
    const marks = [];

    const floors = faces.filter((face) => face.number < 0);
    const isBuilt = (/** @type {Face} */ { holder }) =>
        state.tab !== 'build' || !holder.parent || model.stepOf[holder.parent.index] < model.step;
    if (floors.length <= MOST_LABELS && state.view !== 'fly')
        marks.push({
            colour: ink,
            width: 0,
            points: floors.filter(isBuilt).map((face) => ({
                at: centreOf(face.points),
                label: `leaf ${face.holder.number}`,
            })),
        });

    if (model.shows('entities')) {
        const points = header.entities.flatMap(({ origin, isPlayer }) =>
            origin && dot(origin, level.up) <= state.cut
                ? [{ at: origin, label: isPlayer ? 'player' : undefined }]
                : [],
        );
        marks.push({ colour: PALETTE.entity, points, width: 3.5 });
    }
    if (model.shows('leak') && header.leak.length > 0)
        marks.push({
            colour: PALETTE.fault,
            lines: [header.leak],
            width: 3,
            points: [{ at: header.leak[0], label: 'the leak starts here' }],
        });
    if (state.tab === 'faults')
        marks.push({
            colour: PALETTE.fault,
            width: 4,
            points: header.faults?.described.flatMap(({ at }) => (at ? [{ at }] : [])),
        });
    return marks;
}

/** @type {(model: Model) => Emphasis} */
function emphasisOf(model) {
    if (model.state.tab === 'build') return buildEmphasis(model);
    return model.state.tab === 'sight' && model.sight
        ? sightEmphasis(model, model.sight)
        : selectionEmphasis(model);
}

/** @type {(model: Model) => Picture} */
export function pictureOf(model) {
    const { level, state, colourings } = model;
    const colouring = /** @type {Colouring} */ (
        colourings.get(state.colour) ?? colourings.get('sector')
    );
    const { textures = false, light = false } = colouring;
    const emphasis = emphasisOf(model);
    const showsModels = model.shows('models');

    const shown = [...model.layers].filter(([name]) => model.shows(name)).map(([, layer]) => layer);
    // Translucent layers are easier to read against paler faces.
    const fading = shown.some((layer) => layer.polygons) ? 0.65 : 0;
    const { faded } = theme();

    const colours = new Uint8Array(4 * level.faces.length);
    for (const face of level.faces) {
        const special = showsModels || face.holder.model === 0 ? emphasis.colourOf(face) : 'hidden';
        if (special !== 'hidden')
            colours.set(special ?? mix(colouring.colourOf(face), faded, fading), 4 * face.index);
        const style = !special && (textures || light) ? TEXTURED : FLAT;
        colours[4 * face.index + 3] = special === 'hidden' ? HIDDEN : style;
    }

    return {
        colours,
        textures,
        light,
        edges: model.shows('edges') && (emphasis.coloursAll || !(textures || light)),
        layers: shown.flatMap(({ polygons, colour, opacity = 1, bothSides = false }) =>
            polygons && colour ? [{ polygons: polygons(), colour, opacity, bothSides }] : [],
        ),
        marks: [...contourMarks(model, emphasis), ...standingMarks(model), ...emphasis.marks],
        legend: [
            ...(emphasis.coloursAll ? [] : [colouring.legend]),
            ...emphasis.legend,
            ...(state.tab === 'faults' && level.header.faults?.described.length
                ? [entry(PALETTE.fault, 'Place of a finding')]
                : []),
            ...shown.flatMap(({ colour, title }) => (colour ? [entry(colour, title)] : [])),
        ],
    };
}
