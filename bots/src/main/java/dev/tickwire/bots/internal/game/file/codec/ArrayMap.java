package dev.tickwire.bots.internal.game.file.codec;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A read-only map of a few keys, which many maps share. Looking up an interned key is quickest. */
public final class ArrayMap extends AbstractMap<String, Object> {
    /** In place of a value, says that this map does not have the key. */
    public static final Object ABSENT = new Object();

    private final String[] keys;
    private final @Nullable Object[] values;

    /** Keeps both arrays. The keys must differ from each other. */
    public ArrayMap(String[] keys, @Nullable Object... values) {
        this.keys = keys;
        this.values = values;
    }

    /** Returns an array for this many values, all absent. */
    public static @Nullable Object[] absent(int count) {
        Object[] values = new Object[count];
        Arrays.fill(values, ABSENT);
        return values;
    }

    @Override
    public @Nullable Object get(Object key) {
        return getOrDefault(key, null);
    }

    @Override
    public @Nullable Object getOrDefault(Object key, @Nullable Object otherwise) {
        int index = indexOf(key);
        return index < 0 || values[index] == ABSENT ? otherwise : values[index];
    }

    @Override
    public boolean containsKey(Object key) {
        return getOrDefault(key, ABSENT) != ABSENT;
    }

    @Override
    public int size() {
        int size = 0;
        for (int i = 0; i < keys.length; i++) {
            size += values[i] == ABSENT ? 0 : 1;
        }
        return size;
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super Object> action) {
        for (int i = 0; i < keys.length; i++) {
            if (values[i] != ABSENT) {
                action.accept(keys[i], values[i]);
            }
        }
    }

    @Override
    public Set<Map.Entry<String, Object>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return ArrayMap.this.size();
            }

            @Override
            public Iterator<Map.Entry<String, Object>> iterator() {
                return new Entries();
            }
        };
    }

    private int indexOf(Object key) {
        Object[] candidates = keys;
        for (int i = 0; i < candidates.length; i++) {
            if (candidates[i] == key) {
                return i;
            }
        }
        for (int i = 0; i < keys.length; i++) {
            if (keys[i].equals(key)) {
                return i;
            }
        }
        return -1;
    }

    private final class Entries implements Iterator<Map.Entry<String, Object>> {
        private int next;

        @Override
        public boolean hasNext() {
            while (next < keys.length && values[next] == ABSENT) {
                next++;
            }
            return next < keys.length;
        }

        @Override
        public Map.Entry<String, Object> next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            return new SimpleImmutableEntry<>(keys[next], values[next++]);
        }
    }
}
