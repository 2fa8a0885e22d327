// The tree as a list of rows. Only the rows in sight are in the document.

import { byId, counted, element, fill, planeText } from '#dom';
import { isFront, nameOf, pathTo } from '#level';
import { keyOfPart } from '#selection';

/** @import {Level, Part} from '#level' */
/** @import {Model} from '#model' */

/** In pixels. page.css gives rows the same height. */
const ROW_HEIGHT = 24;
const INDENT = 12;

/** Rows are indented by no more levels than this; deeper trees slide to the left. */
const MOST_INDENTS = 9;

/** A tree of more parts than this opens with only its top levels unfolded. */
const MOST_UNFOLDED = 200;

/** @type {(level: Level, part: Part) => string} */
function describe(level, part) {
    if (!part.parent && part.model > 0)
        return `model ${part.model}, ${level.entityValue(level.header.models[part.model].entity ?? -1, 'classname') ?? 'unused'}`;
    if (part.plane) return planeText(part.plane);
    return part.faces.length > 0
        ? `${part.contents}, ${counted(part.faces.length, 'face')}`
        : part.contents;
}

export class TreeList {
    /** @param {Model} model */
    constructor(model) {
        const { level, store } = model;
        this.model = model;
        this.area = byId('tree', HTMLElement);
        this.sheet = byId('rows', HTMLElement);
        const isSmall = level.parts.length <= MOST_UNFOLDED;
        /** By part. */
        this.unfolded = level.parts.map((part) => isSmall || (part.model === 0 && part.depth < 4));
        /** @type {Part[]} */
        this.rows = [];

        this.area.onscroll = () => this.render();
        this.area.onkeydown = (event) => this.press(event);
        this.area.onclick = (event) => this.click(event);
        new ResizeObserver(() => this.render()).observe(this.area);
        store.watch(['select', 'tab', 'step'], () => this.reveal());
    }

    /** @returns {Part | undefined} The row that is marked. */
    get current() {
        const { state, splits, step, selection } = this.model;
        return state.tab === 'build' ? splits.at(step) : selection.part;
    }

    /**
     * While the build is being watched, the tree grows with it.
     * @type {(part: Part) => boolean}
     */
    isUnfolded(part) {
        const { state, stepOf, step } = this.model;
        return state.tab === 'build' ? stepOf[part.index] < step : this.unfolded[part.index];
    }

    listRows() {
        const { parts } = this.model.level;
        this.rows = [];
        for (let i = 0; i < parts.length; i += this.isUnfolded(parts[i]) ? 1 : parts[i].size)
            this.rows.push(parts[i]);
        this.sheet.style.height = `${this.rows.length * ROW_HEIGHT}px`;
    }

    reveal() {
        const { area, current } = this;
        for (const above of current ? pathTo(current).slice(0, -1) : [])
            this.unfolded[above.index] = true;
        this.listRows();
        const top = current ? this.rows.indexOf(current) * ROW_HEIGHT : area.scrollTop;
        const nearest = Math.max(
            top + ROW_HEIGHT - area.clientHeight,
            Math.min(area.scrollTop, top),
        );
        area.scrollTop =
            Math.abs(nearest - area.scrollTop) > 2 * ROW_HEIGHT
                ? top - area.clientHeight / 2
                : nearest;
        this.render();
    }

    render() {
        const { area, current } = this;
        const first = Math.floor(area.scrollTop / ROW_HEIGHT);
        const shown = this.rows.slice(first, first + Math.ceil(area.clientHeight / ROW_HEIGHT) + 1);
        const depths = shown.map((part) => part.depth);
        const least = Math.min(...depths);
        const indent = INDENT * Math.min(1, MOST_INDENTS / (Math.max(...depths) - least));

        const rows = shown.map((part, i) => {
            const side =
                part.parent &&
                element(
                    'b',
                    { className: isFront(part) ? 'front' : 'back' },
                    isFront(part) ? '+' : '−',
                );
            const row = element(
                'div',
                {
                    id: `part-${part.index}`,
                    role: 'treeitem',
                    ariaLevel: String(part.depth + 1),
                    ariaSelected: String(part === current),
                    ariaExpanded: part.plane && String(this.isUnfolded(part)),
                },
                element('span', { className: 'twisty' }),
                side,
                element('span', {}, nameOf(part)),
                element('small', {}, describe(this.model.level, part)),
            );
            Object.assign(row.style, {
                top: `${(first + i) * ROW_HEIGHT}px`,
                paddingLeft: `${(part.depth - least) * indent}px`,
            });
            return row;
        });
        fill(this.sheet, ...rows);
        area.setAttribute(
            'aria-activedescendant',
            current && shown.includes(current) ? `part-${current.index}` : '',
        );
    }

    /** @type {(part: Part, unfolded: boolean) => void} */
    fold(part, unfolded) {
        this.unfolded[part.index] = unfolded;
        this.listRows();
        this.render();
    }

    /** @param {Part | null | undefined} part */
    choose(part) {
        if (part) this.model.select(keyOfPart(this.model.level, part));
    }

    /** @param {MouseEvent} event */
    click({ target, detail }) {
        const row = target instanceof Element ? target.closest('[role=treeitem]') : null;
        if (!row) return;
        const part = this.model.level.parts[Number(row.id.replace('part-', ''))];
        if (target === row.firstChild && part.plane) this.fold(part, !this.unfolded[part.index]);
        else if (detail > 1) this.model.goToSelection();
        else this.choose(part);
    }

    /** @param {KeyboardEvent} event */
    press(event) {
        const { rows, current } = this;
        const place = current ? rows.indexOf(current) : -1;
        const page = Math.floor(this.area.clientHeight / ROW_HEIGHT);
        /** @type {(row: number) => void} */
        const moveTo = (row) => this.choose(rows[Math.max(0, Math.min(row, rows.length - 1))]);
        const isOpen = current?.plane && this.isUnfolded(current);
        /** @type {Record<string, () => void>} */
        const actions = {
            ArrowDown: () => moveTo(place + 1),
            ArrowUp: () => moveTo(place - 1),
            PageDown: () => moveTo(place + page),
            PageUp: () => moveTo(place - page),
            Home: () => moveTo(0),
            End: () => moveTo(Infinity),
            ArrowRight: () =>
                current?.plane && !isOpen
                    ? this.fold(current, true)
                    : this.choose(current?.children[0]),
            ArrowLeft: () =>
                current && isOpen ? this.fold(current, false) : this.choose(current?.parent),
            Enter: () => this.model.goToSelection(),
        };
        if (!(event.key in actions)) return;
        event.preventDefault();
        actions[event.key]();
    }
}
