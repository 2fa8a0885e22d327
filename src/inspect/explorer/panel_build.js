// The panel that replays the build, with the planes that were weighed at each split.

import { vecAt } from '#geometry';
import { button, byId, count, counted, decimal, element, fill, note, planeText } from '#dom';
import { nameOf } from '#level';
import { Player } from '#player';

/** @import {Child} from '#dom' */
/** @import {Part} from '#level' */
/** @import {Model} from '#model' */
/** @import {Choices} from '#payload' */

/** @type {(choices: Choices) => string} */
const ruleText = ({ rule, balance }) =>
    ({
        weights:
            'The weights rule counts +1 for each wall in front and −1 for each behind, and takes the sum nearest zero. Ties go to the fewest cuts, then to the earlier wall.',
        auto: `The auto rule, at balance ${balance}, takes the lowest score: the price of the cuts and of the node, for each group that the plane separates. A group is all the faces in one plane.`,
        first: 'The first rule takes the first wall that may split, and compares nothing.',
    })[rule];

/** @type {(model: Model, node: Part) => Child[]} */
function candidatesOf({ level, store }, node) {
    const { choices } = level.header;
    if (!choices)
        return [
            note(
                'Candidates and their scores are shown for a small .bspz, which can be compiled again when its page is made.',
            ),
        ];
    const step = choices.nodes[node.number];
    if (!step)
        return [
            note(
                'This node was placed for a mobile object or by an edit, so its candidates are not known.',
            ),
        ];

    /** @type {(tag: 'td' | 'th', cells: Child[]) => HTMLElement[]} */
    const cellsOf = (tag, cells) => cells.map((cell) => element(tag, {}, cell));
    const rows = step.best.map(({ plane, front, back, cut, score, chosen }, candidate) => {
        const name = button(
            planeText({ normal: vecAt(plane), distance: plane[3] }),
            () => store.set({ candidate: store.state.candidate === candidate ? -1 : candidate }),
            'link',
        );
        const numbers =
            score === null
                ? ['–', '–', '–', '–']
                : [count(front), count(back), count(cut), decimal(score, 3)];
        return element(
            'tr',
            { className: chosen ? 'chosen' : '' },
            ...cellsOf('td', [name, ...numbers]),
        );
    });
    const head = element(
        'tr',
        {},
        ...cellsOf('th', [
            'Plane',
            'Front',
            'Back',
            'Cut',
            choices.rule === 'weights' ? '|Sum|' : 'Score',
        ]),
    );
    return [
        element(
            'h3',
            {},
            step.count > rows.length
                ? `The best ${rows.length} of ${count(step.count)} candidates`
                : counted(step.count, 'candidate'),
        ),
        element(
            'table',
            { id: 'candidates' },
            element('thead', {}, head),
            element('tbody', {}, ...rows),
        ),
        note(`${ruleText(choices)} Click a plane to see it.`),
    ];
}

/** @param {Model} model */
export function attachBuildPanel(model) {
    const { splits, store } = model;
    const player = new Player('Splits made', (step) => store.set({ step, candidate: -1 }));
    fill(byId('builder', HTMLElement), player.element);
    store.watch(['step'], () => {
        const { step } = model;
        const node = splits.at(step);
        const panel = byId('split', HTMLElement);
        player.show(step, splits.length);
        if (node?.plane) {
            const outcome = node.children.map((child) =>
                child.plane ? nameOf(child) : `${nameOf(child)} (${child.contents})`,
            );
            fill(
                panel,
                element('h2', {}, `Split ${count(step + 1)} of ${count(splits.length)}`),
                element(
                    'p',
                    {},
                    `Node ${node.number} divides its cell at ${planeText(node.plane)}. The front becomes ${outcome[0]}, and the back ${outcome[1]}.`,
                ),
                ...candidatesOf(model, node),
            );
        } else {
            fill(
                panel,
                element('h2', {}, 'The tree is built'),
                element(
                    'p',
                    {},
                    `${counted(splits.length, 'split')} made ${counted(splits.length + 1, 'leaf', 'leaves')}.`,
                ),
            );
        }
    });
}
