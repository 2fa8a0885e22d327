// The tree explorer, opened from disk in Chromium and compared with the other tools.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { close, explore, folder, query, run } from './browser.js';

const [FRONT, BACK, CHOSEN, FAULT] = [
    [56, 132, 226],
    [232, 136, 48],
    [216, 60, 150],
    [226, 54, 54],
];
const HOSTILE = '</script><img src=x onerror=alert(1)>';

const CLIP_BRUSH = `{
"classname" "func_group"
{
( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) clip 0 0 0 1 1
( 96 0 0 ) ( 96 0 1 ) ( 96 1 0 ) clip 0 0 0 1 1
( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 ) clip 0 0 0 1 1
( 0 96 0 ) ( 1 96 0 ) ( 0 96 1 ) clip 0 0 0 1 1
( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) clip 0 0 0 1 1
( 0 0 160 ) ( 0 1 160 ) ( 1 0 160 ) clip 0 0 0 1 1
}
}
`;

run(
    `cat testdata/sample.map - >keep.map
    bsp-build -q --vis keep.map
    bsp-build -q --vis --tree=sector keep.map -o sector.bspz
    bsp-build -q --vis --tree=sector --splitter=weights testdata/h-plan.json -o h.bspz
    bsp-build -q --allow-leak testdata/cases/leak.map -o leak.bspz
    for level in *.bspz; do bsp-dump "$level" -o "\${level%.*}.html"; done`,
    CLIP_BRUSH,
);
const dump = JSON.parse(run('bsp-dump --json keep.bspz'));

after(close);

const number = (text) => Number(text.replace(/\D/g, ''));

/** Compares what the page says of points and views with bsp-query, at places spread through a box. */
async function agreesWithQuery(explorer, file, [min, max]) {
    const spread = (i) =>
        [0.8191725, 0.6710436, 0.5497005].map((step, axis) =>
            Math.round(min[axis] + ((i * step) % 1) * (max[axis] - min[axis])),
        );
    // Every other point is on a coarse grid, and so often on a splitter.
    const points = Array.from({ length: 60 }, (_, i) =>
        spread(i).map((value) => (i % 2 ? value : 32 * Math.round(value / 32) + 0)),
    );
    const places = query(
        file,
        points.map((point) => `locate ${point.join(' ')}`),
    );
    const eyes = points
        .filter((_, i) => places[i].contents === 'empty' || i === 0)
        .slice(0, 10)
        .map((eye, i) => [...eye, ...spread(i + 100)]);
    const views = query(
        file,
        eyes.map((eye) => `view ${eye.join(' ')} 100`),
    );

    // In one task, so that nothing is drawn in between.
    const said = await explorer.page.evaluate(
        (addresses) =>
            addresses.map(([address, selector]) => {
                history.replaceState(null, '', address);
                dispatchEvent(new Event('hashchange'));
                return [...document.querySelectorAll(selector)].map((found) => found.textContent);
            }),
        [
            ...points.map((point) => [`#select=point:${point}`, '#details dd']),
            ...eyes.map((eye) => [`#tab=sight&fov=100&eye=${eye}`, '#order']),
        ],
    );
    assert.deepEqual(said, [
        ...places.map(({ leaf, cluster, contents }, i) => [
            points[i].join(' '),
            `leaf ${leaf}`,
            String(cluster ?? 'none'),
            contents,
        ]),
        ...views.map(({ faces }) => [faces.join(' ')]),
    ]);
    assert.ok(new Set(places.map(({ leaf }) => leaf)).size > 3);
    assert.ok(views.some(({ faces }) => faces.length > 3));
}

/** Each address must draw something, and not what an earlier one drew. */
async function drawsDifferently(explorer, addresses) {
    const seen = new Set();
    for (const address of addresses) {
        await explorer.go(address);
        const screenshot = await explorer.screenshot();
        assert.ok((await explorer.picture()).covered > 2000 && !seen.has(screenshot), address);
        seen.add(screenshot);
    }
}

const KEEP_BOX = [
    [-500, -500, -20],
    [500, 500, 300],
];

