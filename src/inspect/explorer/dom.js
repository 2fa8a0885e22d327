// Making elements and spelling numbers. Strings always become text nodes, never markup.

/** @import {Plane, Vec} from '#geometry' */

/** @typedef {Node | string | null | undefined | false} Child The last three stand for nothing. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    fill(made, ...children);
    return made;
}

/** @type {(parent: Element, ...children: Child[]) => void} */
export function fill(parent, ...children) {
    parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * An element of page.html.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} Type
 * @returns {T}
 */
export function byId(id, Type) {
    const found = document.getElementById(id);
    if (!(found instanceof Type)) throw new Error(`the page has no ${Type.name} called ${id}`);
    return found;
}

/** @type {(text: string, onclick: () => void, className?: string) => HTMLButtonElement} */
export const button = (text, onclick, className = '') =>
    element('button', { type: 'button', onclick, className }, text);

/** @type {(text: string) => HTMLElement} */
export const note = (text) => element('p', { className: 'note' }, text);

/**
 * A list of names and values. A row whose value is nothing is left out.
 * @type {(rows: [string, Child][]) => HTMLElement}
 */
export const facts = (rows) =>
    element(
        'dl',
        {},
        ...rows.flatMap(([name, value]) =>
            value ? [element('dt', {}, name), element('dd', {}, value)] : [],
        ),
    );

/** @type {(value: number) => string} */
export const count = (value) => value.toLocaleString('en');

/** @type {(value: number, one: string, many?: string) => string} */
export const counted = (value, one, many = `${one}s`) =>
    `${count(value)} ${value === 1 ? one : many}`;

/** @type {(value: number, digits?: number) => string} */
export const decimal = (value, digits = 6) =>
    String(Math.abs(value) < 1e-12 ? 0 : Number(value.toPrecision(digits)));

/** @type {(point: Vec) => string} */
export const pointText = (point) => point.map((value) => decimal(value)).join(' ');

/**
 * Such as "y = 3" or "0.6x + 0.8y = 5". The left side is greater in front of the plane.
 * @type {(plane: Plane) => string}
 */
export function planeText({ normal, distance }) {
    const terms = normal.map((factor, axis) => {
        const size = String(Number(Math.abs(factor).toFixed(3)));
        return size === '0'
            ? ''
            : ` ${factor < 0 ? '−' : '+'} ${size === '1' ? '' : size}${'xyz'[axis]}`;
    });
    const sum = terms.join('').replace(/^ \+ /, '').replace(/^ − /, '−');
    return `${sum} = ${decimal(distance).replace(/^-/, '−')}`;
}
