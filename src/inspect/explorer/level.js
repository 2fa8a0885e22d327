// The level as linked records: trees, faces, brushes and the PVS.

import { axisVector, boxAround, diagonal, flip, planeThrough, section, vecAt } from '#geometry';

/** @import {Box, Plane, Polygon} from '#geometry' */
/** @import {Payload} from '#payload' */

/**
 * @typedef {object} Part A node or a leaf.
 * @property {number} index Among all parts, with each before those below it.
 * @property {number} number As the tools print it. Solid leaves of a .bsp may share one.
 * @property {number} model
 * @property {Part | null} parent
 * @property {number} depth
 * @property {number} size How many parts its subtree has, itself included.
 * @property {Plane | null} plane The splitter; null for a leaf.
 * @property {Part[]} children Front, then back.
 * @property {Face[]} faces Those that lie in the splitter, or look into the leaf.
 * @property {{plane: Plane, behind: string}[]} walls Of a leaf in a sector tree.
 * @property {string} contents
 * @property {number} cluster Or -1.
 *
 * @typedef {object} Face
 * @property {number} index Among all faces.
 * @property {number} number Among its model's, as the tools print it. -1 for the floor of a plan.
 * @property {Plane} plane
 * @property {Polygon} points
 * @property {number} firstCorner Among the corners of all faces.
 * @property {number} material
 * @property {number} object
 * @property {number} line
 * @property {Brush | undefined} brush
 * @property {number} cost The nodes that its brush or object is charged with.
 * @property {Part} holder The node that it lies in, or its sector.
 * @property {Part[]} leaves Those that it looks into.
 *
 * @typedef {object} Brush
 * @property {number} index
 * @property {Plane[]} planes Facing inward.
 * @property {string} name
 * @property {boolean} isClip
 * @property {number} object
 * @property {number} line
 * @property {number} lastLine
 */

/** @type {(contents: string) => boolean} */
export const isOpen = (contents) => contents !== 'solid' && contents !== 'sky';

/** @type {(part: Part) => string} */
export const nameOf = (part) => `${part.plane ? 'node' : 'leaf'} ${part.number}`;

/** @type {(top: Part, part: Part) => boolean} */
export const holds = (top, part) => part.index >= top.index && part.index < top.index + top.size;

/** @type {(part: Part) => boolean} */
export const isFront = (part) => part.parent?.children[0] === part;

/**
 * From the root down to the part itself.
 * @type {(part: Part) => Part[]}
 */
export function pathTo(part) {
    const path = [part];
    for (let above = part.parent; above; above = above.parent) path.push(above);
    return path.reverse();
}

/**
 * The planes that bound a part's cell, facing into it.
 * @type {(part: Part) => Plane[]}
 */
export const cellPlanes = (part) => [
    ...part.walls.map((wall) => wall.plane),
    ...pathTo(part)
        .reverse()
        .flatMap((step) => {
            const plane = step.parent?.plane;
            return plane ? [isFront(step) ? plane : flip(plane)] : [];
        }),
];

export class Level {
    /** @param {Payload} payload */
    constructor(payload) {
        this.payload = payload;
        this.header = payload.header;
        this.up = axisVector(this.header.up);

        const numbers = payload.table('planes', Float64Array);
        /** @type {Plane[]} A plane and its opposite, in turn. */
        this.planes = [];
        for (let i = 0; i < numbers.length; i += 4) {
            const plane = { normal: vecAt(numbers, i), distance: numbers[i + 3] };
            this.planes.push(plane, flip(plane));
        }
        const coordinates = payload.table('vertices', Float64Array);
        this.vertices = Array.from({ length: coordinates.length / 3 }, (_, i) =>
            vecAt(coordinates, 3 * i),
        );
        this.corners = payload.table('corners', Int32Array);
        this.brushes = this.readBrushes();

        /** @type {Part[]} */
        this.parts = [];
        /** @type {Face[]} */
        this.faces = [];
        this.roots = this.readTrees();
        /** @type {Box} */
        this.box =
            this.faces.length > 0
                ? boxAround(this.faces.flatMap((face) => face.points))
                : this.header.models[0];
        this.size = diagonal(this.box) || 1;
        if (this.header.isPlan) this.addFloors();
        // A finding in a WAD has no height.
        for (const fault of this.header.faults?.described ?? [])
            if (fault.level && fault.at) fault.at = [fault.at[0], fault.at[1], this.box.min[2]];
    }

    /** @type {(first: number, count: number) => Polygon} */
    polygon(first, count) {
        return Array.from(this.corners.subarray(first, first + count), (i) => this.vertices[i]);
    }

    /** @returns {Brush[]} */
    readBrushes() {
        const sides = this.payload.table('brushSides', Int32Array);
        return this.payload.records(
            'brushes',
            6,
            ([first, count, isClip, object, line, lastLine], index) => ({
                index,
                planes: Array.from(sides.subarray(first, first + count), (i) => this.planes[i ^ 1]),
                name: this.header.brushNames?.[index] ?? '',
                isClip: isClip !== 0,
                object,
                line,
                lastLine,
            }),
        );
    }

