/* The terms and numbers are those of RFC 1950 and RFC 1951. */
#include "common/level/run_deflate.h"

#include <string.h>
#include <zlib.h>

#include "common/base/bytes.h"

enum {
    END_OF_BLOCK = 256,
    SYMBOL_COUNT = 286,
    SHORTEST_MATCH = 3,
    LONGEST_MATCH = 258,
    LONGEST_STORED_BLOCK = 65535,
    LONGEST_CODE = 13,
    MOST_TOKENS = 1 << LONGEST_CODE, /* In a block, so that even the rarest gets a code. */
    LEAST_TOKENS = 768,              /* Worth a block's header. Shorter columns share a block. */
    BLOCK_OVERHEAD = 256             /* More bytes than a block's header takes. */
};

enum block_type { STORED = 0, DYNAMIC = 2 };

/* A token is a literal byte, the end of a block, or a match of one of these lengths. */
enum {
    FIRST_MATCH = END_OF_BLOCK + 1,
    TOKEN_COUNT = FIRST_MATCH + LONGEST_MATCH - SHORTEST_MATCH + 1
};

typedef struct bit_string {
    uint32_t bits, length;
} bit_string;

typedef struct prefix_code {
    uint16_t bits[SYMBOL_COUNT];
    uint8_t lengths[SYMBOL_COUNT];
} prefix_code;

/* Codes are packed from their highest bit, and all else from the lowest. */
static uint16_t reversed(uint32_t code, uint32_t length)
{
    code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
    code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
    code = (code & 0x0f0f) << 4 | (code >> 4 & 0x0f0f);
    return (uint16_t)(__builtin_bswap16((uint16_t)code) >> (16 - length));
}

/* The caller has reserved space, and eight bytes to spare. At most 56 bits. */
static inline void put(bsp_run_deflater *self, uint64_t bits, uint32_t count)
{
    const uint64_t all = self->bits | bits << self->bit_count;
    const uint32_t total = self->bit_count + count;
    const uint64_t stored =
        __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? all : __builtin_bswap64(all);
    memcpy(self->out.items + self->out.count, &stored, sizeof stored);
    self->out.count += total / 8;
    self->bits = all >> (total & ~7U);
    self->bit_count = total % 8;
}

void bsp_run_deflater_start(bsp_run_deflater *self, bsp_arena *arena)
{
    *self = (bsp_run_deflater){
        .arena = arena, .checksum = 1, .tokens = BSP_NEW(arena, uint16_t, MOST_TOKENS)};
    bsp_buffer_append(arena, &self->out, "\x78\x01", 2);
}

/* Starts from Shannon's lengths, which round up, and shortens codes until none is unused, as a
 * decoder demands. The first pass takes only the symbols that were rounded up by much. */
static void choose_lengths(const uint32_t *counts, uint32_t total, const bsp_indices *used,
                           prefix_code *code)
{
    uint32_t unused = MOST_TOKENS;
    for (uint32_t i = 0; i < used->count; i++) {
        const uint32_t symbol = used->items[i];
        const int length = __builtin_clz(counts[symbol]) - __builtin_clz(total);
        code->lengths[symbol] = (uint8_t)(length + (counts[symbol] << length < total));
        unused -= (uint32_t)MOST_TOKENS >> code->lengths[symbol];
    }
    for (uint32_t least = total + total / 2; unused > 0; least /= 2) {
        for (uint32_t i = 0; i < used->count; i++) {
            uint8_t *const length = &code->lengths[used->items[i]];
            const uint32_t cost = (uint32_t)MOST_TOKENS >> *length;
            const bool shortens =
                (cost <= unused) & (*length > 1) & (counts[used->items[i]] << *length >= least);
            unused -= shortens ? cost : 0;
            *length -= shortens;
        }
    }
}

/* Also sets the bits that follow the symbol's code. The only distance, 1, is one zero bit. */
static uint32_t symbol_of(uint32_t token, bit_string *extra)
{
    if (token < FIRST_MATCH || token == TOKEN_COUNT - 1) {
        *extra = (bit_string){0, token >= FIRST_MATCH};
        return BSP_MIN(token, SYMBOL_COUNT - 1U);
    }
    const uint32_t excess = token - FIRST_MATCH;
    const uint32_t extra_bits = 29 - (uint32_t)__builtin_clz(excess | 4);
    *extra = (bit_string){excess & ((1U << extra_bits) - 1), extra_bits + 1};
    return FIRST_MATCH + 4 * extra_bits + (excess >> extra_bits);
}

/* `used` has space for one more than the counts. */
static bsp_indices list_used(const uint32_t *counts, uint32_t count, uint32_t *used)
{
    uint32_t listed = 0;
    for (uint32_t i = 0; i < count; i++) {
        used[listed] = i;
        listed += counts[i] > 0;
    }
    return (bsp_indices){used, listed, listed};
}

