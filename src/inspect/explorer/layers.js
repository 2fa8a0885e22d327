// The things that can be drawn besides the world's faces.

import { PALETTE, mix } from '#colours';
import { hullSurface, portalsOf, sidesOf } from '#shapes';

/** @import {Colour} from '#colours' */
/** @import {Polygon} from '#geometry' */
/** @import {Level} from '#level' */

/**
 * @typedef {object} Layer
 * @property {string} title
 * @property {Colour} [colour] For the legend.
 * @property {() => Polygon[]} [polygons] Made when first shown.
 * @property {number} [opacity]
 * @property {boolean} [bothSides]
 */

/** @type {(make: () => Polygon[]) => () => Polygon[]} */
function once(make) {
    /** @type {Polygon[] | undefined} */
    let made;
    return () => (made ??= make());
}

/**
 * The layers that a level has, by the name that the address uses.
 * @type {(level: Level) => Map<string, Layer>}
 */
export function layersOf(level) {
    const { header } = level;
    const clips = level.brushes.filter((brush) => brush.isClip);
    /** @type {Map<string, Layer>} */
    const layers = new Map([['edges', { title: 'Edges of faces' }]]);
    if (header.models.length > 1) layers.set('models', { title: 'Models, such as doors' });
    if (header.entities.some((entity) => entity.origin))
        layers.set('entities', { title: 'Entities', colour: PALETTE.entity });
    if ('portals' in header.tables)
        layers.set('portals', {
            title: 'Portals',
            colour: PALETTE.portal,
            polygons: once(() => portalsOf(level)),
            opacity: 0.14,
            bothSides: true,
        });
    if (clips.length > 0)
        layers.set('clip', {
            title: 'Clip brushes',
            colour: PALETTE.clip,
            polygons: once(() => clips.flatMap((brush) => sidesOf(level, brush))),
            opacity: 0.5,
        });
    header.hulls?.forEach(({ size, roots }, i) =>
        layers.set(`hull${i + 1}`, {
            title: `Hull ${i + 1}, for ${size.join(' × ')}`,
            colour: mix(PALETTE.hull, PALETTE.fault, Math.min(i / 2, 1)),
            polygons: once(() => hullSurface(level, roots)),
            opacity: 0.45,
        }),
    );
    if (header.leak.length > 0)
        layers.set('leak', { title: 'Trail of the leak', colour: PALETTE.fault });
    return layers;
}
