// Culls a .glb from bsp-build --vis in three.js:
//
//     const gltf = await new GLTFLoader().loadAsync('level.glb');
//     scene.add(gltf.scene);
//     const cull = createCuller(gltf);
//     renderer.setAnimationLoop(() => {
//         cull(camera);
//         renderer.render(scene, camera);
//     });

/**
 * The file's extras.bsp.
 * @typedef {object} ViewCells
 * @property {number} version
 * @property {number} chunks
 * @property {number[]} min
 * @property {number[]} max
 * @property {number} root
 * @property {string} tree
 * @property {string} pvs
 */

/** @param {string} text */
const decode = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

/**
 * Returns a function that gives, for an eye, a test of whether it may see a chunk. This part needs
 * no three.js.
 * @param {ViewCells} bsp
 * @returns {(eye: number[]) => (chunk: number) => boolean}
 */
export function openViewCells(bsp) {
    if (bsp?.version !== 2) throw new Error('the file has no extras.bsp of version 2');
    const { buffer } = decode(bsp.tree);
    const [planes, children] = [new Float32Array(buffer), new Int32Array(buffer)];
    const pvs = decode(bsp.pvs);
    return (eye) => {
        if (eye.some((value, i) => value < bsp.min[i] || value > bsp.max[i])) return () => true;
        const [x, y, z] = eye.map((value, i) => value - bsp.min[i]);
        let at = bsp.root;
        while (at >= 0) {
            const [a, b, c, d] = planes.subarray(6 * at);
            at = children[6 * at + (a * x + b * y + c * z >= d ? 4 : 5)];
        }
        const row = (-1 - at) * ((bsp.chunks + 7) >> 3);
        return (chunk) => ((pvs[row + (chunk >> 3)] >> (chunk & 7)) & 1) === 1;
    };
}

/**
 * Returns a function that hides the chunks that a camera cannot see.
 * @param {import('three/addons/loaders/GLTFLoader.js').GLTF} gltf
 * @returns {(camera: import('three').Camera) => void}
 */
export function createCuller(gltf) {
    const viewFrom = openViewCells(gltf.userData.bsp); // GLTFLoader puts extras in userData.
    /** @type {import('three').Object3D[]} */
    const chunks = [];
    gltf.scene.traverse((node) => 'bsp_chunk' in node.userData && chunks.push(node));
    const eye = gltf.scene.position.clone();
    return (camera) => {
        const sees = viewFrom(gltf.scene.worldToLocal(camera.getWorldPosition(eye)).toArray());
        for (const node of chunks) node.visible = sees(node.userData.bsp_chunk);
    };
}
