// Writes gnuplot variables.
#include "harness/report/plots/script.h"

#include <ctype.h>
#include <string.h>

enum { SAMPLE_WIDTH = 34, ENTRY_GAP = 18, ENTRY_COLUMNS_MOST = 100, REMARK_LINES_MOST = 4 };

// Whatever could quote, substitute or run goes in as an octal escape, which gnuplot reads only inside the string.
// Gnuplot 6 reads three digits of an escape, but gnuplot 5 reads a fourth if the first is 0. So a digit that follows an
// escape is escaped too.
void script_string(FILE *file, const char *text) {
    fputc('"', file);
    bool escaped = false;
    for (const char *letter = text; *letter != '\0'; letter++) {
        const unsigned char byte = (unsigned char)*letter;
        const bool plain = byte >= 0x80 || isalnum(byte) || strchr(" .,:()/%_+-=<>", byte) != NULL;
        escaped = !plain || (escaped && isdigit(byte));
        if (escaped)
            fprintf(file, "\\%03o", byte < ' ' ? ' ' : byte);
        else
            fputc(byte, file);
        // gnuplot lets these two through to the SVG unescaped; a space of no width breaks them up.
        if (strncmp(letter, "&#", 2) == 0 || strncmp(letter, "]>", 2) == 0)
            fputs("\u200b", file);
    }
    fputc('"', file);
}

void script_text(FILE *file, const char *name, const char *text) {
    fprintf(file, "%s = ", name);
    script_string(file, text);
    fputc('\n', file);
}

// With a point, since gnuplot divides whole numbers as C does.
void script_number(FILE *file, const char *name, double number) {
    if (isfinite(number))
        fprintf(file, "%s = %#.8g\n", name, number);
    else
        fprintf(file, "%s = NaN\n", name);
}

void script_arrays(FILE *file, const char *names, size_t length) {
    for (size_t size; (size = strcspn(names, " ")) > 0; names += size + (names[size] == ' '))
        fprintf(file, "array %.*s[%zu]\n", (int)size, names, length + 1); // an array cannot be empty
}

void script_row(FILE *file, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (isfinite(numbers[i]))
            fprintf(file, "%.8g", numbers[i]);
        else
            fputs("NaN", file);
        fputc(i + 1 < count ? ',' : '\n', file);
    }
}

void script_pen(FILE *file, const char *prefix, size_t number, Pen pen) {
    fprintf(file, "%s_colour[%zu] = 0x%06x; %s_dash[%zu] = %d; %s_marker[%zu] = %d; %s_width[%zu] = %g\n", prefix,
            number, pen.colour, prefix, number, pen.dash, prefix, number, pen.marker, prefix, number, pen.width);
}

void legend_add(Legend *legend, Phrase name, Pen pen) {
    for (size_t i = 0; i < legend->count; i++)
        if (strcmp(legend->entries[i].name.text, name.text) == 0)
            return;
    if (legend->count < LEGEND_MOST) {
        legend->entries[legend->count].name = name;
        legend->entries[legend->count++].pen = pen;
    }
}

void legend_remark(Legend *legend, Phrase sentence) {
    phrase_append(&legend->remark, "%s%s", legend->remark.text[0] != '\0' ? " " : "", sentence.text);
}

// Entries flow from left to right. Returns the lines that they take.
static size_t put_entries(FILE *file, const Legend *legend) {
    fprintf(file, "keys = %zu\n", legend->count);
    script_arrays(file, "key_name key_left key_line key_colour key_dash key_marker key_width", legend->count);
    size_t lines = 0, left = PLOT_WIDTH;
    for (size_t i = 1; i <= legend->count; i++) {
        const Phrase name = phrase_fit(legend->entries[i - 1].name.text, ENTRY_COLUMNS_MOST);
        const size_t width = SAMPLE_WIDTH + phrase_width(name.text) * LETTER_WIDTH;
        if (left + width > PLOT_WIDTH - MARGIN) {
            left = MARGIN;
            lines++;
        }
        script_text(file, phrase("key_name[%zu]", i).text, name.text);
        fprintf(file, "key_left[%zu] = %zu; key_line[%zu] = %zu\n", i, left, i, lines);
        script_pen(file, "key", i, legend->entries[i - 1].pen);
        left += width + ENTRY_GAP;
    }
    return lines;
}

static size_t put_remark(FILE *file, const char *remark) {
    script_arrays(file, "remark", REMARK_LINES_MOST);
    size_t lines = 0;
    for (; *remark != '\0' && lines < REMARK_LINES_MOST; remark += strspn(remark, " ")) {
        const size_t length = phrase_line(remark, PLOT_WIDTH / LETTER_WIDTH);
        script_text(file, phrase("remark[%zu]", ++lines).text, phrase("%.*s", (int)length, remark).text);
        remark += length;
    }
    fprintf(file, "remarks = %zu\n", lines);
    return lines;
}

void script_frame(FILE *file, Phrase title, double body_height, const Legend *legend) {
    const size_t key_lines = put_entries(file, legend), lines = key_lines + put_remark(file, legend->remark.text);
    script_text(file, "heading", phrase_fit(title.text, ENTRY_COLUMNS_MOST).text);
    fprintf(file, "key_lines = %zu; width = %d; height = %.0f; body_top = %d; body_bottom = %.0f\n", key_lines,
            PLOT_WIDTH, TITLE_HEIGHT + body_height + (double)(lines * LINE_HEIGHT) + MARGIN, TITLE_HEIGHT,
            TITLE_HEIGHT + body_height);
}
