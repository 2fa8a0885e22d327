// Runs in Chromium: draws a source, its output, and the output with culling, and compares the pixels.
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

import { createCuller } from '../../example/culling.js';

const [WIDTH, HEIGHT] = [160, 100];

const renderer = new THREE.WebGLRenderer({ antialias: false });
renderer.setSize(WIDTH, HEIGHT);

async function load(url) {
    const gltf = await new GLTFLoader().loadAsync(url);
    const sun = new THREE.DirectionalLight(0xffffff, 2);
    sun.position.set(1, 3, 2);
    const sky = new THREE.HemisphereLight(0xaaccff, 0x553311);
    return { gltf, scene: new THREE.Scene().add(gltf.scene, sun, sky) };
}

function draw({ scene }, camera) {
    renderer.render(scene, camera);
    const gl = renderer.getContext();
    const bytes = new Uint8Array(4 * WIDTH * HEIGHT);
    gl.readPixels(0, 0, WIDTH, HEIGHT, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    return { pixels: new Uint32Array(bytes.buffer), triangles: renderer.info.render.triangles };
}

const differing = (a, b) => a.pixels.filter((pixel, i) => pixel !== b.pixels[i]).length;

export async function compare(sourceUrl, outputUrl, views, extent) {
    const [source, output] = [await load(sourceUrl), await load(outputUrl)];
    const camera = new THREE.PerspectiveCamera(80, WIDTH / HEIGHT, extent / 2000, 4 * extent);
    const cull = createCuller(output.gltf);
    const drawAll = (model, prepare) =>
        views.map(({ eye, target }) => {
            camera.position.set(...eye);
            camera.lookAt(...target);
            prepare?.(camera);
            return draw(model, camera);
        });
    const [before, after, culled] = [drawAll(source), drawAll(output), drawAll(output, cull)];
    return views.map((_, i) => ({
        colours: new Set(before[i].pixels).size,
        changed: differing(before[i], after[i]),
        changedByCulling: differing(after[i], culled[i]),
        spared: after[i].triangles - culled[i].triangles,
    }));
}
