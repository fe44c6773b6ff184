package dev.tickwire.bots.internal.game.file.codec;

import dev.tickwire.common.json.JsonScanner;
import org.jspecify.annotations.Nullable;

/** Reads the lists and maps of compact JSON, which most games send, without the cost of a parser for each message. */
final class CompactJson {
    /** Such a text is within the limits by itself, and the scanner's copy of it stays small. */
    private static final int LONGEST = 64 * 1024;

    private CompactJson() {}

    /** Returns the list or map, or null if Jackson must judge the text. */
    static @Nullable Object read(byte[] bytes, int from, int to, Limits limits) {
        if (to <= from || to - from > LONGEST || (bytes[from] != '{' && bytes[from] != '[')) {
            return null;
        }
        JsonScanner json = JsonScanner.of(bytes, from, to);
        Limits own = new Limits();
        Object value = value(json, new TreeBuilder(own), 0);
        if (!json.matchedAll()) {
            return null;
        }
        limits.count(own.values());
        return value;
    }

    private static @Nullable Object value(JsonScanner json, TreeBuilder tree, int depth) {
        if (json.skip('{')) {
            int mark = tree.start(depth);
            for (String key = json.nextKey(); key != null; key = json.nextKey()) {
                tree.put(key, value(json, tree, depth + 1));
            }
            return tree.endMap(mark);
        } else if (json.skip('[')) {
            int mark = tree.start(depth);
            while (json.nextItem()) {
                tree.add(value(json, tree, depth + 1));
            }
            return tree.endList(mark);
        }
        return json.scalar();
    }
}
