// Playback controls: a slider with buttons that step and play through a sequence.

import { button, element } from '#dom';

/** However long the sequence, playing it takes no more than about this many ticks. */
const MOST_TICKS = 150;

export class Player {
    /**
     * @param {string} name What the steps are, for screen readers.
     * @param {(position: number) => void} seek
     */
    constructor(name, seek) {
        this.seek = seek;
        this.timer = 0;
        this.slider = element('input', {
            type: 'range',
            min: '0',
            ariaLabel: name,
            oninput: () => this.jump(this.slider.valueAsNumber),
        });
        this.playButton = button('Play', () => (this.timer ? this.stop() : this.play()), 'primary');
        const back = Object.assign(
            button('‹', () => this.jump(this.slider.valueAsNumber - 1)),
            { ariaLabel: 'Previous' },
        );
        const forward = Object.assign(
            button('›', () => this.jump(this.slider.valueAsNumber + 1)),
            { ariaLabel: 'Next' },
        );
        this.element = element(
            'div',
            { className: 'player' },
            this.playButton,
            back,
            forward,
            this.slider,
        );
    }

    /** @type {(position: number, end: number) => void} */
    show(position, end) {
        this.slider.max = String(end);
        this.slider.value = String(position);
    }

    /** @param {number} position */
    jump(position) {
        this.stop();
        this.seek(Math.max(0, Math.min(position, Number(this.slider.max))));
    }

    play() {
        const { slider } = this;
        const end = Number(slider.max);
        if (slider.valueAsNumber >= end) this.seek(0);
        this.playButton.textContent = 'Pause';
        this.timer = setInterval(
            () => {
                const next = slider.valueAsNumber + Math.ceil(end / MOST_TICKS);
                const isInSight = slider.offsetParent !== null;
                if (next >= end || !isInSight) this.stop();
                if (isInSight) this.seek(Math.min(next, end));
            },
            Math.max(80, Math.min(6000 / end, 1200)),
        );
    }

    stop() {
        clearInterval(this.timer);
        this.timer = 0;
        this.playButton.textContent = 'Play';
    }
}
