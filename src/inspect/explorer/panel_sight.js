// The panel that shows culling and the back-to-front order from a fixed viewpoint.

import { freezeEye } from '#controls';
import { button, byId, count, facts, fill, note, pointText } from '#dom';
import { isOpen, nameOf } from '#level';
import { Player } from '#player';

/** @import {Model} from '#model' */
/** @import {Fate, Sight} from '#queries' */
/** @import {View} from '#view' */

/** @type {(model: Model, sight: Sight) => string} */
function caveatOf({ level }, { location }) {
    if (!level.hasPvs()) return 'This level has no PVS, so only the frustum culls.';
    return isOpen(location.contents) && location.cluster >= 0
        ? ''
        : 'The eye is in a wall or outside the level, where the PVS culls nothing.';
}

/** @type {(model: Model, sight: Sight) => void} */
function showCounts(model, sight) {
    const { level, state } = model;
    const { location, fates, frustum, sees, order } = sight;
    /** @type {Record<Fate, number>} */
    const totals = { drawn: 0, pvs: 0, frustum: 0, back: 0 };
    for (const fate of fates.values()) totals[fate]++;
    const { clusters } = level.header;
    const seen = Array.from({ length: clusters }, (_, cluster) => cluster).filter(sees).length;
    const caveat = caveatOf(model, sight);

    fill(
        byId('eye-facts', HTMLElement),
        facts([
            [
                'Eye',
                button(pointText(frustum.eye), () => model.select(`point:${frustum.eye}`), 'link'),
            ],
            ['In', `${nameOf(location.leaf)}, ${location.contents}`],
            ['PVS', level.hasPvs() && `${count(seen)} of ${count(clusters)} clusters`],
        ]),
        caveat && note(caveat),
    );
    fill(
        byId('counts', HTMLElement),
        facts([
            ['Faces of the world', count(fates.size)],
            ['Facing away', count(totals.back)],
            ['Outside the frustum', count(totals.frustum)],
            ['Culled by the PVS', count(totals.pvs)],
            ['Drawn', count(totals.drawn)],
        ]),
    );
    fill(byId('question', HTMLElement), `view ${state.eye.join(' ')} ${state.fov}`);
    fill(byId('order', HTMLElement), order.map((face) => face.number).join(' '));
}

/** @param {View} view */
export function attachSightPanel(view) {
    const { model } = view;
    const { store } = model;
    const player = new Player('Faces painted', (painted) =>
        store.set({ painted: painted < (model.sight?.order.length ?? 0) ? painted : -1 }),
    );
    fill(byId('painter', HTMLElement), player.element);

    const freeze = byId('freeze', HTMLElement);
    const fov = byId('fov', HTMLInputElement);
    freeze.onclick = () => freezeEye(view);
    fov.oninput = () => store.set({ fov: fov.valueAsNumber, painted: -1 });
    byId('release', HTMLElement).onclick = () => store.set({ eye: [], painted: -1 });
    byId('look-through', HTMLElement).onclick = () => model.lookThroughEye();
    byId('fly-out', HTMLElement).onclick = () => model.showAll();

    store.watch(['view'], (state) =>
        fill(freeze, state.view === 'fly' ? 'Freeze the eye here' : 'Put the eye at the start'),
    );
    store.watch(['eye', 'fov'], (state) => {
        byId('frozen', HTMLElement).hidden = byId('release', HTMLElement).hidden = !model.sight;
        byId('unfrozen', HTMLElement).hidden = Boolean(model.sight);
        fov.value = String(state.fov);
        fill(byId('fov-value', HTMLElement), `${state.fov}°`);
        if (model.sight) showCounts(model, model.sight);
    });
    store.watch(['eye', 'fov', 'painted'], ({ painted }) => {
        const order = model.sight?.order ?? [];
        const last = order[painted - 1];
        player.show(painted < 0 ? order.length : painted, order.length);
        const progress = `${count(painted)} of ${count(order.length)} painted${last ? `; the last is face ${last.number}` : ''}.`;
        fill(
            byId('painted', HTMLElement),
            painted < 0 ? 'Far faces come first, so that near ones paint over them.' : progress,
        );
    });
}
