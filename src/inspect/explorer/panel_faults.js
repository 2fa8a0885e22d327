// The panel that lists a leak and the findings of bsp-verify.

import { button, byId, count, counted, element, fill, note } from '#dom';

/** @import {Model} from '#model' */

/** @param {Model} model */
export function attachFaultsPanel(model) {
    const { header } = model.level;
    const { faults, leak } = header;
    const described = faults?.described ?? [];
    const firstNote = faults?.firstNote ?? 0;
    const total = (faults?.total ?? 0) + Number(leak.length > 0);
    if (total > 0)
        byId('faults-tab', HTMLElement).append(element('b', { className: 'badge' }, count(total)));

    const items = described.map(({ check, message, source, line, at }, i) => {
        const item = button(
            '',
            () => {
                model.select(`fault:${i}`);
                model.goToSelection();
            },
            'fault',
        );
        const place = [source && line ? `${source}:${line}` : source, !at && 'no position']
            .filter(Boolean)
            .join(', ');
        fill(
            item,
            element('b', {}, i < firstNote ? check : `${check} (a note)`),
            element('span', {}, message),
            place && element('small', {}, place),
        );
        item.classList.toggle('mild', i >= firstNote);
        return item;
    });
    model.store.watch(['select'], ({ select }) =>
        items.forEach((item, i) => (item.ariaCurrent = String(select === `fault:${i}`))),
    );

    const leakItem = button(
        '',
        () => {
            if (!model.shows('leak')) model.store.set({ layers: `${model.state.layers},leak` });
            model.goTo(leak);
        },
        'fault',
    );
    fill(
        leakItem,
        element('b', {}, 'leak'),
        element(
            'span',
            {},
            'The map leaks. The red trail leads from an entity, through the gap, to the outside.',
        ),
    );

    const undescribed = (faults?.total ?? 0) - firstNote;
    fill(
        byId('faults', HTMLElement),
        leak.length > 0 && leakItem,
        faults &&
            element(
                'h2',
                {},
                `The checks found ${faults.total > 0 ? counted(faults.total, 'fault') : 'no faults'}`,
            ),
        ...items.slice(0, firstNote),
        undescribed > 0 && note(`${count(undescribed)} more of the same kinds were only counted.`),
        ...items.slice(firstNote),
        !faults &&
            note('This page was made without checking the level. To list its faults here, run:'),
        !faults && element('code', {}, `bsp-verify ${header.name} -o faults.html`),
    );
}
