/* Assertions about a verifier's findings. */
#ifndef BSP_TESTS_UNIT_FINDINGS_H
#define BSP_TESTS_UNIT_FINDINGS_H

#include "tests/unit/unit.h"

#include <string.h>

#include "verify/verdict.h"

/* The first finding of that check whose message holds the words. */
static inline bsp_finding unit_find(const bsp_findings *findings, bsp_check check,
                                    const char *words)
{
    for (uint32_t i = 0; i < findings->count; i++)
        if (findings->items[i].check == check && strstr(findings->items[i].message, words))
            return findings->items[i];
    fail_msg("no finding of [%s] says \"%s\"", bsp_check_name(check), words);
    return (bsp_finding){0};
}

static inline void unit_assert_within(bsp_finding finding, bsp_box box, double margin)
{
    box = bsp_box_grown(box, margin);
    assert_true(finding.located);
    assert_true(bsp_box_overlaps(&box, &(bsp_box){finding.at, finding.at}));
}

#endif
