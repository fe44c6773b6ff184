package dev.tickwire.bots.draft;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tickwire.bots.internal.game.file.codec.Json;
import dev.tickwire.common.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The file as it is written: YAML with comments, and a list of what is left to do. */
final class DraftText {
    /** A map that is written as one item of a list, or under one name, with a comment above it. */
    record Item(Map<String, Object> keys, String comment) {}

    /** A binary layout, with a comment above it. */
    record Layout(String fields, String comment) {}

    private static final int WIDTH = 118;
    private static final Pattern PLAIN = Pattern.compile("(?!(?i:true|false|null)$)[A-Za-z_$/][\\w$./-]*");

    private final StringBuilder text = new StringBuilder();
    private final List<String> gaps = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    /** A map with its keys in the order given. Those whose value is null or an empty map are left out. */
    static Map<String, Object> keys(@Nullable Object... namesAndValues) {
        Map<String, Object> keys = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            String name = String.valueOf(namesAndValues[i]);
            Object value = namesAndValues[i + 1];
            boolean mayBeEmpty = Set.of("match", "until", "json", "send").contains(name);
            if (value != null && (mayBeEmpty || !Map.of().equals(value))) {
                keys.put(name, value);
            }
        }
        return keys;
    }

    static String quoted(String text) {
        return Text.line(new String(Json.write(Text.wellFormed(text)), UTF_8));
    }

    static String flow(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> flow(entry.getKey()) + ": " + flow(entry.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        } else if (value instanceof List<?> list) {
            return list.stream().map(DraftText::flow).collect(Collectors.joining(", ", "[", "]"));
        } else if (value instanceof String || value instanceof FieldPath) {
            return PLAIN.matcher(value.toString()).matches() ? value.toString() : quoted(value.toString());
        }
        return new String(Json.write(value), UTF_8);
    }

    void comment(String comment) {
        comment("", comment);
    }

    /** Marks something that could not be worked out. */
    void gap(String what) {
        gaps.add(what);
        comment("GAP: " + what);
    }

    /** Writes a key that `try` and `load` refuse until it is filled in. Without it, bots that do nothing would pass. */
    void gap(String what, String name, UnaryOperator<Object> around) {
        gap(what);
        key(name, around.apply("$GAP"), "");
    }

    /** Marks something that the file may lack, although it works as it is. */
    void warning(String what) {
        warnings.add(what);
        comment("CHECK: " + what);
    }

    void key(String name, Object value, String comment) {
        comment(comment);
        text.append(name).append(": ").append(flow(value)).append('\n');
    }

    void block(String name, Item item) {
        if (!item.keys.isEmpty()) {
            block("", name, item);
        }
    }

    void list(String name, List<Item> items) {
        text.append(items.isEmpty() ? "" : name + ":\n");
        for (Item item : items) {
            comment("  ", item.comment);
            lines("  - ", item.keys);
        }
    }

    void values(String name, List<Object> values, String comment) {
        comment(comment);
        text.append(name).append(":\n");
        values.forEach(value -> text.append("  - ").append(flow(value)).append('\n'));
    }

    void named(String name, Map<String, Item> items) {
        text.append(items.isEmpty() ? "" : name + ":\n");
        items.forEach((key, item) -> block("  ", key, item));
    }

    void layouts(String name, Map<String, Layout> layouts) {
        text.append(name).append(layouts.isEmpty() ? ": {}\n" : ":\n");
        layouts.forEach((key, layout) -> {
            comment("  ", layout.comment);
            text.append("  ").append(key).append(": ").append(layout.fields).append('\n');
        });
    }

    List<String> gaps() {
        return List.copyOf(gaps);
    }

    List<String> warnings() {
        return List.copyOf(warnings);
    }

    @Override
    public String toString() {
        return text.toString();
    }

    private void block(String indent, String name, Item item) {
        comment(indent, item.comment);
        text.append(indent).append(flow(name)).append(":\n");
        lines(indent + "  ", item.keys);
    }

    private void lines(String firstIndent, Map<String, Object> keys) {
        String indent = firstIndent;
        for (Map.Entry<String, Object> key : keys.entrySet()) {
            text.append(indent)
                    .append(key.getKey())
                    .append(": ")
                    .append(flow(key.getValue()))
                    .append('\n');
            indent = " ".repeat(firstIndent.length());
        }
    }

    private void comment(String indent, String comment) {
        Pattern.compile("\\S.{0," + (WIDTH - indent.length() - 1) + "}(?=\\s|$)|\\S+")
                .matcher(Text.line(comment))
                .results()
                .forEach(line -> text.append(indent)
                        .append("# ")
                        .append(line.group().strip())
                        .append('\n'));
    }
}