test('a node shows its splitter, cells and faces, and the tree works by keyboard', () =>
    explore('keep.html', '', async (explorer, page) => {
        await explorer.click('[role=treeitem]');
        const root = dump.nodes[0];
        assert.equal((await explorer.facts('#details'))['In front'], `node ${root.front.node}`);
        assert.deepEqual((await explorer.texts('.links button')).map(Number), root.faces);
        for (const colour of [FRONT, BACK, CHOSEN])
            assert.ok((await explorer.picture(colour, 'overlay')).near > 100);

        const press = async (key) => {
            await page.keyboard.press(key);
            return explorer.text('#details h2');
        };
        assert.equal(await press('ArrowDown'), `node ${root.front.node}`);
        await press('ArrowLeft');
        assert.equal(await press('ArrowDown'), `node ${root.back.node}`);
        assert.equal(await press('ArrowRight'), `node ${root.back.node + 1}`);
        assert.equal(await press('Home'), 'node 0');
        await page.keyboard.press('?');
        assert.ok(await page.locator('#keys').isVisible());
    }));

test('a clicked surface gives its face, source, leaf and path, and the address keeps it', async () => {
    let address, shown, drawn;
    await explore('keep.html', '', async (explorer) => {
        await explorer.click('#view');
        const face = dump.faces[number(await explorer.text('#details h2'))];
        shown = await explorer.facts('#details');
        assert.equal(shown.Material, face.material);
        assert.equal(shown.Source, `keep.map:${face.line}`);
        assert.match(shown.Brush, /^entity \d+ \(\w+\), brush \d+$/);

        const above = shown.Point.split(' ').map(
            (value, axis) => Number(value) + face.plane.normal[axis] / 100,
        );
        assert.equal(
            shown.Leaf,
            `leaf ${query('keep.bspz', [`locate ${above.join(' ')}`])[0].leaf}`,
        );
        const nodes = await explorer.texts('#path button');
        let link = dump.root;
        for (const [i, side] of (await explorer.texts('#path b')).entries()) {
            assert.equal(nodes[i], `node ${link.node}`);
            link = dump.nodes[link.node][side];
        }
        assert.equal(shown.Leaf, `leaf ${link.leaf}`);
        assert.match(
            await explorer.text('[role=treeitem][aria-selected=true]'),
            new RegExp(shown.Leaf),
        );

        await explorer.click('text=Go there');
        address = await explorer.address('distance');
        drawn = await explorer.screenshot();
    });
    await explore('keep.html', address, async (explorer) => {
        assert.deepEqual(await explorer.facts('#details'), shown);
        assert.ok((await explorer.screenshot()) === drawn);
        await explorer.go('select=node:99999&at=1,x&distance=0&step=-5&eye=1&colour=none&tab=none');
        assert.match(await explorer.text('#details'), /lacks/);
        assert.ok((await explorer.picture()).covered > 2000);
    });
});

test('search finds numbers, lines, positions and names', () =>
    explore('keep.html', '', async (explorer, page) => {
        const find = async (text) => {
            await page.fill('#search', text);
            return explorer.texts('#results button');
        };
        assert.deepEqual((await find('12')).slice(0, 4), [
            'node 12',
            'leaf 12',
            'face 12',
            'cluster 12',
        ]);
        const found = await find(`keep.map:${dump.faces[40].line}`);
        assert.ok(/brush/.test(found[0]) && found.includes('face 40'));
        assert.deepEqual(await find('MARBLE'), ['material marble']);
        assert.deepEqual(await find('node 99999'), []);
        await find('(0, 0, 64)');
        await page.keyboard.press('Enter');
        assert.equal(
            (await explorer.facts('#details')).Leaf,
            `leaf ${query('keep.bspz', ['locate 0 0 64'])[0].leaf}`,
        );
    }));

test('each view, colouring and layer draws something of its own', () =>
    explore('keep.html', '', async (explorer, page) => {
        const colourings = ['sector', 'cluster', 'depth', 'material', 'cost'].map(
            (name) => `colour=${name}`,
        );
        const layers = ['', 'models', 'edges', 'portals', 'clip', 'hull1', 'hull2'].map(
            (name) => `layers=${name}`,
        );
        await drawsDifferently(explorer, [...colourings, ...layers, 'view=top', 'view=top&cut=20']);

        await explorer.go('');
        await explorer.click('#layers summary');
        await explorer.click('[name=entities]');
        assert.ok((await explorer.picture([90, 150, 40], 'overlay')).near > 50);
        assert.match(await explorer.text('#legend'), /Entities/);

        await explorer.click('button[value=fly]');
        const { covered } = await explorer.picture();
        const size = await page.locator('#view').boundingBox();
        assert.ok(
            covered > 0.99 * size.width * size.height,
            'a sealed map fills the view from inside',
        );
        const start = (await explorer.address('fly')).get('at');
        await page.keyboard.press('w');
        await page.waitForFunction((at) => !location.hash.includes(at), start, { polling: 50 });
    }));

