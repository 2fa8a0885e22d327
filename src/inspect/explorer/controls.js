// Moving the camera by mouse, touch and keyboard, and the page's other keys.

import { add, scale, vecAt } from '#geometry';
import { direction, startOf } from '#camera';
import { byId } from '#dom';

/** @import {Vec} from '#geometry' */
/** @import {View} from '#view' */

const DEGREES_PER_PIXEL = 0.3;
const DEGREES_PER_SECOND = 90;

/** A pointer that moves fewer pixels than this has clicked. */
const LEAST_DRAG = 4;

/** Keys that act while held, by their place on the keyboard. */
const HELD_KEYS = /^(Key[WASDQE]|Arrow(Left|Right|Up|Down))$/;

/** @type {(view: View, offset: Vec) => void} */
const move = ({ model }, offset) =>
    model.store.set({ at: [...add(vecAt(model.state.at), offset)] });

/**
 * Orbiting turns about the point in the middle, and flying about the eye.
 * @type {(view: View, left: number, up: number) => void}
 */
function turn({ model, camera }, left, up) {
    const { state, level } = model;
    if (state.view === 'top') return;
    const yaw = (state.yaw + left) % 360;
    const pitch = Math.max(-89.9, Math.min(state.pitch + up, 89.9));
    const at =
        state.view === 'fly'
            ? [...add(camera.eye, direction(level, yaw, pitch), state.distance)]
            : state.at;
    model.store.set({ yaw, pitch, at });
}

/** @type {(view: View, amount: number) => void} */
function zoom(view, amount) {
    const { state, level, store } = view.model;
    if (state.view === 'fly') move(view, scale(view.camera.forward, (amount * level.size) / 20));
    else
        store.set({
            distance: Math.max(
                level.size / 1e5,
                Math.min(state.distance * Math.exp(-amount), 20 * level.size),
            ),
        });
}

/** @param {View} view */
function followPointer(view) {
    const { area, model } = view;
    /** @type {{x: number, y: number, isDrag: boolean} | null} */
    let last = null;
    area.addEventListener('pointerdown', (event) => {
        area.setPointerCapture(event.pointerId);
        last = { x: event.clientX, y: event.clientY, isDrag: false };
    });
    area.addEventListener('pointermove', ({ clientX, clientY, buttons, shiftKey }) => {
        if (!last) return;
        const [dx, dy] = [clientX - last.x, clientY - last.y];
        if (!last.isDrag && Math.hypot(dx, dy) < LEAST_DRAG) return;
        last = { x: clientX, y: clientY, isDrag: true };
        const { right, up, zoom: pixels } = view.camera;
        if (buttons !== 1 || shiftKey || model.state.view === 'top')
            move(view, add(scale(right, -dx / pixels), up, dy / pixels));
        else turn(view, -dx * DEGREES_PER_PIXEL, -dy * DEGREES_PER_PIXEL);
    });
    area.addEventListener('pointerup', ({ offsetX, offsetY, button }) => {
        if (last && !last.isDrag && button === 0 && view.renderer)
            model.select(view.keyAt(offsetX, offsetY));
        last = null;
    });
    area.addEventListener('pointercancel', () => (last = null));
    area.addEventListener('dblclick', () => model.goToSelection());
    area.addEventListener('contextmenu', (event) => event.preventDefault());
    area.addEventListener(
        'wheel',
        (event) => {
            event.preventDefault();
            zoom(view, -event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 600 : 20));
        },
        { passive: false },
    );
}

/**
 * Moves and turns for as long as keys are held.
 * @type {(view: View) => (code: string) => void} Returns the function that notes a press.
 */
function followHeldKeys(view) {
    /** @type {Set<string>} */
    const held = new Set();
    let isFast = false;
    /** @type {(plus: string, minus: string) => number} */
    const axis = (plus, minus) => Number(held.has(plus)) - Number(held.has(minus));

    /** @type {(before: number, now: number) => void} */
    function advance(before, now) {
        const { level, state } = view.model;
        const seconds = Math.max(0.004, Math.min((now - before) / 1000, 0.1));
        const { forward, right, up } = view.camera;
        const ahead = { fly: forward, top: up }[state.view] ?? direction(level, state.yaw, 0);
        const heading = add(
            add(scale(ahead, axis('KeyW', 'KeyS')), right, axis('KeyD', 'KeyA')),
            level.up,
            axis('KeyE', 'KeyQ'),
        );
        const speed =
            (state.view === 'fly' ? level.size / 10 : state.distance / 2) * (isFast ? 4 : 1);
        move(view, scale(heading, speed * seconds));
        turn(
            view,
            axis('ArrowLeft', 'ArrowRight') * DEGREES_PER_SECOND * seconds,
            axis('ArrowUp', 'ArrowDown') * DEGREES_PER_SECOND * seconds,
        );
        request = held.size > 0 ? requestAnimationFrame((next) => advance(now, next)) : 0;
    }

    let request = 0;
    addEventListener('keydown', ({ shiftKey }) => (isFast = shiftKey));
    addEventListener('keyup', ({ code, shiftKey }) => {
        isFast = shiftKey;
        held.delete(code);
    });
    addEventListener('blur', () => held.clear());
    return (code) => {
        held.add(code);
        if (!request) advance(performance.now(), performance.now());
    };
}

/**
 * Flying begins at the player's start, unless the camera is already close to something.
 * @type {(view: View, name: string) => void}
 */
export function switchView({ model }, name) {
    const { level, state, store } = model;
    if (name === 'fly' && state.view !== 'fly' && state.distance > level.size / 4) {
        const { eye, forward } = startOf(level);
        model.standAt(eye, forward);
    } else if (state.view === 'fly' && name !== 'fly') {
        store.set({ view: name, distance: level.size / 2, pitch: Math.min(state.pitch, -35) });
    } else if (state.at === store.defaults.at) {
        model.showAll(name);
        store.set({ cut: state.cut });
    } else {
        store.set({ view: name });
    }
}

/**
 * Freezes the eye at the camera if that is flying, and else at the player's start.
 * @param {View} view
 */
export function freezeEye({ model, camera }) {
    const { eye, forward } = model.state.view === 'fly' ? camera : startOf(model.level);
    model.freezeEye(eye, add(eye, forward, model.level.size / 50));
}

/** @param {View} view */
export function attachControls(view) {
    const { model } = view;
    /** @type {Record<string, () => void>} */
    const actions = {
        1: () => switchView(view, 'orbit'),
        2: () => switchView(view, 'fly'),
        3: () => switchView(view, 'top'),
        f: () => model.goToSelection(),
        h: () => model.showAll(),
        v: () => freezeEye(view),
        '+': () => zoom(view, 0.2),
        '-': () => zoom(view, -0.2),
        '/': () => byId('search', HTMLInputElement).focus(),
        '?': () => byId('keys', HTMLDialogElement).showModal(),
        t: () => byId('tree', HTMLElement).focus(),
        escape: () => model.store.set({ select: '' }),
    };
    const press = followHeldKeys(view);
    followPointer(view);
    addEventListener('keydown', (event) => {
        const target = event.target instanceof Element ? event.target : document.body;
        if (
            event.defaultPrevented ||
            event.ctrlKey ||
            event.metaKey ||
            event.altKey ||
            target.closest('#search, select, dialog')
        )
            return;
        // Lists and sliders have their own use for the arrows.
        if (event.code.startsWith('Arrow') && !target.matches('body, #view')) return;
        const action = HELD_KEYS.test(event.code)
            ? () => press(event.code)
            : actions[event.key.toLowerCase()];
        if (!action) return;
        event.preventDefault();
        action();
    });
}
