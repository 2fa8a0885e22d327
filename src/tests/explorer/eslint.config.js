// ESLint's rules for the explorer and its tests.
import js from '@eslint/js';
import globals from 'globals';

export default [
    js.configs.recommended,
    {
        languageOptions: { globals: globals.browser },
        rules: {
            eqeqeq: 'error',
            'no-shadow': 'error',
            'prefer-const': 'error',
            // Names from a level must stay text.
            'no-restricted-properties': [
                'error',
                ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
                    property,
                })),
            ],
        },
    },
    { files: ['src/tests/**'], languageOptions: { globals: globals.node } },
];
