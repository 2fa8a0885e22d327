// The panel that describes the selection, and a point's descent through the tree.

import { add, dot } from '#geometry';
import { direction, eyeAbove } from '#camera';
import {
    button,
    byId,
    count,
    counted,
    decimal,
    element,
    facts,
    fill,
    note,
    planeText,
    pointText,
} from '#dom';
import { isFront, isOpen, nameOf, pathTo } from '#level';
import { Player } from '#player';
import { locate } from '#queries';
import { keyOfFace, keyOfPart } from '#selection';

/** @import {Child} from '#dom' */
/** @import {Vec} from '#geometry' */
/** @import {Level, Part} from '#level' */
/** @import {Model} from '#model' */

/** @typedef {[string, Child][]} Rows */

/** Longer lists show only this many of their items. */
const MOST_LISTED = 200;

/** @type {(model: Model, text: string, key: string) => HTMLElement} */
const link = (model, text, key) => button(text, () => model.select(key), 'link');

/** @type {(model: Model, part: Part) => HTMLElement} */
const partLink = (model, part) =>
    button(nameOf(part), () => model.select(keyOfPart(model.level, part)), 'link');

/** @type {(model: Model, cluster: number) => Child} */
const clusterLink = (model, cluster) =>
    cluster < 0 ? 'none' : link(model, String(cluster), `cluster:${cluster}`);

/** @type {(level: Level, object: number, line: number) => Child} */
const sourceText = ({ header }, object, line) =>
    line > 0 && `${header.objects[object].file || header.source}:${line}`;

/** @type {(model: Model, part: Part) => Rows} */
function partRows(model, part) {
    const { plane, children, walls } = part;
    /** @type {Rows} */
    const rows = plane
        ? [
              ['Splitter', planeText(plane)],
              ['In front', partLink(model, children[0])],
              ['Behind', partLink(model, children[1])],
              ['Below it', counted((part.size + 1) / 2, 'leaf', 'leaves')],
          ]
        : [
              ['Contents', part.contents],
              ['Cluster', clusterLink(model, part.cluster)],
              ['Walls', walls.length > 0 && count(walls.length)],
          ];
    return [
        ...rows,
        ['Depth', String(part.depth)],
        ['Model', part.model > 0 && String(part.model)],
    ];
}

/** @type {(model: Model) => Rows} */
function rowsOf(model) {
    const { level, selection } = model;
    const { header } = level;
    const { kind, part, face, brush, point, entity, fault } = selection;
    if (part && (kind === 'node' || kind === 'leaf')) return partRows(model, part);
    if (face && part) {
        return [
            [
                'Material',
                link(
                    model,
                    header.materials[face.material] || '(no name)',
                    `material:${face.material}`,
                ),
            ],
            ['Brush', brush && link(model, brush.name, `brush:${brush.index}`)],
            ['Object', header.objects[face.object]?.name],
            ['Source', sourceText(level, face.object, face.line)],
            ['Plane', planeText(face.plane)],
            ['Leaf', partLink(model, part)],
            ['Cluster', clusterLink(model, part.cluster)],
            ['On node', face.holder.plane && partLink(model, face.holder)],
            ['Point', point && link(model, pointText(point), `point:${point}`)],
        ];
    }
    /** @type {Rows} */
    const rows = [];
    if (brush)
        rows.push(
            ['Source', sourceText(level, brush.object, brush.line)],
            ['Sides', count(brush.planes.length)],
            ['Type', brush.isClip && 'clip'],
        );
    if (fault) rows.push(['Fault', fault.message]);
    if (entity !== undefined) {
        const { file, line, keys } = header.entities[entity];
        rows.push(['Source', line > 0 && `${file || header.source}:${line}`], ...keys);
    }
    if (point) {
        const { leaf, cluster, contents } = locate(level, point);
        rows.push(
            ['Position', pointText(point)],
            ['Leaf', partLink(model, leaf)],
            ['Cluster', clusterLink(model, cluster)],
            ['Contents', contents],
        );
    }
    return rows;
}