test('points and views agree with bsp-query, in both kinds of tree', async () => {
    for (const name of ['keep', 'sector'])
        await explore(`${name}.html`, '', (explorer) =>
            agreesWithQuery(explorer, `${name}.bspz`, KEEP_BOX),
        );
});

test('a .bsp agrees with bsp-query, and shows its hulls, textures and lightmaps', async () => {
    run(
        'bsp-dump testdata/bsp/bsp29.bsp -o lit.html; bsp-export -q keep.bspz -o keep.bsp; bsp-dump keep.bsp -o bsp.html',
    );
    await explore('bsp.html', '', async (explorer) => {
        await agreesWithQuery(explorer, 'keep.bsp', KEEP_BOX);
        await drawsDifferently(explorer, [
            'colour=textures',
            'colour=textures&layers=hull1',
            'colour=material',
        ]);
    });
    await explore('lit.html', '', (explorer) =>
        drawsDifferently(explorer, ['', 'colour=light', 'colour=textures', 'colour=sector']),
    );
});

test("a WAD's level agrees with bsp-query", async () => {
    const level = '--level=MAP01 /usr/share/games/doom/freedoom2.wad';
    run(`bsp-dump ${level} -o doom.html`);
    await explore('doom.html', '', async (explorer) => {
        assert.match(await explorer.text('h1'), /MAP01/);
        await agreesWithQuery(explorer, level, [
            [-200, -1700, -100],
            [2100, 1600, 100],
        ]);
    });
});

test('the frozen eye counts as bsp-render does, and its order plays', () =>
    explore('keep.html', 'tab=sight', async (explorer, page) => {
        await explorer.click('#freeze');
        const eye = (await explorer.address('eye')).get('eye').split(',');
        const rendered = JSON.parse(
            run(
                `bsp-render --json keep.bspz --width=64 --height=64 --eye=${eye.slice(0, 3)} --look=${eye.slice(3)}`,
            ),
        );
        const { faces, back_facing, outside_frustum, outside_pvs, clipped, painted } = rendered;
        assert.deepEqual(Object.values(await explorer.facts('#counts')).map(number), [
            faces,
            back_facing,
            outside_frustum,
            outside_pvs,
            clipped + painted,
        ]);
        assert.ok(outside_pvs > 0);

        const all = await explorer.picture();
        await explorer.click('#painter >> text=Play');
        await page.locator('#painted', { hasText: 'the last is face' }).waitFor();
        await explorer.click('#painter >> text=Pause');
        const [, count, last] = /^(\d+) of .* face (\d+)/.exec(await explorer.text('#painted'));
        assert.equal((await explorer.text('#order')).split(' ')[count - 1], last);
        assert.ok((await explorer.picture()).covered < all.covered);
    }));

test('the H plan is built and descended as the manual tells it', () =>
    explore('h.html', 'tab=build', async (explorer) => {
        assert.deepEqual(await explorer.texts('#candidates td'), [
            ...['y = 3', '5', '4', '2', '1'],
            ...['y = 6', '4', '5', '2', '1'],
            ...['x = 4', '7', '3', '0', '4'],
            ...['x = 8', '3', '7', '0', '4'],
        ]);
        for (const [step, plane] of ['y = 3', 'x = 8', 'x = 4', 'x = 4'].entries()) {
            assert.equal(await explorer.text('.chosen button'), plane);
            assert.equal((await explorer.texts('[role=treeitem]')).length, 1 + 2 * step);
            await explorer.click('#builder [aria-label=Next]');
        }
        assert.match(await explorer.text('#split'), /4 splits made 5 leaves/);

        await explorer.go('select=point:6,1,1&test=1');
        assert.deepEqual((await explorer.texts('#descent li')).slice(0, 2), [
            'node 0y = 3-2back',
            'node 3x = 4+2front',
        ]);
        assert.match((await explorer.texts('#descent li')).at(-1), /^wall.*back$/);
        assert.equal((await explorer.facts('#details')).Contents, 'solid');
        assert.match(await explorer.text('#descent [aria-current=true]'), /node 3/);
    }));

