// The palette, and the ways of colouring faces, each with its legend.

/** @import {Face, Level} from '#level' */

/** @typedef {readonly [number, number, number]} Colour Red, green and blue, from 0 to 255. */
/** @typedef {{colours: Colour[], text: string}} LegendEntry */

/**
 * @typedef {object} Colouring
 * @property {string} title
 * @property {(face: Face) => Colour} colourOf
 * @property {LegendEntry} legend
 * @property {boolean} [textures]
 * @property {boolean} [light]
 */

/** Blue and orange stay distinct with the common kinds of colour blindness. */
export const PALETTE = /** @type {const} */ ({
    front: [56, 132, 226],
    back: [232, 136, 48],
    chosen: [216, 60, 150],
    eye: [24, 156, 112],
    fault: [226, 54, 54],
    portal: [20, 170, 190],
    clip: [150, 96, 220],
    hull: [200, 160, 20],
    entity: [90, 150, 40],
    plain: [196, 200, 206],
});

/** @type {(colour: Colour, opacity?: number) => string} */
export const css = (colour, opacity = 1) => `rgb(${colour.join(' ')} / ${opacity})`;

/** @type {(a: Colour, b: Colour, share: number) => Colour} */
export const mix = (a, b, share) => [
    a[0] + (b[0] - a[0]) * share,
    a[1] + (b[1] - a[1]) * share,
    a[2] + (b[2] - a[2]) * share,
];

/**
 * The colours that follow the page's light or dark theme.
 * @returns {{paper: Colour, ink: Colour, faded: Colour}}
 */
export const theme = () =>
    getComputedStyle(document.documentElement).getPropertyValue('--scheme').trim() === 'dark'
        ? { paper: [22, 25, 30], ink: [226, 230, 236], faded: [70, 76, 86] }
        : { paper: [243, 244, 246], ink: [34, 40, 49], faded: [232, 234, 238] };

/**
 * A soft colour for a number. Neighbouring numbers differ by the golden angle in hue.
 * @type {(number: number) => Colour}
 */
export function distinct(number) {
    if (number < 0) return PALETTE.plain;
    /** @type {(third: number) => number} */
    const channel = (third) =>
        196 -
        9 * (number % 3) +
        34 * Math.cos(2 * Math.PI * (number * 0.381966 + 0.55 - third / 3));
    return [channel(0), channel(1), channel(2)];
}

/** @type {Colour[]} From little to much. */
const RAMP = [
    [236, 238, 214],
    [150, 204, 180],
    [84, 150, 186],
    [110, 76, 160],
];

/** @type {(share: number) => Colour} */
function ramp(share) {
    const place = Math.max(0, Math.min(share || 0, 1)) * (RAMP.length - 1);
    const low = Math.min(Math.floor(place), RAMP.length - 2);
    return mix(RAMP[low], RAMP[low + 1], place - low);
}

/**
 * The colourings that a level allows, by the name that the address uses.
 * @type {(level: Level) => Map<string, Colouring>}
 */
export function colouringsOf(level) {
    const { header, faces } = level;
    /** @type {(text: string) => LegendEntry} */
    const each = (text) => ({ colours: [0, 1, 2, 3].map(distinct), text });
    /** @type {(face: Face) => number} */
    const depthOf = (face) => (face.leaves[0] ?? face.holder).depth;
    const deepest = faces.reduce((most, face) => Math.max(most, depthOf(face)), 0);
    const costliest = faces.reduce((most, face) => Math.max(most, face.cost), 0);
    const source = level.brushes.length > 0 ? 'brush' : 'object';

    /** @type {Map<string, Colouring>} */
    const all = new Map();
    all.set('sector', {
        title: 'Sector',
        colourOf: (face) => distinct(face.leaves[0]?.number ?? -1),
        legend: each('Leaf that a face looks into'),
    });
    all.set('cluster', {
        title: 'Cluster',
        colourOf: (face) => distinct(face.leaves[0]?.cluster ?? -1),
        legend: each('Cluster that a face looks into'),
    });
    all.set('depth', {
        title: 'Depth',
        colourOf: (face) => ramp(depthOf(face) / deepest),
        legend: { colours: RAMP, text: `Depth of the leaf, 0 to ${deepest}` },
    });
    all.set('material', {
        title: 'Material',
        colourOf: (face) => distinct(face.material),
        legend: each(`Material, of ${header.materials.length}`),
    });
    // Only a .bspz knows the source that the costs are charged to.
    if (header.format === 'bspz')
        all.set('cost', {
            title: 'Cost',
            colourOf: (face) => ramp(Math.log1p(face.cost) / Math.log1p(costliest)),
            legend: { colours: RAMP, text: `Nodes that the ${source} causes, 0 to ${costliest}` },
        });

    /** @type {(title: string, textures: boolean, light: boolean) => Colouring} */
    const stored = (title, textures, light) => ({
        title,
        textures,
        light,
        colourOf: () => PALETTE.plain,
        legend: { colours: [], text: `${title}, from the file` },
    });
    if (header.textures && header.atlas) all.set('lit', stored('Textures and light', true, true));
    if (header.textures) all.set('textures', stored('Textures', true, false));
    if (header.atlas) all.set('light', stored('Lightmaps', false, true));
    return all;
}
