// What the explorer's tests share: a scratch folder, the tools, and one Chromium that fails a test on
// any console error or request for anything but the page.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

// Only require looks in NODE_PATH.
const { chromium } = createRequire(import.meta.url)('playwright-core');

export const folder = mkdtempSync(join(tmpdir(), 'explorer-'));
symlinkSync(join(process.env.SOURCE_DIR, 'testdata'), join(folder, 'testdata'));

/** Runs a shell command in the scratch folder, and returns its standard output. */
export function run(command, input = '', status = 0) {
    const result = spawnSync('bash', ['-ec', command], {
        cwd: folder,
        input,
        encoding: 'utf8',
        maxBuffer: 1 << 28,
    });
    assert.equal(result.status, status, `${command}: ${result.stderr}`);
    return result.stdout;
}

export const query = (file, lines) =>
    run(`bsp-query ${file}`, `${lines.join('\n')}\n`)
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));

const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ['--enable-unsafe-swiftshader', '--disable-background-networking'],
});
const context = await browser.newContext({ viewport: { width: 1000, height: 600 } });
context.setDefaultTimeout(120_000);

export async function close() {
    await browser.close();
    rmSync(folder, { recursive: true });
}

class Explorer {
    constructor(page) {
        this.page = page;
    }

    /** Waits until the picture is up to date. */
    async settle() {
        await this.page.locator('#view[aria-busy=false]').waitFor({ state: 'attached' });
    }

    /** Follows a link within the page. */
    go(fragment) {
        return this.page.evaluate((hash) => {
            history.replaceState(null, '', `#${hash}`);
            dispatchEvent(new Event('hashchange'));
        }, fragment);
    }

    /** The address, once it holds the text. */
    async address(text) {
        await this.page.waitForFunction((part) => location.hash.includes(part), text, {
            polling: 50,
        });
        return new URLSearchParams(await this.page.evaluate(() => location.hash.slice(1)));
    }

    text(selector) {
        return this.page.locator(selector).textContent();
    }

    texts(selector) {
        return this.page.locator(selector).allTextContents();
    }

    click(selector) {
        return this.page.locator(selector).first().click({ force: true });
    }

    /** The names and values of a list of facts. */
    async facts(selector) {
        const cells = await this.texts(`${selector} :is(dt, dd)`);
        return Object.fromEntries(
            cells.flatMap((cell, i) => (i % 2 ? [[cells[i - 1], cell]] : [])),
        );
    }

    /** The view as a PNG, in base64. */
    async screenshot() {
        await this.settle();
        const clip = await this.page.locator('#view').boundingBox();
        return (
            await this.page.screenshot({
                clip,
                style: '#legend, #view { outline: 0 !important } #legend { opacity: 0 !important }',
            })
        ).toString('base64');
    }

    /** Counts the pixels that are covered, and those near a colour. */
    async picture(colour = [0, 0, 0], id = 'scene') {
        await this.settle();
        return this.page.evaluate(
            ([wanted, canvasId]) => {
                const canvas = document.getElementById(canvasId);
                const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
                copy.drawImage(canvas, 0, 0);
                const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
                let [covered, near] = [0, 0];

                for (let i = 0; i < data.length; i += 4) {
                    if (data[i + 3] < 128) continue;
                    covered++;
                    near += wanted.every(
                        (value, channel) => Math.abs(data[i + channel] - value) < 20,
                    );
                }
                return { covered, near };
            },
            [colour, id],
        );
    }
}

/** Opens a page from disk for the length of a test. `prepare` runs in it before its own scripts. */
export async function explore(file, fragment, use, prepare) {
    const page = await context.newPage();
    const url = pathToFileURL(join(folder, file)).href;
    const complaints = [];
    page.on('pageerror', (error) => complaints.push(error.stack));
    page.on('console', (message) => {
        // WebGL reports a wrong call as a warning.
        if (message.type() === 'error' || /INVALID_/.test(message.text()))
            complaints.push(message.text());
    });
    page.on('request', (request) => {
        if (!request.url().startsWith(url) && !request.url().startsWith('data:'))
            complaints.push(`a request for ${request.url()}`);
    });
    await page.addInitScript(prepare ?? keepPixels);
    try {
        await page.goto(`${url}#${fragment}`);
        const explorer = new Explorer(page);
        await explorer.settle();
        await use(explorer, page);
    } finally {
        await page.close();
        assert.deepEqual(complaints, []);
    }
}

/** Lets a test read WebGL's pixels after the frame, and spares software rendering the antialiasing. */
function keepPixels() {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind) {
        return getContext.call(this, kind, { preserveDrawingBuffer: true, antialias: false });
    };
}
