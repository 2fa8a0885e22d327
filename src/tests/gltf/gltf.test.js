// A .glb against its source: by contents, by Khronos's validator, by rays, and in three.js.
// GLTF_SOURCES may name further .gltf, .glb and .obj files, one a line.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { after, test } from 'node:test';

import { along, cross, Model, sub } from './model.js';

// Only require looks in NODE_PATH.
const require = createRequire(import.meta.url);
const validator = require('gltf-validator');
const { SOURCE_DIR, NODE_PATH, CHROMIUM, GLTF_SOURCES = '', GLTF_RAYS = 20000 } = process.env;

const folder = mkdtempSync(join(tmpdir(), 'gltf-'));
const browser = await require('playwright-core').chromium.launch({
    executablePath: CHROMIUM,
    args: ['--enable-unsafe-swiftshader', '--disable-background-networking'],
});
after(async () => {
    await browser.close();
    rmSync(folder, { recursive: true });
});

const run = (...words) => execFileSync(words[0], words.slice(1), { cwd: folder, encoding: 'utf8' });
const script = (name, ...words) =>
    JSON.parse(run('node', join(SOURCE_DIR, 'src/tests/gltf', name), ...words));

async function errorsIn(path) {
    const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(path)), {
        maxIssues: 0,
        externalResourceFunction: async (uri) =>
            new Uint8Array(readFileSync(join(dirname(path), decodeURIComponent(uri)))),
    });
    return new Set(
        issues.messages.filter(({ severity }) => severity === 0).map(({ code }) => code),
    );
}

/** Twenty eyes over floors, spread by area, each looking at some triangle. */
function viewsOf(path) {
    const triangles = new Model(path).triangles().map(({ corners: [a, b, c] }) => ({
        centre: along(along(a, sub(b, a), 1 / 3), sub(c, a), 1 / 3),
        floor: Math.max(cross(sub(b, a), sub(c, a))[1], 0),
    }));
    const reach = ({ centre }) => Math.hypot(...sub(centre, triangles[0].centre));
    const extent = triangles.reduce((most, triangle) => Math.max(most, reach(triangle)), 0) || 1;
    let total = 0;
    const sums = triangles.map(({ floor }) => (total += floor));
    const views = Array.from({ length: 20 }, (_, i) => {
        const floor = triangles[sums.findIndex((sum) => sum >= (total * (i + 0.5)) / 20)];
        const target = triangles[Math.floor(((i * 0.618) % 1) * triangles.length)].centre;
        return { eye: along(floor.centre, [0.003, 0.02, 0.001], extent), target };
    });
    return { views, extent };
}

/** Every request is answered from the disk, so the page needs no server. */
async function drawInThree(source, output) {
    const page = await browser.newPage();
    const three = join(NODE_PATH, 'three');
    const imports = {
        three: `${three}/build/three.module.js`,
        'three/addons/': `${three}/examples/jsm/`,
    };
    await page.route('**/*', (route) => {
        const path = decodeURIComponent(new URL(route.request().url()).pathname);
        const body = `<script type="importmap">${JSON.stringify({ imports })}</script>`;
        return route.fulfill(path === '/' ? { contentType: 'text/html', body } : { path });
    });
    try {
        await page.goto('http://localhost/');
        const { views, extent } = viewsOf(source);
        return await page.evaluate(
            async ([module, ...rest]) => (await import(module)).compare(...rest),
            [join(SOURCE_DIR, 'src/tests/gltf/page.js'), source, output, views, extent],
        );
    } finally {
        await page.close();
    }
}

/** Returns what was measured. An OBJ or a map is compared with its .glb without visibility. */
async function check(source, ...options) {
    const [plain, output] = ['plain.glb', 'out.glb'].map((name) => join(folder, name));
    const isGltf = /\.gl(b|tf)$/.test(source);
    run('bsp-build', '-q', '--vis', source, '-o', 'level.bspz', ...options);
    run('bsp-export', '-q', 'level.bspz', `--source=${source}`, '-o', output);
    if (!isGltf) run('bsp-build', '-q', source, '-o', plain, ...options);
    const original = isGltf ? source : plain;

    if (source.endsWith('.obj')) script('keeps.js', source, output);
    const sizes = script('keeps.js', original, output);
    assert.ok(sizes.drawCalls <= sizes.source.drawCalls + 256);
    assert.ok(sizes.bytes <= 1.25 * sizes.source.bytes + 1e6);

    const known = isGltf ? await errorsIn(source) : new Set();
    assert.deepEqual(
        [...(await errorsIn(output))].filter((code) => !known.has(code)),
        [],
    );

    process.env.LEVEL = source.endsWith('.map') ? 'level.bspz' : '';
    const rays = script('rays.js', output, GLTF_RAYS);
    assert.equal(rays.lost, 0);
    return { ...sizes, ...rays, draw: () => drawInThree(original, output) };
}

function assertSamePixels(views) {
    assert.ok(views.some(({ colours }) => colours > 1));
    const differs = ({ changed, changedByCulling }) => changed + changedByCulling > 0;
    assert.deepEqual(views.filter(differs), []);
}

test('a furnished warren is split, is mostly culled, and looks the same', async () => {
    run('sh', '-c', '"$SOURCE_DIR"/scripts/make-mesh 16000 >warren.obj');
    const result = await check(join(folder, 'warren.obj'));
    assert.ok(result.drawCalls > result.source.drawCalls && result.culled > 0.2);
    const views = await result.draw();
    assertSamePixels(views);
    assert.ok(views.some(({ spared }) => spared > 0));
});

test('a map loses no ray in either kind of tree', async () => {
    for (const tree of ['solid', 'sector']) {
        const result = await check(join(SOURCE_DIR, 'testdata/sample.map'), `--tree=${tree}`);
        assert.ok(result.culled > 0 && result.hits > result.rays / 4);
    }
});

test('strips, fans, shared indices, mirrors and parents survive being split', async () => {
    run('node', join(SOURCE_DIR, 'src/tests/gltf/make-rooms.js'), 'rooms.gltf');
    const result = await check(join(folder, 'rooms.gltf'));
    assert.ok(result.drawCalls >= result.source.drawCalls + 5 && result.culled > 0.3);
    assertSamePixels(await result.draw());
});

for (const source of GLTF_SOURCES.split('\n').filter(Boolean)) {
    test(basename(source), async (context) => {
        const result = await check(source);
        const views = await result.draw();
        const viewsWithTies = views.filter(({ ties }) => ties > 0).length;
        context.diagnostic(JSON.stringify({ ...result, viewsWithTies }));
        assertSamePixels(views);
    });
}
