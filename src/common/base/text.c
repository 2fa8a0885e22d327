#include "common/base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/geometry/wide.h"

static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

const char *bsp_texture_base_name(const char *name)
{
    const char *const slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
}

bool bsp_text_starts_with(const char *text, const char *prefix)
{
    for (; *prefix; text++, prefix++)
        if (lower(*text) != lower(*prefix))
            return false;
    return true;
}

bool bsp_text_equal(const char *a, const char *b)
{
    return bsp_text_starts_with(a, b) && a[strlen(b)] == '\0';
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* Digits and a power of ten. Digits past the 19th, far beyond a double's, are dropped. */
typedef struct decimal {
    uint64_t digits;
    int64_t exponent;
} decimal;

static const char *read_digits(const char *text, bool after_point, decimal *number)
{
    for (; is_digit(*text); text++) {
        const bool fits = number->digits < UINT64_C(1000000000000000000);
        if (fits)
            number->digits = number->digits * 10 + (uint64_t)(*text - '0');
        number->exponent += (int)!fits - (int)after_point;
    }
    return text;
}

static const char *read_exponent(const char *text, decimal *number)
{
    const char *digits = text + 1 + (text[1] == '-' || text[1] == '+');
    if (!is_digit(*digits))
        return text;
    int64_t exponent = 0;
    for (; is_digit(*digits); digits++)
        if (exponent < INT32_MAX)
            exponent = exponent * 10 + (*digits - '0');
    number->exponent += text[1] == '-' ? -exponent : exponent;
    return digits;
}

/* digits / 10^places, correctly rounded: the quotient by 5^places gets at least 63 bits, and a
 * remainder shows in its last. Editors print 17 digits, which are too many for one division of
 * doubles. */
enum { MOST_PLACES = 27 };

static double long_quotient(uint64_t digits, int places)
{
    uint64_t divisor = 1;
    for (int i = 0; i < places; i++)
        divisor *= 5;
    const int shift = __builtin_clzll(digits) + 63 - __builtin_clzll(divisor);
    const bsp_uint128 dividend = (bsp_uint128)digits << shift;
    const uint64_t quotient = (uint64_t)(dividend / divisor);
    const bool inexact = (bsp_uint128)quotient * divisor != dividend;
    return ldexp((double)(quotient | inexact), -shift - places);
}

/* A map is mostly numbers, and strtod alone would take a fifth of a build. */
static double decimal_value(decimal number)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    /* Both operands are exact, so the quotient is correctly rounded (Clinger 1990). */
    if (number.digits >> 53 == 0 && (uint64_t)-number.exponent < BSP_COUNT_OF(powers))
        return number.exponent ? (double)number.digits / powers[-number.exponent]
                               : (double)number.digits;
    if (number.digits != 0 && (uint64_t)-number.exponent <= MOST_PLACES)
        return long_quotient(number.digits, (int)-number.exponent);

    /* With no decimal point in it, the text means the same in every locale. */
    char text[48];
    snprintf(text, sizeof text, "%llue%lld", (unsigned long long)number.digits,
             (long long)number.exponent);
    return strtod(text, NULL);
}

const char *bsp_text_number(const char *text, double *value)
{
    const bool negative = *text == '-';
    text += negative || *text == '+';
    if (!is_digit(text[*text == '.']))
        return NULL;

    decimal number = {0, 0};
    text = read_digits(text, false, &number);
    if (*text == '.')
        text = read_digits(text + 1, true, &number);
    if (*text == 'e' || *text == 'E')
        text = read_exponent(text, &number);
    const double magnitude = decimal_value(number);
    *value = negative ? 0 - magnitude : magnitude; /* "-0" reads as plain zero. */
    return text;
}

/* Takes one code point from the text. */
static uint32_t next_code_point(const uint8_t **text)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t *const bytes = (*text)++;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return bytes[0];

    const unsigned following = 1u + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & (0x3fu >> following);
    for (unsigned i = 1; i <= following; i++) {
        if (bytes[i] >> 6 != 2)
            return bytes[0];
        code = code << 6 | (bytes[i] & 0x3fu);
    }
    const bool is_character = code <= 0x10ffff && code >> 11 != 0x1b && code >> 1 != 0x7fff;
    if (code < least[following] || !is_character)
        return bytes[0];
    *text += following;
    return code;
}

static void transcribe(char *copy, size_t size, const char *name, bool spell_controls)
{
    size_t length = 0;
    for (const uint8_t *text = (const uint8_t *)name;
         *text && size - length >= BSP_PRINTABLE_SIZE(1);) {
        const uint8_t *const start = text;
        const uint32_t code = next_code_point(&text);
        if (spell_controls && (code < ' ' || (code >= 0x7f && code < 0xa0))) {
            length += (size_t)snprintf(copy + length, size - length, "\\x%02x", code);
        } else if (code >= 0x80 && code <= 0xff) {
            copy[length++] = (char)(0xc0 | code >> 6);
            copy[length++] = (char)(0x80 | (code & 0x3f));
        } else {
            memcpy(copy + length, start, (size_t)(text - start));
            length += (size_t)(text - start);
        }
    }
    copy[length] = '\0';
}

static const char *transcript(bsp_arena *arena, const char *name, bool spell_controls)
{
    const size_t size = BSP_PRINTABLE_SIZE(strlen(name));
    char *const copy = BSP_NEW(arena, char, size);
    transcribe(copy, size, name, spell_controls);
    return copy;
}

const char *bsp_text_utf8(bsp_arena *arena, const char *name)
{
    return transcript(arena, name, false);
}

const char *bsp_text_printable(bsp_arena *arena, const char *name)
{
    return transcript(arena, name, true);
}

void bsp_text_spell(char *copy, size_t size, const char *name)
{
    transcribe(copy, size, name, true);
}

const char *bsp_text_base64(bsp_arena *arena, bsp_bytes bytes)
{
    static const char alphabet[] = BSP_BASE64_ALPHABET;
    const size_t length = (bytes.size + 2) / 3 * 4;
    char *const text = BSP_NEW(arena, char, length + 1);
    for (size_t at = 0; at < bytes.size; at += 3) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (at + i < bytes.size ? bytes.data[at + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            text[at / 3 * 4 + i] =
                (char)(at + i <= bytes.size ? alphabet[bits >> 6 * (3 - i) & 63] : '=');
    }
    text[length] = '\0';
    return text;
}
