#include "tools/cli/progress.h"

#include <math.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define SECONDS_BETWEEN_DRAWINGS 0.25
#define CLEAR_TO_LINE_END "\033[K"

double tool_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

tool_progress tool_progress_start(const char *label, double share, bool quiet)
{
    const double now = tool_clock();
    return (tool_progress){.label = label,
                           .wanted = !quiet && isatty(STDERR_FILENO),
                           .start_time = now,
                           .start_share = share,
                           .next_time = now + SECONDS_BETWEEN_DRAWINGS};
}

void tool_progress_show(tool_progress *bar, double share)
{
    static const char full[] = "########################################";
    const int width = (int)sizeof full - 1;
    const double now = tool_clock();
    if (!bar->wanted || now < bar->next_time || share <= bar->start_share)
        return;
    const double left = ceil((now - bar->start_time) * (1 - share) / (share - bar->start_share));
    fprintf(stderr, "\r%s [%-*.*s] %3.0f%%  %.0f:%02.0f left" CLEAR_TO_LINE_END, bar->label, width,
            (int)(share * width), full, floor(share * 100), floor(left / 60), fmod(left, 60));
    bar->drawn = true;
    bar->next_time = now + SECONDS_BETWEEN_DRAWINGS;
}

void tool_progress_clear(tool_progress *bar)
{
    if (bar->drawn)
        fputs("\r" CLEAR_TO_LINE_END, stderr);
    bar->drawn = false;
}
