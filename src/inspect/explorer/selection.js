// What can be selected: its key in the address, and the search for it.

import { add, centreOf, vecAt } from '#geometry';
import { isFront, nameOf } from '#level';
import { locate } from '#queries';

/** @import {Vec} from '#geometry' */
/** @import {Brush, Face, Level, Part} from '#level' */
/** @import {Fault} from '#payload' */

/**
 * @typedef {object} Selection
 * @property {string} kind The key's first word; empty if the level has nothing of that key.
 * @property {string} title
 * @property {Face[]} faces Those to highlight.
 * @property {Part} [part] Its row in the tree.
 * @property {Face} [face]
 * @property {Brush} [brush]
 * @property {Vec} [point]
 * @property {number} [entity]
 * @property {Fault} [fault]
 */

/** @type {Selection} */
const NOTHING = { kind: '', title: '', faces: [] };

const MOST_RESULTS = 12;

/** @type {(level: Level, name: 'node' | 'leaf', number: number) => Part | undefined} */
const findPart = (level, name, number) =>
    level.parts.find((part) => part.number === number && !part.plane === (name === 'leaf'));

/**
 * A leaf that shares its number with an earlier one is named as a side of its parent.
 * @type {(level: Level, part: Part) => string}
 */
export function keyOfPart(level, part) {
    if (part.plane || !part.parent || findPart(level, 'leaf', part.number) === part)
        return nameOf(part).replace(' ', ':');
    return `${isFront(part) ? 'front' : 'back'}:${part.parent.number}`;
}

/**
 * A face's key may go on to the point of it that was clicked.
 * @type {(face: Face, point?: Vec) => string}
 */
export const keyOfFace = (face, point) =>
    `face:${[face.number, face.holder.model, ...(point?.map((value) => Number(value.toPrecision(9))) ?? [])]}`;

/** @type {(part: Part | undefined) => Selection} */
const ofPart = (part) =>
    part
        ? { kind: part.plane ? 'node' : 'leaf', title: nameOf(part), faces: part.faces, part }
        : NOTHING;

/** @type {(level: Level, numbers: number[]) => Selection} */
function ofFace(level, [number, model = 0, ...clicked]) {
    const face = level.faces.find(
        (each) => number >= 0 && each.number === number && each.holder.model === model,
    );
    if (!face) return NOTHING;
    const point = clicked.length === 3 ? vecAt(clicked) : centreOf(face.points);
    const { leaf } = locate(level, add(point, face.plane.normal, level.size * 1e-6), model);
    const title = `face ${number}${model ? ` of model ${model}` : ''}`;
    return {
        kind: 'face',
        title,
        faces: [face],
        part: face.leaves.includes(leaf) ? leaf : (face.leaves[0] ?? leaf),
        face,
        brush: face.brush,
        point,
    };
}

/** @type {(level: Level, point: Vec | null) => Pick<Selection, 'point' | 'part'>} */
const located = (level, point) => (point ? { point, part: locate(level, point).leaf } : {});

/**
 * What a key such as "node:12" or "point:0,0,64" stands for.
 * @type {(level: Level, key: string) => Selection}
 */
export function resolve(level, key) {
    const [kind, text = ''] = key.split(':');
    const numbers = text.split(',').map(parseFloat);
    const [number] = numbers;
    const { header } = level;
    /** @type {(exists: unknown, title: string, test: (face: Face) => boolean, more?: Partial<Selection>) => Selection} */
    const group = (exists, title, test, more) =>
        exists ? { kind, title, faces: level.faces.filter(test), ...more } : NOTHING;
    if (!numbers.every(Number.isFinite)) return NOTHING;

    switch (kind) {
        case 'node':
        case 'leaf':
            return ofPart(findPart(level, kind, number));
        case 'front':
        case 'back':
            return ofPart(findPart(level, 'node', number)?.children[kind === 'front' ? 0 : 1]);
        case 'face':
            return ofFace(level, numbers);
        case 'point':
            return numbers.length === 3
                ? { kind, title: 'point', faces: [], ...located(level, vecAt(numbers)) }
                : NOTHING;
        case 'cluster':
            return group(number >= 0 && number < header.clusters, `cluster ${number}`, (face) =>
                face.leaves.some((leaf) => leaf.cluster === number),
            );
        case 'material':
            return group(
                number in header.materials,
                `material ${header.materials[number]}`,
                (face) => face.material === number,
            );
        case 'brush': {
            const brush = level.brushes[number];
            return group(brush, brush?.name, (face) => face.brush === brush, { brush });
        }
        case 'entity': {
            const entity = header.entities[number];
            const title = `entity ${number}, ${level.entityValue(number, 'classname') ?? 'with no class'}`;
            /** @type {(face: Face) => boolean} */
            const isOwn = ({ holder }) =>
                holder.model > 0 && header.models[holder.model].entity === number;
            return group(entity, title, isOwn, {
                entity: number,
                ...located(level, entity?.origin),
            });
        }
        case 'fault': {
            const fault = header.faults?.described[number];
            return fault
                ? {
                      kind,
                      title: fault.check,
                      faces: [],
                      fault,
                      ...located(level, fault.at),
                  }
                : NOTHING;
        }
        default:
            return NOTHING;
    }
}

/** @type {(level: Level, line: number) => string[]} */
const keysAtLine = (level, line) => [
    ...level.brushes
        .filter((brush) => line >= brush.line && line <= brush.lastLine)
        .map((brush) => `brush:${brush.index}`),
    ...level.header.entities.flatMap((entity, i) =>
        line >= entity.line && line <= entity.line + entity.keys.length ? [`entity:${i}`] : [],
    ),
    ...level.faces.filter((face) => face.line === line).map((face) => keyOfFace(face)),
];

/** @type {(level: Level, text: string) => string[]} */
const keysNamed = ({ header }, text) => [
    ...header.materials.flatMap((name, i) =>
        name.toLowerCase().includes(text) ? [`material:${i}`] : [],
    ),
    ...header.entities.flatMap(({ keys }, i) =>
        keys.some(([, value]) => value.toLowerCase().includes(text)) ? [`entity:${i}`] : [],
    ),
];

/**
 * Finds "12", "leaf 12", "line 60", "keep.map:60", "0 0 64", or part of a name.
 * @type {(level: Level, query: string) => {key: string, title: string}[]}
 */
export function search(level, query) {
    const text = query.trim().toLowerCase();
    const words = text.split(/[\s,()]+/).filter(Boolean);
    const line = /^(?:line\s*|.*:)(\d+):?$/.exec(text);
    const numbered = /^(node|leaf|face|cluster|entity|)\s*(\d+)$/.exec(text);

    /** @type {string[]} */
    let keys = [];
    if (words.length === 3 && words.every((word) => Number.isFinite(Number(word))))
        keys = [`point:${words.map(Number)}`];
    else if (line) keys = Number(line[1]) > 0 ? keysAtLine(level, Number(line[1])) : [];
    else if (numbered)
        keys = (numbered[1] ? [numbered[1]] : ['node', 'leaf', 'face', 'cluster', 'entity']).map(
            (kind) => `${kind}:${numbered[2]}`,
        );
    else if (text) keys = keysNamed(level, text);
    return keys
        .slice(0, MOST_RESULTS)
        .map((key) => ({ key, title: resolve(level, key).title }))
        .filter(({ title }) => title);
}
