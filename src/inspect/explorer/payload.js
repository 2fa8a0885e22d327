// Unpacks the data that payload.h put in the page: a JSON header, then tables of numbers.

/** @import {Vec} from '#geometry' */

/**
 * @typedef {object} Entity
 * @property {[string, string][]} keys
 * @property {Vec | null} origin
 * @property {boolean} isPlayer Whether a player appears there.
 * @property {string} file
 * @property {number} line 0 if unknown.
 *
 * @typedef {object} Fault
 * @property {string} check
 * @property {string} message
 * @property {string | null} source
 * @property {number | null} line
 * @property {Vec | null} at
 * @property {string} [level] Of a WAD.
 *
 * @typedef {object} Candidate A plane that the compiler weighed for a node.
 * @property {[number, number, number, number]} plane
 * @property {number} front
 * @property {number} back
 * @property {number} cut
 * @property {number | null} score
 * @property {boolean} chosen
 *
 * @typedef {object} Choices The candidates of each node.
 * @property {'auto' | 'weights' | 'first'} rule
 * @property {number} balance
 * @property {Record<number, {count: number, best: Candidate[]}>} nodes
 *
 * @typedef {object} Header
 * @property {string} name The level's file.
 * @property {string} source The file that it was compiled from, which an empty `file` stands for.
 * @property {string} format Such as "bspz", "BSP2" or "doom".
 * @property {'solid' | 'sector'} tree
 * @property {number} up An axis.
 * @property {boolean} isPlan Whether it has only walls.
 * @property {boolean} isHollow Whether all around it is solid.
 * @property {number} rounding A point this near a plane is on it.
 * @property {number} clusters
 * @property {string[]} contents
 * @property {string[]} materials
 * @property {string[]} [brushNames]
 * @property {{name: string, file: string}[]} objects
 * @property {{root: number, entity: number | null, min: Vec, max: Vec}[]} models
 * @property {Entity[]} entities
 * @property {Vec[]} leak
 * @property {{size: Vec, roots: number[]}[]} [hulls] From hull 1, with a root for each model.
 * @property {({width: number, height: number, first: number} | null)[]} [textures] By material.
 * @property {[number, number]} [atlas] The size of the lightmap atlas.
 * @property {Choices} [choices]
 * @property {{total: number, described: Fault[], firstNote: number}} [faults] Notes follow the faults.
 * @property {Record<string, [number, number]>} tables The first byte and the size of each.
 */

export class Payload {
    /** @param {ArrayBuffer} bytes */
    constructor(bytes) {
        const end = new Uint8Array(bytes).indexOf(0);
        /** @type {Header} */
        this.header = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 0, end)));
        this.bytes = bytes.slice(end + 1);
    }

    /**
     * A table, which is empty if the page lacks it.
     * @template T
     * @param {string} name
     * @param {{new (bytes: ArrayBuffer, first: number, count: number): T, BYTES_PER_ELEMENT: number}} Type
     * @returns {T}
     */
    table(name, Type) {
        const [first, size] = this.header.tables[name] ?? [0, 0];
        return new Type(this.bytes, first, size / Type.BYTES_PER_ELEMENT);
    }

    /**
     * Makes a record of each row of a table of integers.
     * @template T
     * @param {string} name
     * @param {number} width
     * @param {(row: Int32Array, index: number) => T} make
     * @returns {T[]}
     */
    records(name, width, make) {
        const numbers = this.table(name, Int32Array);
        return Array.from({ length: numbers.length / width }, (_, i) =>
            make(numbers.subarray(i * width, (i + 1) * width), i),
        );
    }
}

/** @type {(base64: string) => Promise<Payload>} */
export async function unpack(base64) {
    const text = atob(base64);
    const packed = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
    const inflated = new Blob([packed]).stream().pipeThrough(new DecompressionStream('deflate'));
    return new Payload(await new Response(inflated).arrayBuffer());
}
