package dev.tickwire.bots.internal.game.file.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.tickwire.common.Text;
import dev.tickwire.common.json.JsonOutput;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads and writes values as JSON, with numbers spelt as JavaScript spells them. */
public final class Json {
    /** What {@link #tryRead} returns for bytes that are not JSON. */
    public static final Object NOT_JSON = new Object();

    private static final int SHOWN = 200;

    private static final JsonFactory FACTORY = JsonFactory.builder()
            // Python writes NaN, and a check must be able to see it.
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .build();

    private Json() {}

    /**
     * Reads JSON.
     *
     * @throws DecodeException if this is not one JSON value within the limits
     */
    public static @Nullable Object read(String text) {
        return read(text.getBytes(UTF_8));
    }

    /** As {@link #read(String)}, from UTF-8. */
    public static @Nullable Object read(byte[] bytes) {
        Object value = tryRead(bytes, 0, bytes.length, new Limits());
        if (value == NOT_JSON) {
            throw new DecodeException("the text is not JSON");
        }
        return value;
    }

    /** As {@link #read(String)}, with null for what is not JSON within the limits. */
    public static @Nullable Object orNull(String text) {
        try {
            return read(text);
        } catch (DecodeException notJson) {
            return null;
        }
    }

    /** Returns the value or {@link #NOT_JSON}, and throws {@link DecodeException} only past a limit. */
    public static @Nullable Object tryRead(byte[] bytes, int from, int to, Limits limits) {
        Object compact = CompactJson.read(bytes, from, to, limits);
        if (compact != null) {
            return compact;
        }
        try (JsonParser parser = FACTORY.createParser(bytes, from, to - from)) {
            JsonToken first = parser.nextToken();
            if (first == null) {
                return NOT_JSON;
            }
            Object value = value(parser, first, new TreeBuilder(limits), 0);
            return parser.nextToken() == null ? value : NOT_JSON;
        } catch (StreamConstraintsException e) {
            throw new DecodeException("a message has a JSON key or number that is too long");
        } catch (IOException e) {
            return NOT_JSON;
        }
    }

    /** Returns the rest of a frame as a value or, if it is not JSON, as text. */
    public static @Nullable Object readOrText(Input in) {
        Object value = tryRead(in.array(), in.position(), in.end(), new Limits());
        return value == NOT_JSON ? in.text(in.remaining()) : value;
    }

    /** Returns UTF-8. NaN becomes {@code null}, an infinity {@code 1e999}, and bytes Base64. */
    public static byte[] write(@Nullable Object value) {
        return write(value, JsonOutput.begin(), 0).toBytes();
    }

    /** As {@link #write(Object)}, at the buffer's end. */
    public static void write(@Nullable Object value, ByteBuf out) {
        write(value, JsonOutput.begin(), 0).appendTo(out);
    }

    /** Returns the start of a value on one line, for a person to read. */
    public static String show(@Nullable Object value) {
        return show(value, SHOWN, UnaryOperator.identity());
    }

    /** As {@link #show(Object)}. Each key, text and number goes through the mask before it is escaped or cut. */
    public static String show(@Nullable Object value, int longest, UnaryOperator<String> mask) {
        StringBuilder out = new StringBuilder();
        show(value, out, longest, mask);
        return Text.line(out.toString(), longest);
    }

    private static @Nullable Object value(JsonParser parser, JsonToken token, TreeBuilder tree, int depth)
            throws IOException {
        return switch (token) {
            case START_OBJECT -> {
                int mark = tree.start(depth);
                for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                    tree.put(key, value(parser, parser.nextToken(), tree, depth + 1));
                }
                yield tree.endMap(mark);
            }
            case START_ARRAY -> {
                int mark = tree.start(depth);
                for (JsonToken next = parser.nextToken(); next != JsonToken.END_ARRAY; next = parser.nextToken()) {
                    tree.add(value(parser, next, tree, depth + 1));
                }
                yield tree.endList(mark);
            }
            case VALUE_STRING -> parser.getText();
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? Values.integer(parser.getBigIntegerValue())
                        : (Object) parser.getLongValue();
            case VALUE_NUMBER_FLOAT -> parser.getDoubleValue();
            case VALUE_TRUE -> true;
            case VALUE_FALSE -> false;
            default -> null;
        };
    }

    private static JsonOutput write(@Nullable Object value, JsonOutput json, int depth) {
        Limits.checkSentDepth(depth);
        if (value instanceof Number number) {
            return write(number, json);
        } else if (value instanceof String text) {
            return json.string(text);
        } else if (value instanceof Map<?, ?> map) {
            json.ascii('{');
            map.forEach((key, item) ->
                    write(item, json.separate().string(String.valueOf(key)).ascii(':'), depth + 1));
            return json.ascii('}');
        } else if (value instanceof List<?> list) {
            json.ascii('[');
            list.forEach(item -> write(item, json.separate(), depth + 1));
            return json.ascii(']');
        } else if (value instanceof byte[] bytes) {
            return json.string(Base64.getEncoder().encodeToString(bytes));
        } else if (value == null || value instanceof Boolean) {
            return json.ascii(String.valueOf(value));
        }
        throw Values.cannotSend(value);
    }

    private static JsonOutput write(Number number, JsonOutput json) {
        double real = number.doubleValue();
        if (number instanceof BigInteger) {
            return json.ascii(number.toString());
        } else if (Values.isWhole(number)) {
            return json.signed(number.longValue());
        } else if (Double.isFinite(real)) {
            return json.f64(real);
        }
        return json.ascii(Double.isNaN(real) ? "null" : real > 0 ? "1e999" : "-1e999");
    }

    private static void show(@Nullable Object value, StringBuilder out, int longest, UnaryOperator<String> mask) {
        if (value instanceof Map<?, ?> map) {
            String comma = "";
            out.append('{');
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                if (out.length() > 2 * longest) {
                    break;
                }
                out.append(comma)
                        .append(mask.apply(String.valueOf(entry.getKey())))
                        .append(": ");
                show(entry.getValue(), out, longest, mask);
                comma = ", ";
            }
            out.append('}');
        } else if (value instanceof List<?> list) {
            out.append('[');
            for (int i = 0; i < list.size() && out.length() <= 2 * longest; i++) {
                show(list.get(i), out.append(i == 0 ? "" : ", "), longest, mask);
            }
            out.append(']');
        } else if (value instanceof String text) {
            out.append(new String(write(Text.cut(mask.apply(text), longest)), UTF_8));
        } else if (value instanceof byte[] bytes) {
            // Only the length: a mask cannot find a secret in hexadecimal.
            out.append('<').append(bytes.length).append(" bytes>");
        } else {
            out.append(mask.apply(Values.text(value)));
        }
    }
}
