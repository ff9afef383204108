/* A specialist to measure against: it counts the tilings of a 6x10 board by the twelve pentominoes,
   and can do nothing else. The board is one word. Each step fills the first empty cell, trying only
   the unused pieces, and only their placements that suit which of the next cells are empty. */

#include <stdint.h>
#include <stdio.h>

enum { HEIGHT = 6, WIDTH = 10, CELLS = 60, PIECES = 12, PATTERNS = 4 };

/* Each piece is five cells, as row and column digits. */
static const char *SHAPES[PIECES] = {
    "0102101121", "0001020304", "0001020310", "0001111213", "0001101120", "0001021121",
    "0002101112", "0010202122", "0010112122", "0110111221", "0001020311", "0001112122",
};

/* By first cell, pattern of its two neighbours, and piece: placements, ended by 0. */
static uint64_t placements[CELLS][PATTERNS][PIECES][9];

static int pattern(uint64_t cells, int first) {
    return (cells >> (first + 1) & 1) | (cells >> first >> HEIGHT & 1) << 1;
}

static void add(int piece, uint64_t cells) {
    int first = __builtin_ctzll(cells);
    for (int taken = 0; taken < PATTERNS; taken++) {
        uint64_t *slot = placements[first][taken][piece];
        while (*slot && *slot != cells) slot++;
        if (!(pattern(cells, first) & taken)) *slot = cells;
    }
}

static void place_everywhere(int piece, int turn) {
    for (int origin = 0; origin < 400; origin++) {
        uint64_t cells = 0;
        for (const char *digits = SHAPES[piece]; *digits; digits += 2) {
            int down = digits[turn & 1] - '0', across = digits[~turn & 1] - '0';
            int row = origin / 20 - 5 + (turn & 2 ? -down : down);
            int column = origin % 20 - 5 + (turn & 4 ? -across : across);
            if (row >= 0 && row < HEIGHT && column >= 0 && column < WIDTH)
                cells |= 1ULL << (column * HEIGHT + row);
        }
        if (__builtin_popcountll(cells) == 5) add(piece, cells);
    }
}

static long count(uint64_t board, unsigned unused) {
    if (!unused) return 1;
    int first = __builtin_ctzll(~board), taken = pattern(board, first);
    long total = 0;
    for (unsigned left = unused; left; left &= left - 1) {
        int piece = __builtin_ctz(left);
        for (const uint64_t *each = placements[first][taken][piece]; *each; each++)
            if (!(*each & board)) total += count(board | *each, unused ^ 1u << piece);
    }
    return total;
}

int main(void) {
    for (int piece = 0; piece < PIECES; piece++)
        for (int turn = 0; turn < 8; turn++) place_everywhere(piece, turn);
    printf("%ld\n", count(0, (1u << PIECES) - 1));
}
