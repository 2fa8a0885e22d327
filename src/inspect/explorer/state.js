// The state of the interface (camera, colouring, selection), mirrored in the URL.

/**
 * @typedef {object} State
 * @property {string} view "orbit", "fly" or "top".
 * @property {number[]} at The point in the middle of the picture.
 * @property {number} yaw In degrees, counter-clockwise from east.
 * @property {number} pitch In degrees above the horizon.
 * @property {number} distance Of the camera from that point.
 * @property {number} cut Nothing above this height is drawn.
 * @property {string} colour
 * @property {string} layers Their names, with commas between.
 * @property {string} tab
 * @property {string} select Such as "node:12"; see selection.js.
 * @property {number} test Which test of a point's descent is shown, or -1.
 * @property {number[]} eye The frozen eye and its target, or no numbers.
 * @property {number} fov Of the frozen eye, in degrees.
 * @property {number} painted How many faces of the back-to-front order are shown; -1 for all.
 * @property {number} step How many splits of the build are done.
 * @property {number} candidate Which candidate of that step is shown, or -1.
 */

/** @typedef {keyof State} Key */

/** How long the state must rest before it goes to the address; browsers limit the rate. */
const SETTLING_MS = 200;

/**
 * A value from the address, or undefined if the text is not of the same form as the default.
 * @type {(key: string, text: string, fallback: State[Key]) => State[Key] | undefined}
 */
function parse(key, text, fallback) {
    if (typeof fallback === 'string') return text;
    if (key === 'cut' && text === 'Infinity') return Infinity;
    const numbers = text.split(',').map(parseFloat);
    if (!numbers.every(Number.isFinite)) return undefined;
    if (typeof fallback === 'number')
        return key !== 'distance' || numbers[0] > 0 ? numbers[0] : undefined;
    return numbers.length === (key === 'eye' ? 6 : 3) ? numbers : undefined;
}

export class Store {
    /** @param {State} defaults */
    constructor(defaults) {
        this.defaults = defaults;
        this.state = this.fromAddress();
        /** @type {{keys: Key[], react: (state: State) => void}[]} */
        this.watchers = [];
        this.timer = 0;
        addEventListener('hashchange', () => this.set(this.fromAddress()));
    }

    /** @returns {State} */
    fromAddress() {
        const given = new URLSearchParams(location.hash.slice(1));
        const entries = Object.entries(this.defaults).map(([key, fallback]) => {
            const text = given.get(key);
            return [key, (text === null ? undefined : parse(key, text, fallback)) ?? fallback];
        });
        return /** @type {State} */ (Object.fromEntries(entries));
    }

    /** @returns {string} What differs from the defaults, as a fragment of an address. */
    toFragment() {
        const fields = this.differences(this.state, this.defaults).map(
            (key) => `${key}=${encodeURIComponent(String(this.state[key]))}`,
        );
        return `#${fields.join('&').replaceAll('%2C', ',').replaceAll('%3A', ':')}`;
    }

    /** @type {(a: State, b: State) => Key[]} */
    differences(a, b) {
        const keys = /** @type {Key[]} */ (Object.keys(a));
        return keys.filter((key) => String(a[key]) !== String(b[key]));
    }

    /** @param {Partial<State>} change */
    set(change) {
        const before = this.state;
        this.state = { ...before, ...change };
        const changed = this.differences(before, this.state);
        for (const { keys, react } of this.watchers)
            if (keys.some((key) => changed.includes(key))) react(this.state);
        clearTimeout(this.timer);
        this.timer = setTimeout(
            () => history.replaceState(null, '', this.toFragment()),
            SETTLING_MS,
        );
    }

    /**
     * Calls `react` now, and whenever one of the keys changes.
     * @type {(keys: Key[], react: (state: State) => void) => void}
     */
    watch(keys, react) {
        this.watchers.push({ keys, react });
        react(this.state);
    }
}
