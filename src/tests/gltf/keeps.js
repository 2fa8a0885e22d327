// Usage: node keeps.js SOURCE OUTPUT
// Fails unless a .glb holds all that its glTF or OBJ source did. Prints sizes and draw calls as JSON.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

import { Model } from './model.js';

const without = (object, ...keys) =>
    Object.fromEntries(Object.entries(object ?? {}).filter(([key]) => !keys.includes(key)));
const same = (a, b, what) => assert.equal(JSON.stringify(a) === JSON.stringify(b), true, what);

/** A line for each triangle of some meshes: its vertices, and all else that its primitive says. */
const triangleLines = (model, meshes) =>
    meshes
        .flatMap((mesh) => model.json.meshes[mesh]?.primitives ?? [])
        .flatMap((primitive) => {
            const rest = JSON.stringify(without(primitive, 'indices', 'mode'));
            return model.faces(primitive).map((face) => `${rest} ${face}`);
        })
        .sort();

function compareNodes(source, output) {
    const count = source.json.nodes.length;
    source.json.nodes.forEach((node, i) => {
        const now = output.json.nodes[i];
        const children = now.children ?? [];
        const chunks = children.filter((child) => child >= count).map((n) => output.json.nodes[n]);
        const changing = ['mesh', 'children', 'extras'];
        assert.deepEqual(without(now, ...changing), without(node, ...changing));
        assert.deepEqual(without(now.extras, 'bsp_chunk'), without(node.extras, 'bsp_chunk'));
        assert.deepEqual(children.slice(0, children.length - chunks.length), node.children ?? []);
        for (const chunk of chunks) assert.deepEqual(without(chunk, 'name', 'mesh', 'extras'), {});
        const meshes = [now, ...chunks].map(({ mesh }) => mesh);
        same(triangleLines(output, meshes), triangleLines(source, [node.mesh]), `nodes[${i}]`);
    });
}

function compareGltf(source, output) {
    const moved = ['nodes', 'meshes', 'accessors', 'bufferViews', 'buffers', 'images', 'extras'];
    assert.deepEqual(without(output.json, ...moved), without(source.json, ...moved));
    assert.deepEqual(without(output.json.extras, 'bsp'), without(source.json.extras, 'bsp'));
    compareNodes(source, output);
    source.json.meshes.forEach((mesh, i) =>
        assert.deepEqual(without(output.json.meshes[i], 'primitives'), without(mesh, 'primitives')),
    );
    const indices = new Set(source.json.meshes.flatMap((m) => m.primitives.map((p) => p.indices)));
    source.json.accessors.forEach((accessor, i) => {
        if (indices.has(i)) return;
        assert.deepEqual(output.json.accessors[i], accessor);
        same(output.elements(i), source.elements(i), `accessors[${i}]`);
    });
    source.json.images?.forEach((image, i) => {
        const now = output.json.images[i];
        const link = ['uri', 'bufferView', 'mimeType'];
        assert.deepEqual(without(now, ...link), without(image, ...link));
        assert.ok(now.uri ? now.uri === image.uri : output.image(now).equals(source.image(image)));
    });
    const linked = [...source.linked.values()].reduce((sum, file) => sum + file.length, 0);
    return { bytes: source.file.length + linked, drawCalls: source.drawCalls().length };
}

/** A polygon may be cut any way. The size is that of a .glb with shared vertices and no JSON. */
function compareObj(path, output) {
    const lines = readFileSync(path, 'latin1').split('\n');
    const statements = lines.map((line) => line.trim().split(/\s+/));
    const numbers = (keyword) =>
        statements.filter(([word]) => word === keyword).map((s) => s.slice(1));
    const points = numbers('v').map(
        (words) => `${words.slice(0, 3).map((n) => Math.fround(+n) + 0)}`,
    );
    let known = 0;
    const faces = statements.flatMap(([keyword, ...corners]) => {
        known += keyword === 'v';
        const absolute = (corner) => corner.replace(/^-\d+/, (back) => known + 1 + Number(back));
        return keyword === 'f' ? [corners.map(absolute)] : [];
    });
    const polygonsAt = new Map();
    const unused = new Set(faces.keys());
    faces.forEach((face, i) => {
        for (const corner of face) {
            const point = points[parseInt(corner) - 1];
            polygonsAt.set(point, (polygonsAt.get(point) ?? new Set()).add(i));
        }
    });
    const triangles = output.triangles();
    for (const { corners } of triangles) {
        const [a, b, c] = corners.map((corner) => polygonsAt.get(`${corner}`));
        const found = [...a].filter((i) => b.has(i) && c.has(i));
        assert.ok(found.length > 0, `no polygon has the triangle ${corners}`);
        found.forEach((i) => unused.delete(i));
    }
    assert.equal(unused.size, 0);
    assert.equal(triangles.length, faces.flat().length - 2 * faces.length);

    const vertices = new Set(faces.flat());
    const size = (corner) =>
        [12, 8, 12].reduce((sum, n, i) => sum + (corner.split('/')[i] ? n : 0), 0);
    const bytes = [...vertices].reduce((sum, corner) => sum + size(corner), 6 * triangles.length);
    return { bytes, drawCalls: Math.max(new Set(numbers('usemtl').map(String)).size, 1) };
}

const [sourcePath, outputPath] = process.argv.slice(2);
const output = new Model(outputPath);
const source = sourcePath.endsWith('.obj')
    ? compareObj(sourcePath, output)
    : compareGltf(new Model(sourcePath), output);
console.log(
    JSON.stringify({ source, bytes: output.file.length, drawCalls: output.drawCalls().length }),
);