    /**
     * Reads the parts and their faces, and returns the root of each model.
     * @returns {Part[]}
     */
    readTrees() {
        const { payload, header, planes } = this;
        const nodes = payload.table('nodes', Int32Array);
        const leaves = payload.table('leaves', Int32Array);
        const listed = payload.table('listedFaces', Int32Array);
        const walls = payload.records('walls', 2, ([plane, behind]) => ({
            plane: planes[plane],
            behind: header.contents[behind],
        }));
        const faceIn = this.faceReader();

        /** @type {(link: number, model: number, parent: Part | null) => [Part, number[]]} */
        const read = (link, model, parent) => {
            const isLeaf = link < 0;
            const first = 7 * (link & 0x7fffffff);
            const [number, firstFace, faceCount, ...rest] = (isLeaf ? leaves : nodes).subarray(
                first,
                first + 7,
            );
            /** @type {Part} */
            const part = {
                index: this.parts.length,
                number,
                model,
                parent,
                depth: parent ? parent.depth + 1 : 0,
                size: 1,
                plane: isLeaf ? null : planes[rest[0]],
                children: [],
                faces: [],
                walls: isLeaf ? walls.slice(rest[2], rest[2] + rest[3]) : [],
                contents: isLeaf ? header.contents[rest[0]] : '',
                cluster: isLeaf ? rest[1] : -1,
            };
            part.faces = Array.from(listed.subarray(firstFace, firstFace + faceCount), (i) =>
                faceIn(i, part),
            );
            return [part, isLeaf ? [] : [rest[2], rest[1]]];
        };

        const roots = header.models.map(({ root }, model) => {
            const first = this.parts.length;
            /** @type {[number, Part | null][]} */
            const pending = [[root, null]];
            for (let next; (next = pending.pop());) {
                const [part, links] = read(next[0], model, next[1]);
                this.parts.push(part);
                part.parent?.children.push(part);
                for (const link of links) pending.push([link, part]);
            }
            return this.parts[first];
        });
        for (const part of [...this.parts].reverse())
            if (part.parent) part.parent.size += part.size;
        return roots;
    }

    /**
     * Returns a function that gives a face of the table, and notes a part that lists it.
     * @returns {(row: number, part: Part) => Face}
     */
    faceReader() {
        const table = this.payload.table('faces', Int32Array);
        /** @type {(Face | undefined)[]} By row. */
        const known = new Array(table.length / 9);
        return (row, part) => {
            let face = known[row];
            if (!face) {
                const [number, plane, first, count, material, object, line, brush, cost] =
                    table.subarray(9 * row, 9 * row + 9);
                face = known[row] = {
                    index: this.faces.length,
                    number,
                    plane: this.planes[plane],
                    points: this.polygon(first, count),
                    firstCorner: first,
                    material,
                    object,
                    line,
                    brush: this.brushes[brush],
                    cost,
                    holder: part,
                    leaves: [],
                };
                this.faces.push(face);
            }
            if (part.plane) face.holder = part;
            else face.leaves.push(part);
            return face;
        };
    }

    /** A plan has no floors, so its sectors would be invisible from above. */
    addFloors() {
        const plane = planeThrough(this.up, this.box.min);
        for (const leaf of this.parts) {
            if (leaf.plane || !isOpen(leaf.contents)) continue;
            const points = section(plane, cellPlanes(leaf), this.box);
            if (points.length === 0) continue;
            this.faces.push({
                index: this.faces.length,
                number: -1,
                plane,
                points,
                firstCorner: -1,
                material: -1,
                object: -1,
                line: 0,
                brush: undefined,
                cost: 0,
                holder: leaf,
                leaves: [leaf],
            });
        }
    }

    /**
     * The box at which the outermost cells of a part's model are cut off.
     * @type {(part: Part) => Box}
     */
    frameOf(part) {
        return this.header.models[part.model];
    }

    /** @returns {boolean} */
    hasPvs() {
        return 'pvs' in this.header.tables;
    }

    /**
     * A test of whether one cluster may see another; null if the PVS has no row for it.
     * @type {(cluster: number) => ((other: number) => boolean) | null}
     */
    seenFrom(cluster) {
        const start = this.payload.table('pvsRows', Int32Array)[cluster] ?? -1;
        if (start < 0) return null;
        // As in Quake, a zero byte is followed by the length of its run.
        const packed = this.payload.table('pvs', Uint8Array);
        const row = new Uint8Array(Math.ceil(this.header.clusters / 8));
        for (let from = start, to = 0; to < row.length; from++) {
            if (packed[from]) row[to++] = packed[from];
            else to += packed[++from];
        }
        return (other) => other < 0 || ((row[other >> 3] >> (other & 7)) & 1) === 1;
    }

    /** @type {(entity: number, key: string) => string | undefined} */
    entityValue(entity, key) {
        return this.header.entities[entity]?.keys.find(([name]) => name === key)?.[1];
    }
}
