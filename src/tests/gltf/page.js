// Runs in Chromium: draws a source, its output, and the output with culling, and compares the pixels.
//
// glTF does not say which of two surfaces shows where their depths tie. WebGL leaves it to the order
// of drawing, which chunks change, so here the brighter one shows. Depths that almost tie are left
// to rounding, which can show the edge of a floor through the wall that hides it. So each camera is
// first moved a little, until the source has no such pixel.
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

import { createCuller } from '../../example/culling.js';

const [WIDTH, HEIGHT] = [160, 100];
const ROUNDING = 4; // In steps of the depth buffer.
const MOST_MOVES = 8;

const renderer = new THREE.WebGLRenderer({ antialias: false });
renderer.setSize(WIDTH, HEIGHT);

/** Each opaque mesh first writes its depth, `slack` steps farther away. All that passes that depth
 * is then combined by the equation, in which order plays no part. */
function combineTies(root, blendEquation, slack) {
    const meshes = [];
    root.traverse((node) => node.isMesh && meshes.push(node));
    for (const mesh of meshes) {
        if (mesh.material.transparent || mesh.material.transmission > 0) {
            mesh.material.visible = slack === 0; // They would obscure the ties.
            continue;
        }
        const depth = mesh.clone(false);
        depth.renderOrder = -1;
        depth.material = mesh.material.clone();
        depth.material.setValues({ colorWrite: false, depthWrite: true, polygonOffset: true });
        depth.material.polygonOffsetUnits = slack;
        mesh.parent.add(depth);
        mesh.material.setValues({
            depthWrite: false,
            blending: THREE.CustomBlending,
            blendEquation,
        });
    }
}

async function load(url, equation = THREE.MaxEquation, slack = 0) {
    const gltf = await new GLTFLoader().loadAsync(url);
    combineTies(gltf.scene, equation, slack);
    const sun = new THREE.DirectionalLight(0xffffff, 2);
    sun.position.set(1, 3, 2);
    const sky = new THREE.HemisphereLight(0xaaccff, 0x553311);
    const scene = new THREE.Scene().add(gltf.scene, sun, sky);
    scene.background = new THREE.Color(equation === THREE.MaxEquation ? 'black' : 'white');
    return { gltf, scene };
}

function draw({ scene }, camera) {
    renderer.render(scene, camera);
    const gl = renderer.getContext();
    const bytes = new Uint8Array(4 * WIDTH * HEIGHT);
    gl.readPixels(0, 0, WIDTH, HEIGHT, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    return { pixels: new Uint32Array(bytes.buffer), triangles: renderer.info.render.triangles };
}

const differing = (a, b) => a.pixels.filter((pixel, i) => pixel !== b.pixels[i]).length;

/** The pixels where surfaces of different colours lie within rounding of the nearest. */
function countNearTies([darkest, brightest], camera) {
    const [low, high] = [draw(darkest, camera).pixels, draw(brightest, camera).pixels];
    return low.filter((pixel, i) => (pixel & 0xffffff) < (high[i] & 0xffffff)).length;
}

/** Where the source's faces overlap in a plane, no camera is free of ties; the last is taken. */
function cameraFor({ eye, target }, extent, bounds) {
    const camera = new THREE.PerspectiveCamera(80, WIDTH / HEIGHT, extent / 2000, 4 * extent);
    for (let moves = 0; ; moves++) {
        camera.position.set(...eye).addScalar((moves * extent) / 5000);
        camera.lookAt(...target);
        const ties = countNearTies(bounds, camera);
        if (ties === 0 || moves === MOST_MOVES) return { camera, ties };
    }
}

export async function compare(sourceUrl, outputUrl, views, extent) {
    const bounds = [
        await load(sourceUrl, THREE.MinEquation, ROUNDING),
        await load(sourceUrl, THREE.MaxEquation, ROUNDING),
    ];
    const shots = views.map((view) => cameraFor(view, extent, bounds));
    const [source, output] = [await load(sourceUrl), await load(outputUrl)];
    const cull = createCuller(output.gltf);
    const drawAll = (model, prepare) =>
        shots.map(({ camera }) => {
            prepare?.(camera);
            return draw(model, camera);
        });
    const [before, after, culled] = [drawAll(source), drawAll(output), drawAll(output, cull)];
    return shots.map(({ ties }, i) => ({
        ties,
        colours: new Set(before[i].pixels).size,
        changed: differing(before[i], after[i]),
        changedByCulling: differing(after[i], culled[i]),
        spared: after[i].triangles - culled[i].triangles,
    }));
}