/** @type {(model: Model) => Child[]} */
function faceList(model) {
    const { faces, face } = model.selection;
    const real = faces.filter(({ number }) => number >= 0);
    if (face || real.length === 0) return [];
    const links = real
        .slice(0, MOST_LISTED)
        .map((each) => link(model, String(each.number), keyOfFace(each)));
    return [
        element('h3', {}, counted(real.length, 'face')),
        element('p', { className: 'links' }, ...links, real.length > MOST_LISTED && '…'),
    ];
}

/** @type {(inFront: boolean) => HTMLElement} */
const sideWord = (inFront) =>
    element('b', { className: inFront ? 'front' : 'back' }, inFront ? 'front' : 'back');

/** @type {(model: Model, part: Part) => Child[]} */
function pathList(model, part) {
    const steps = pathTo(part)
        .slice(1)
        .slice(-MOST_LISTED)
        .flatMap((step) => {
            const { parent } = step;
            return parent?.plane
                ? [
                      element(
                          'li',
                          {},
                          partLink(model, parent),
                          element('small', {}, planeText(parent.plane)),
                          sideWord(isFront(step)),
                      ),
                  ]
                : [];
        });
    return steps.length > 0
        ? [
              element('h3', {}, 'Path from the root'),
              element('ol', { id: 'path', className: 'steps' }, ...steps),
          ]
        : [];
}

/**
 * Each test on the way down, with a player that shows them in turn.
 * @type {(model: Model, point: Vec) => {children: Child[], show: (test: number) => void}}
 */
function descentOf({ level, store }, point) {
    const tests = locate(level, point).tests.slice(0, MOST_LISTED);
    const player = new Player('Tests', (test) =>
        store.set({ test: test < tests.length ? test : -1 }),
    );
    const rows = tests.map(({ part, plane, height, inFront }, test) =>
        element(
            'li',
            {},
            button(part.plane ? nameOf(part) : 'wall', () => store.set({ test }), 'link'),
            element('small', {}, planeText(plane)),
            element('span', {}, `${height > 0 ? '+' : ''}${decimal(height, 4)}`),
            sideWord(inFront),
        ),
    );
    return {
        children: [
            element('h3', {}, 'Descent, test by test'),
            player.element,
            element('ol', { id: 'descent', className: 'steps' }, ...rows),
            note('The number is how far the point is in front of the plane.'),
        ],
        show: (test) => {
            player.show(test < 0 ? tests.length : test, tests.length);
            rows.forEach((row, i) => (row.ariaCurrent = String(i === test)));
        },
    };
}

/** @type {(model: Model) => Child} */
function standButton(model) {
    const { level, selection, state } = model;
    const { face, point } = selection;
    const eye = point && face ? eyeAbove(level, point, face.plane.normal) : point;
    if (!eye || !isOpen(locate(level, eye).contents)) return null;
    const isWall = face && Math.abs(dot(face.plane.normal, level.up)) < 0.5;
    return button('What is drawn from here?', () =>
        model.freezeEye(
            eye,
            add(eye, isWall ? face.plane.normal : direction(level, state.yaw, 0), level.size / 50),
        ),
    );
}

/** @param {Model} model */
export function attachSelectionPanel(model) {
    /** @type {ReturnType<typeof descentOf> | null} */
    let descent = null;
    model.store.watch(['select'], ({ select, test }) => {
        const { kind, title, part, point, face } = model.selection;
        const panel = byId('details', HTMLElement);
        // The link that had the focus is about to go.
        if (panel.contains(document.activeElement)) byId('selection', HTMLElement).focus();
        byId('welcome', HTMLElement).hidden = kind !== '';
        descent = point && !face ? descentOf(model, point) : null;
        descent?.show(test);
        if (!kind) {
            fill(
                panel,
                select && note(`The address asks for “${select}”, which this level lacks.`),
            );
            return;
        }
        const actions = element(
            'p',
            { className: 'actions' },
            button('Go there', () => model.goToSelection()),
            standButton(model),
        );
        fill(
            panel,
            element('h2', {}, title),
            facts(rowsOf(model)),
            actions,
            ...faceList(model),
            ...(descent?.children ?? (part ? pathList(model, part) : [])),
        );
    });
    model.store.watch(['test'], ({ test }) => descent?.show(test));
}