test('the auto rule shows its lowest score as the choice at every node', () =>
    explore('keep.html', '', async (_, page) => {
        const tables = await page.evaluate(() =>
            Array.from({ length: 40 }, (__, step) => {
                history.replaceState(null, '', `#step=${step * 9}`);
                dispatchEvent(new Event('hashchange'));
                const cells = (selector) =>
                    [...document.querySelectorAll(selector)].map((cell) => cell.textContent);
                return [
                    cells('#split p')[0],
                    cells('.chosen button')[0],
                    cells('#candidates td:last-child'),
                ];
            }),
        );
        for (const [sentence, plane, scores] of tables) {
            assert.ok(sentence.includes(` at ${plane}.`), sentence);
            assert.ok(
                scores.length === 1 || scores.every((score) => Number(score) >= Number(scores[0])),
                sentence,
            );
        }
        assert.ok(tables[0][2].length > 5);
    }));

test("bsp-verify's page lists its faults, and a click flies to each", async () => {
    run('bsp-export -q keep.bspz -o keep.bsp; sed "s/ clip / brick /" keep.map >changed.map');
    const { faults } = JSON.parse(
        run('bsp-verify --json keep.bsp --source changed.map -o faults.html', '', 1),
    );
    await explore('faults.html', '', async (explorer, page) => {
        assert.deepEqual(
            await explorer.texts('.fault:not(.mild) span'),
            faults.map(({ message }) => message),
        );
        const located = faults.findLastIndex(({ at }) => at);
        assert.ok(located >= 0);
        await page.locator('.fault').nth(located).click();
        assert.equal((await explorer.address('at=')).get('at'), String(faults[located].at));
        assert.ok((await explorer.picture(FAULT, 'overlay')).near > 20);
    });
});

test('a leak shows its trail', () =>
    explore('leak.html', '', async (explorer) => {
        assert.ok((await explorer.picture(FAULT, 'overlay')).near > 100);
        await explorer.click('.fault');
        await explorer.address('at=');
    }));

test('names stay text, and a mesh opens with its roof cut off', async () => {
    const box = 'v 0 0 0\nv 9 0 0\nv 9 0 9\nv 0 0 9\nv 0 3 0\nv 9 3 0\nv 9 3 9\nv 0 3 9\n';
    writeFileSync(
        join(folder, 'a.obj'),
        `o <b>\n${box}usemtl ${HOSTILE}\nf 4 3 2 1\nusemtl roof\nf 5 6 7 8\nf 8 7 6 5\n`,
    );
    run(`bsp-build -q a.obj -o '<i>.bspz'; bsp-dump '<i>.bspz' -o a.html`);
    assert.ok(!readFileSync(join(folder, 'a.html'), 'utf8').includes('onerror'));
    await explore('a.html', '', async (explorer, page) => {
        await explorer.click('#view');
        const { Material, Object: name } = await explorer.facts('#details');
        assert.deepEqual([Material, name, await explorer.text('h1')], [HOSTILE, '<b>', '<i>.bspz']);
        await page.fill('#search', 'script');
        assert.deepEqual(await explorer.texts('#results button'), [`material ${HOSTILE}`]);
        assert.equal(await page.locator('img').count(), 0);
    });
});

test('without WebGL it says so, and the tree still works, in the dark too', () =>
    explore(
        'h.html',
        '',
        async (explorer, page) => {
            assert.ok(await page.locator('#no-webgl').isVisible());
            await explorer.click('text=leaf 3');
            assert.equal(await explorer.text('#details h2'), 'leaf 3');
            const background = () =>
                page.evaluate(() => getComputedStyle(document.body).backgroundColor);
            const light = await background();
            await page.emulateMedia({ colorScheme: 'dark' });
            assert.notEqual(await background(), light);
        },
        () => (HTMLCanvasElement.prototype.getContext = () => null),
    ));

test('a large tree keeps only the rows in sight in the document', async () => {
    run(
        '"$SOURCE_DIR/scripts/make-level" 1500 >rooms.map; bsp-build -q rooms.map; bsp-dump rooms.bspz -o rooms.html',
    );
    await explore('rooms.html', 'tab=build&step=99999', async (explorer, page) => {
        assert.ok((await page.locator('#rows').boundingBox()).height > 100_000);
        await page.evaluate(() => document.getElementById('tree').scrollTo(0, 50_000));
        await page.locator('#part-0').waitFor({ state: 'detached' });
        const { length } = await explorer.texts('[role=treeitem]');
        assert.ok(length > 10 && length < 30);
    });
});
