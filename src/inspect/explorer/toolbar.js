// The controls above the view, and the search box.

import { dot } from '#geometry';
import { switchView } from '#controls';
import { button, byId, counted, decimal, element, fill, note } from '#dom';
import { search } from '#selection';
import { swatch } from '#view';

/** @import {Model} from '#model' */
/** @import {View} from '#view' */

/** @param {Model} model */
function attachCut({ level, store }) {
    const slider = byId('cut', HTMLInputElement);
    const [low, high] = [dot(level.box.min, level.up), dot(level.box.max, level.up)];
    const steps = Number(slider.max);
    slider.oninput = () => {
        const share = slider.valueAsNumber / steps;
        store.set({ cut: share < 1 ? Number(decimal(low + (high - low) * share)) : Infinity });
    };
    store.watch(['cut'], ({ cut }) => {
        slider.value = String(
            cut < high ? Math.round(((cut - low) / (high - low)) * steps) : steps,
        );
        byId('cut-value', HTMLElement).textContent = slider.ariaValueText =
            cut < high ? decimal(cut, 4) : 'none';
    });
}

/** @param {Model} model */
function attachLayers(model) {
    const menu = byId('layers', HTMLDetailsElement);
    const boxes = [...model.layers].map(([name, { title, colour }]) => {
        const box = element('input', { type: 'checkbox', name });
        byId('layer-list', HTMLElement).append(
            element('label', {}, box, title, colour && swatch(colour)),
        );
        return box;
    });
    menu.onchange = () =>
        model.store.set({
            layers: boxes
                .filter((box) => box.checked)
                .map((box) => box.name)
                .join(),
        });
    model.store.watch(['layers'], () =>
        boxes.forEach((box) => (box.checked = model.shows(box.name))),
    );
    addEventListener('pointerdown', (event) => (menu.open &&= event.composedPath().includes(menu)));
}

/** @param {Model} model */
function attachSearch(model) {
    const input = byId('search', HTMLInputElement);
    const results = byId('results', HTMLElement);
    /** @type {(key: string) => void} */
    const choose = (key) => {
        model.select(key);
        model.goToSelection();
        fill(results);
        byId('tree', HTMLElement).focus();
    };
    input.oninput = () => {
        const found = search(model.level, input.value).map(({ key, title }) =>
            button(title, () => choose(key)),
        );
        fill(
            results,
            ...found,
            found.length === 0 &&
                input.value.trim() &&
                note('Nothing matches. Try “leaf 12”, “line 60”, “0 0 64” or a name.'),
        );
    };
    input.onkeydown = (event) => {
        if (event.key === 'Enter') results.querySelector('button')?.click();
        else if (event.key === 'Escape') input.blur();
        else return;
        fill(results);
        event.preventDefault();
    };
}

/** @param {View} view */
export function attachToolbar(view) {
    const { model } = view;
    const { level, store } = model;
    const { header } = level;
    const faces = level.faces.filter((face) => face.number >= 0 && face.holder.model === 0);
    const name = header.format === 'bspz' ? header.name : header.source;
    document.title = `${name} · tree explorer`;
    fill(byId('name', HTMLElement), name);
    const kind = header.format === 'bspz' ? `${header.tree} tree` : header.format;
    fill(
        byId('summary', HTMLElement),
        [kind, counted(model.splits.length, 'node'), counted(faces.length, 'face')].join(' · '),
    );

    for (const choice of byId('views', HTMLElement).querySelectorAll('button')) {
        choice.onclick = () => switchView(view, choice.value);
        store.watch(
            ['view'],
            (state) => (choice.ariaPressed = String(state.view === choice.value)),
        );
    }
    const colour = byId('colour', HTMLSelectElement);
    fill(
        colour,
        ...[...model.colourings].map(([value, { title }]) => element('option', { value }, title)),
    );
    colour.onchange = () => store.set({ colour: colour.value });
    store.watch(
        ['colour'],
        (state) => (colour.value = model.colourings.has(state.colour) ? state.colour : 'sector'),
    );

    byId('show-all', HTMLElement).onclick = () => model.showAll();
    byId('show-keys', HTMLElement).onclick = () => byId('keys', HTMLDialogElement).showModal();
    attachCut(model);
    attachLayers(model);
    attachSearch(model);
}
