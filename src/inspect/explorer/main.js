// The tree explorer's entry point: reads the level out of the page and starts each part of it.

import { attachControls } from '#controls';
import { byId } from '#dom';
import { Level } from '#level';
import { Model } from '#model';
import { attachBuildPanel } from '#panel_build';
import { attachFaultsPanel } from '#panel_faults';
import { attachSelectionPanel } from '#panel_selection';
import { attachSightPanel } from '#panel_sight';
import { unpack } from '#payload';
import { attachToolbar } from '#toolbar';
import { TreeList } from '#tree';
import { View } from '#view';

const TABS = ['selection', 'sight', 'build', 'faults'];

/** @param {Model} model */
function attachTabs({ store }) {
    TABS.forEach((name, i) => {
        const tab = byId(`${name}-tab`, HTMLElement);
        tab.onclick = () => store.set({ tab: name });
        tab.onkeydown = ({ key }) => {
            const offset = { ArrowRight: 1, ArrowLeft: TABS.length - 1 }[key];
            if (!offset) return;
            store.set({ tab: TABS[(i + offset) % TABS.length] });
            byId(`${store.state.tab}-tab`, HTMLElement).focus();
        };
        store.watch(['tab'], (state) => {
            const isOpen = name === (TABS.includes(state.tab) ? state.tab : TABS[0]);
            tab.ariaSelected = String(isOpen);
            byId(name, HTMLElement).hidden = !isOpen;
        });
    });
}

const status = byId('status', HTMLElement);
try {
    const model = new Model(new Level(await unpack(byId('payload', HTMLScriptElement).text)));
    const view = new View(model);
    attachToolbar(view);
    attachControls(view);
    attachTabs(model);
    attachSelectionPanel(model);
    attachSightPanel(view);
    attachBuildPanel(model);
    attachFaultsPanel(model);
    new TreeList(model);
    status.hidden = true;
} catch (error) {
    status.textContent = `The level could not be shown: ${error}`;
    throw error;
}