static prefix_code code_for(const uint32_t counts[SYMBOL_COUNT], uint32_t count)
{
    uint32_t space[SYMBOL_COUNT + 1];
    const bsp_indices used = list_used(counts, SYMBOL_COUNT, space);
    prefix_code code = {{0}, {0}};
    choose_lengths(counts, count, &used, &code);

    uint32_t next[LONGEST_CODE + 2] = {0};
    for (uint32_t i = 0; i < used.count; i++)
        next[code.lengths[used.items[i]] + 1]++;
    for (uint32_t length = 1; length <= LONGEST_CODE; length++)
        next[length] = 2 * (next[length - 1] + next[length]);
    for (uint32_t i = 0; i < used.count; i++) {
        const uint32_t length = code.lengths[used.items[i]];
        code.bits[used.items[i]] = reversed(next[length]++, length);
    }
    return code;
}

/* The header lists the code's lengths in a code of its own. Here that has four bits for each of
 * the lengths from 0 to 13, and for the two kinds of runs of zeros. */
static void put_header(bsp_run_deflater *self, const prefix_code *code)
{
    static const uint8_t lengths_of_lengths[] = {0, 4, 4, 4, 4, 4, 4, 4, 4,
                                                 4, 4, 4, 4, 4, 4, 4, 0, 4};
    enum { FEW_ZEROS = 14, LEAST_FEW = 3, MANY_ZEROS = 15, LEAST_MANY = 11, MOST_MANY = 138 };
    put(self, DYNAMIC << 1, 3);
    put(self, SYMBOL_COUNT - 257, 5);
    put(self, 0, 5); /* There is one distance. */
    put(self, sizeof lengths_of_lengths - 4, 4);
    for (size_t i = 0; i < sizeof lengths_of_lengths; i++)
        put(self, lengths_of_lengths[i], 3);
    for (uint32_t symbol = 0; symbol < SYMBOL_COUNT;) {
        uint32_t zeros = 0;
        while (zeros < MOST_MANY && symbol + zeros < SYMBOL_COUNT && !code->lengths[symbol + zeros])
            zeros++;
        if (zeros >= LEAST_MANY)
            put(self, reversed(MANY_ZEROS, 4) | (zeros - LEAST_MANY) << 4, 4 + 7);
        else if (zeros >= LEAST_FEW)
            put(self, reversed(FEW_ZEROS, 4) | (zeros - LEAST_FEW) << 4, 4 + 3);
        else
            put(self, reversed(code->lengths[symbol], 4), 4);
        symbol += zeros >= LEAST_FEW ? zeros : 1;
    }
    put(self, reversed(1, 4), 4);
}

/* Chooses a code for the block's tokens, puts its header, and sets the bits of each that occurs. */
static void start_block(bsp_run_deflater *self, bit_string spellings[TOKEN_COUNT])
{
    uint32_t token_counts[TOKEN_COUNT] = {0};
#pragma GCC unroll 4
    for (uint32_t i = 0; i < self->token_count; i++)
        token_counts[self->tokens[i]]++;
    uint32_t space[TOKEN_COUNT + 1];
    const bsp_indices used = list_used(token_counts, TOKEN_COUNT, space);
    uint32_t counts[SYMBOL_COUNT] = {0};
    bit_string extra;
    for (uint32_t i = 0; i < used.count; i++)
        counts[symbol_of(used.items[i], &extra)] += token_counts[used.items[i]];

    const prefix_code code = code_for(counts, self->token_count);
    put_header(self, &code);
    for (uint32_t i = 0; i < used.count; i++) {
        const uint32_t symbol = symbol_of(used.items[i], &extra);
        const uint32_t length = code.lengths[symbol];
        spellings[used.items[i]] =
            (bit_string){code.bits[symbol] | extra.bits << length, length + extra.length};
    }
}

static void put_tokens(bsp_run_deflater *self)
{
    if (self->token_count == 0)
        return;
    self->tokens[self->token_count++] = END_OF_BLOCK;
    BSP_RESERVE(self->arena, self->out, 3 * self->token_count + BLOCK_OVERHEAD);
    bit_string spellings[TOKEN_COUNT];
    start_block(self, spellings);

    /* No store of a byte can alias a copy, so it stays in registers. */
    bsp_run_deflater copy = *self;
    const uint16_t *token = copy.tokens;
    for (const uint16_t *const last = token + copy.token_count - 1; token < last; token += 2) {
        const bit_string first = spellings[token[0]];
        const bit_string second = spellings[token[1]];
        put(&copy, first.bits | (uint64_t)second.bits << first.length,
            first.length + second.length);
    }
    if (copy.token_count % 2)
        put(&copy, spellings[*token].bits, spellings[*token].length);
    *self = copy;
    self->token_count = 0;
}

