/* A bot for any game. It picks a legal action at random: make `move` choose better.
 * Standard output is for answers alone, so log with fprintf(stderr, ...).
 *
 * A JSON value is a pointer to its first character. The runner writes no spaces between values. */
#define _POSIX_C_SOURCE 200809L
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t seed;

/* A whole number below `limit`. The same seed gives the same game. */
static int below(int limit) {
    seed = seed * 1664525u + 1013904223u;
    return (int)((uint64_t)seed * (uint64_t)limit >> 32);
}

/* The first character after a value, or after a key. */
static const char *end_of(const char *at) {
    for (int depth = 0; *at && (depth || !strchr(",:]}", *at)); at++) {
        if (*at == '[' || *at == '{') depth++;
        else if (*at == ']' || *at == '}') depth--;
        else if (*at == '"')
            for (at++; *at != '"'; at++) at += *at == '\\';
    }
    return at;
}

/* To walk a list: for (item = first(list); item; item = next(item)). */
static const char *first(const char *list) { return list[1] == ']' || list[1] == '}' ? NULL : list + 1; }

static const char *next(const char *item) {
    item = end_of(item);
    return *item == ',' || *item == ':' ? item + 1 : NULL;
}

static int is_text(const char *value, const char *text) {
    size_t length = strlen(text);
    return value && *value == '"' && !strncmp(value + 1, text, length) && value[length + 1] == '"';
}

/* An object's value for a key, or NULL. */
static const char *get(const char *object, const char *name) {
    for (const char *key = first(object); key; key = next(next(key)))
        if (is_text(key, name)) return next(key);
    return NULL;
}

/* The game's view is get(get(turn, "state"), "game"). */
static void move(const char *turn) {
    const char *legal = get(turn, "legal");
    int count = 0;
    for (const char *item = first(legal); item; item = next(item)) count++;
    const char *action = count ? first(legal) : "null";
    for (int skip = below(count); skip > 0; skip--) action = next(action);
    printf("{\"action\":%.*s,\"note\":\"%d to choose from\"}\n", (int)(end_of(action) - action), action, count);
    fflush(stdout);
}

int main(void) {
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, stdin) > 0) {
        const char *type = get(line, "type");
        if (is_text(type, "start")) seed = (uint32_t)strtoul(get(line, "seed"), NULL, 10);
        if (is_text(type, "turn")) move(line);
    }
    free(line);
    return 0;
}
