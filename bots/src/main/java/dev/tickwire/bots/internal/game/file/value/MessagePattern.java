package dev.tickwire.bots.internal.game.file.value;

import dev.tickwire.bots.internal.game.file.codec.Values;
import dev.tickwire.common.files.YamlValue;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a message must contain. */
public final class MessagePattern extends CompiledValue {
    private static final Object MISSING = new Object();

    private MessagePattern(YamlValue value) {
        super(value, new PartReader(false), PartReader::whole);
    }

    public static MessagePattern of(YamlValue value) {
        return new MessagePattern(value);
    }

    /** Whether it has no variable and no calculation, and so gives every bot the same answer. */
    public boolean isConstant() {
        return !source().text().contains("$");
    }

    /** A variable that has no value yet matches nothing. */
    public boolean matches(@Nullable Object message, Variables variables) {
        return matches(root, message, variables);
    }

    /**
     * Says why the message does not match, or nothing if it does. It shows the value of no variable, and what it shows of
     * the message goes through the mask first.
     */
    public Optional<String> mismatch(@Nullable Object message, Variables variables, UnaryOperator<String> mask) {
        return matches(message, variables)
                ? Optional.empty()
                : Optional.of(mismatch(root, message, "", variables, new Explanations(mask)));
    }

    private static boolean matches(Part part, @Nullable Object found, Variables variables) {
        if (part instanceof Part.Constant constant) {
            return same(constant.value(), found);
        } else if (part instanceof Part.Fields fields) {
            return found instanceof Map<?, ?> map && firstWrong(fields, map, variables) < 0;
        } else if (part instanceof Part.Items items) {
            return found instanceof List<?> list
                    && list.size() >= items.items().size()
                    && firstWrong(items, list, variables) < 0;
        }
        Object wanted = valueOf(part, variables);
        return wanted != null && (same(wanted, found) || spells(wanted, found) || spells(found, wanted));
    }

    private static @Nullable Object valueOf(Part part, Variables variables) {
        try {
            return part instanceof Part.Variable || part.isReady(variables) ? part.render(variables) : null;
        } catch (IllegalArgumentException notANumber) {
            // The server chooses what is saved, and must not be able to stop a bot with it.
            return null;
        }
    }

    private static int firstWrong(Part.Fields fields, Map<?, ?> map, Variables variables) {
        for (int i = 0; i < fields.values.size(); i++) {
            Object found = field(fields, i, map, variables);
            if (found == MISSING || !matches(fields.values.get(i), found, variables)) {
                return i;
            }
        }
        return -1;
    }

    private static int firstWrong(Part.Items items, List<?> list, Variables variables) {
        for (int i = 0; i < items.items().size(); i++) {
            if (!matches(items.items().get(i), list.get(i), variables)) {
                return i;
            }
        }
        return -1;
    }

    private static @Nullable Object field(Part.Fields fields, int index, Map<?, ?> map, Variables variables) {
        Object key = valueOf(fields.keys.get(index), variables);
        if (key == null) {
            return MISSING;
        }
        String name = key instanceof String text ? text : Part.spell(key);
        Object found = map.get(name);
        return found != null || map.containsKey(name) ? found : MISSING;
    }

    private static boolean same(@Nullable Object wanted, @Nullable Object found) {
        if (!(wanted instanceof Number number && found instanceof Number other)) {
            return Objects.deepEquals(wanted, found);
        } else if (Values.isWhole(number) && Values.isWhole(other)) {
            return number.longValue() == other.longValue() && number.doubleValue() == other.doubleValue();
        }
        // A field of 32 bits holds 0.1 as 0.10000000149.
        return number.doubleValue() == other.doubleValue()
                || (!Values.isWhole(number) && (double) number.floatValue() == other.doubleValue());
    }

    /** An id is a number in one message and text in the next, as when it is the key of a map. */
    private static boolean spells(@Nullable Object text, @Nullable Object number) {
        return text instanceof String && number instanceof Number && text.equals(Values.text(number));
    }

    private static String mismatch(
            Part part, @Nullable Object found, String path, Variables variables, Explanations words) {
        if (part instanceof Part.Fields fields) {
            if (!(found instanceof Map<?, ?> map)) {
                return words.isNot(path, found, "a map");
            }
            int index = firstWrong(fields, map, variables);
            Part keyPart = fields.keys.get(index);
            String key = keyPart instanceof Part.Constant ? fields.key(index, variables) : keyPart.written();
            Object value = field(fields, index, map, variables);
            return value == MISSING
                    ? words.lacks(path, map, key)
                    : mismatch(fields.values.get(index), value, Explanations.step(path, key), variables, words);
        } else if (part instanceof Part.Items items) {
            if (!(found instanceof List<?> list)) {
                return words.isNot(path, found, "a list");
            } else if (list.size() < items.items().size()) {
                return words.tooShort(path, list, items.items().size());
            }
            int index = firstWrong(items, list, variables);
            // Only random() can match now and not before.
            return index < 0
                    ? words.isNot(path, found, part.written())
                    : mismatch(
                            items.items().get(index),
                            list.get(index),
                            Explanations.step(path, index),
                            variables,
                            words);
        }
        return part.isReady(variables)
                ? words.isNot(path, found, part.written())
                : part.written() + " has no value yet";
    }
}
