#include "tools/cli/progress.h"

#include <math.h>
#include <stdio.h>

#include "common/base/os.h"

#define SECONDS_BETWEEN_DRAWINGS 0.25
#define SECONDS_BETWEEN_LINES 5.0

enum { TIME_WIDTH = 14, LONGEST_BAR = 79 };

static bool uses_lines;

void tool_progress_use_lines(void)
{
    uses_lines = true;
}

static double interval(const tool_progress *bar)
{
    return bar->in_terminal ? SECONDS_BETWEEN_DRAWINGS : SECONDS_BETWEEN_LINES;
}

tool_progress tool_progress_start(const char *label, double share, bool quiet)
{
    tool_progress bar = {.label = label,
                         .in_terminal = bsp_os_is_terminal(BSP_STDERR),
                         .start_time = bsp_os_clock(),
                         .start_share = share};
    bar.wanted = !quiet && (bar.in_terminal || uses_lines);
    bar.next_time = bar.start_time + interval(&bar);
    return bar;
}

/* Spaces wipe what was there, since an older Windows console knows no escape codes. */
void tool_progress_show(tool_progress *bar, double share)
{
    static const char full[] = "########################################";
    const int width = (int)sizeof full - 1;
    const double now = bsp_os_clock();
    if (!bar->wanted || now < bar->next_time || share <= bar->start_share)
        return;
    const double left = ceil((now - bar->start_time) * (1 - share) / (share - bar->start_share));
    char time[TIME_WIDTH + 1];
    snprintf(time, sizeof time, "%.0f:%02.0f left", floor(left / 60), fmod(left, 60));
    if (bar->in_terminal)
        fprintf(stderr, "\r%s [%-*.*s] %3.0f%%  %-*s", bar->label, width, (int)(share * width),
                full, floor(share * 100), TIME_WIDTH, time);
    else
        fprintf(stderr, "%s: %.0f%%, %s\n", bar->label, floor(share * 100), time);
    (void)fflush(stderr);
    bar->drawn = bar->in_terminal;
    bar->next_time = now + interval(bar);
}

void tool_progress_clear(tool_progress *bar)
{
    if (bar->drawn)
        fprintf(stderr, "\r%*s\r", LONGEST_BAR, "");
    bar->drawn = false;
}