/* Repeats the last byte. */
static inline uint16_t match_token(uint32_t length)
{
    return (uint16_t)(FIRST_MATCH + length - SHORTEST_MATCH);
}

/* How many bytes from `at` on equal the one before, up to a match's length. */
static inline uint32_t run_length(const uint8_t *at, const uint8_t *end)
{
    const uint32_t most = (uint32_t)BSP_MIN(end - at, LONGEST_MATCH);
    const uint64_t same = at[-1] * UINT64_C(0x0101010101010101);
    uint32_t length = 0;
    for (; length + 8 <= most; length += 8) {
        const uint64_t differs =
            (bsp_load32(at + length) | (uint64_t)bsp_load32(at + length + 4) << 32) ^ same;
        if (differs)
            return length + (uint32_t)__builtin_ctzll(differs) / 8;
    }
    while (length < most && at[length] == at[-1])
        length++;
    return length;
}

/* Whether a match can start here, which is not the start of the column. */
static inline bool starts_run(const uint8_t *at, const uint8_t *end)
{
    return end - at >= SHORTEST_MATCH && bsp_load32(at - 1) == at[-1] * UINT32_C(0x01010101);
}

static void put_coded(bsp_run_deflater *self, const uint8_t *column, uint32_t count)
{
    const uint8_t *const end = column + count;
    self->tokens[self->token_count++] = column[0];
    for (const uint8_t *at = column + 1; at < end || self->token_count >= LEAST_TOKENS;) {
        uint16_t *token = self->tokens + self->token_count;
        const uint16_t *const full = self->tokens + MOST_TOKENS - 1;
        while (at < end && token < full) {
            if (starts_run(at, end)) {
                const uint32_t run = run_length(at, end);
                *token++ = match_token(run);
                at += run;
            } else {
                *token++ = *at++;
            }
        }
        self->token_count = (uint32_t)(token - self->tokens);
        if (self->token_count >= LEAST_TOKENS)
            put_tokens(self);
    }
}

static void put_stored(bsp_run_deflater *self, const uint8_t *bytes, uint32_t count, bool is_last)
{
    put_tokens(self);
    BSP_RESERVE(self->arena, self->out, count + BLOCK_OVERHEAD);
    put(self, STORED << 1 | is_last, 3);
    put(self, 0, -self->bit_count % 8);
    put(self, count | ~count << 16, 32);
    bsp_buffer_append(self->arena, &self->out, bytes, count);
}

/* A long column with few repeats would shrink little. */
static bool is_noise(const uint8_t *column, uint32_t count)
{
    enum { LEAST_WORTH_A_BLOCK = 512, BATCH = 128 };
    uint32_t repeats = 0;
    for (uint32_t first = 1; first + BATCH <= count; first += BATCH) {
        uint8_t in_batch = 0; /* A sum in bytes takes a quarter of the instructions. */
        for (size_t i = first; i < (size_t)first + BATCH; i++)
            in_batch = (uint8_t)(in_batch + (column[i] == column[i - 1]));
        repeats += in_batch;
    }
    return count >= LEAST_WORTH_A_BLOCK && repeats < count / 2;
}

void bsp_run_deflater_add(bsp_run_deflater *self, const uint8_t *column, uint32_t count)
{
    self->checksum = (uint32_t)adler32_z(self->checksum, column, count);
    if (is_noise(column, count)) {
        for (uint32_t at = 0; at < count; at += LONGEST_STORED_BLOCK)
            put_stored(self, column + at, BSP_MIN(count - at, (uint32_t)LONGEST_STORED_BLOCK),
                       false);
        return;
    }
    put_coded(self, column, count);
}

void bsp_run_deflater_repeat(bsp_run_deflater *self, uint8_t byte, uint32_t count)
{
    uint8_t run[LONGEST_MATCH];
    memset(run, byte, sizeof run);
    const uint32_t rest = (count - 1) % LONGEST_MATCH + 1;
    bsp_run_deflater_add(self, run, rest);
    const uLong checksum = count > rest ? adler32_z(1, run, sizeof run) : 0;
    for (uint32_t done = rest; done < count; done += LONGEST_MATCH) {
        self->checksum = (uint32_t)adler32_combine(self->checksum, checksum, LONGEST_MATCH);
        self->tokens[self->token_count++] = match_token(LONGEST_MATCH);
        if (self->token_count >= LEAST_TOKENS)
            put_tokens(self);
    }
}

bsp_bytes bsp_run_deflater_finish(bsp_run_deflater *self)
{
    put_stored(self, (const uint8_t *)"", 0, true);
    put(self, __builtin_bswap32(self->checksum), 32);
    return bsp_buffer_bytes(&self->out);
}
